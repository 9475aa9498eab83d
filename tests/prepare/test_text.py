import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.prepare.reading import Reading, language_of
from pipeline.prepare.sketch import sketch
from pipeline.settings.competitors import Competitor
from pipeline.text import COMPETITOR, Matcher, detect_language, readable_terms, sentences, terms
from pipeline.text.characters import clean
from pipeline.text.headline import stage_of

SENTENCES = {
    "en": "The company has won a large contract from the city",
    "de": "Das Unternehmen hat einen großen Auftrag der Stadt gewonnen",
    "fr": "L'entreprise a remporté un important contrat auprès de la ville",
    "es": "La empresa ha ganado un gran contrato con el ayuntamiento",
    "it": "L'azienda ha vinto un grande appalto del comune",
    "pt": "A empresa ganhou um grande contrato com a prefeitura, mas não comentou",
    "nl": "Het bedrijf heeft een grote opdracht van de gemeente gewonnen",
    "pl": "Firma wygrała duży przetarg ogłoszony przez miasto",
    "sv": "Företaget har vunnit ett stort kontrakt med staden",
    "fi": "Yhtiö on voittanut suuren sopimuksen kaupungilta",
    "ru": "Компания выиграла крупный контракт с городом",
    "tr": "Şirket belediyeden büyük bir ihale kazandı",
    "ar": "فازت الشركة بعقد كبير من المدينة",
    "zh": "Norvane Robotics赢得了该市的大合同",
    "ja": "Norvane Roboticsが市の大型契約を獲得した",
    "ko": "회사가 시에서 대형 계약을 따냈다",
    "th": "บริษัทชนะสัญญาขนาดใหญ่จากเมือง",
    "hi": "कंपनी ने शहर से एक बड़ा ठेका जीता है",
}


@pytest.mark.parametrize("language", SENTENCES)
def test_a_language_is_found_even_when_not_configured(language):
    assert detect_language(SENTENCES[language], ["en"]) == language
    assert terms(SENTENCES[language], language)


def test_a_stated_language_wins_unless_it_is_no_code():
    assert language_of(SENTENCES["de"], "", "pt-BR", ["en"]) == "pt"
    assert language_of(SENTENCES["de"], "", "und", ["en"]) == "de"
    assert language_of("12 345 ☺", "https://news.example/a", None, ["en"]) is None


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("en", "Win win won winning WINS"),
        ("en", "company companies company's company’s"),
        ("de", "gewinnt gewann gewonnen"),
        ("de", "Auftrag Aufträge Auftrags"),
        ("fr", "l'entreprise entreprises d’entreprise"),
        ("es", "contrato contratos"),
        ("it", "dell'azienda aziende"),
        ("pt-BR", "contrato contratos"),
        ("nl", "opdracht opdrachten"),
        ("pl", "umowa umowy umowę umowami"),
        ("sv", "fabrik fabriken fabriker"),
        ("fi", "talo talossa talon"),
        ("ru", "контракт контракта контрактами"),
        ("tr", "İhale ihaleyi İHALELER"),
        ("ar", "الشركة شركة"),
        ("ko", "계약 계약을 계약에서"),
        ("xx", "Ｒｏｂｏｔ robot ro\u00adbot"),
    ],
)
def test_forms_of_a_word_are_one_term(language, forms):
    found = terms(forms, language)
    assert len(found) == len(forms.split())
    assert len(set(found)) == 1


def test_stemming_leaves_nltks_slow_extras_unimported():
    code = "import sys, pipeline.text as t; print(t.terms('won', 'en'), {'scipy.stats', 'sklearn'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "['win'] set()\n"


def test_terms_leave_out_stop_words_links_and_names():
    matcher = Matcher([Competitor(name="Norvane")])
    text = "Norvane's unit won the 3.5 million order https://news.example/x"
    assert terms(text, "en", matcher) == [COMPETITOR, "unit", "win", "3.5", "million", "order"]
    assert readable_terms(text, "en", matcher)["win"] == "won"
    assert terms("发布新品", "zh") == ["发布", "布新", "新品"]


@pytest.mark.parametrize(
    ("competitor", "language", "named", "not_named"),
    [
        ({"name": "Norvane"}, "en", ["NORVANE’s", "(norvane)", "Norvane™", "Norvane-led", "#Norvane"], ["Norvanes"]),
        ({"name": "Norvane"}, "de", ["Norvanes Chef"], ["Norvanesk", "Unnorvane"]),
        ({"name": "Norvane"}, "fi", ["Norvanen", "Norvanelle", "Norvaneen", "Norvanenkin"], []),
        ({"name": "Quillon"}, "fi", ["Quillonin", "Quilloniin", "Quillonissa"], ["Quillonit"]),
        ({"name": "Quillon"}, "fr", ["de Quillon\u202f:"], ["Quillons", "Béquillon"]),
        ({"name": "Ostara"}, "it", ["dell’Ostara"], ["Ostarare"]),
        ({"name": "Norvane"}, "es", ["¿Norvane?", "«Norvane»"], ["Norvanes"]),
        ({"name": "Norvane"}, "pt", ["da Norvane,"], ["Norvaneção"]),
        ({"name": "Norvane"}, "nl", ["Norvanes", "Norvane's", "Norvane-topman"], []),
        ({"name": "Norvane"}, "ar", ["وNorvane", "لـNorvane"], ["وUnnorvane"]),
        ({"name": "Norvane"}, "zh", ["据Norvane称"], ["据Norvanex称"]),
        ({"name": "TAP"}, "sv", ["TAP:s", "TAPs"], ["TAPS", "taps"]),
        ({"name": "Großvik"}, "de", ["GROSSVIK", "Grossviks"], []),
        ({"name": "Işıkvan"}, "tr", ["IŞIKVAN'IN", "Işıkvan’a"], []),
        ({"name": "Halvisoft"}, "pl", ["Halvisoftu", "w Halvisofcie"], ["Halvisof"]),
        ({"name": "Кварцнефть"}, "ru", ["Кварцнефть", "Кварцнефти", "Кварцнефтью"], []),
        ({"name": "Норкалий"}, "ru", ["Норкалий", "Норкалия", "Норкалием"], []),
        ({"name": "النورفين"}, "ar", ["بالنورفين", "للنورفين", "وللنورفين"], ["نورفين"]),
        ({"name": "Q&V"}, "en", ["Q&V", "Q & V"], ["QV", "FAQ & V"]),
        ({"name": "7M"}, "en", ["7M's tape"], ["$7M", "1.7M", "17M", "7m"]),
        ({"name": "Norvane"}, "tr", ["Norvane'nin"], []),
        ({"name": "Norvane"}, "ja", ["新Ｎｏｒｖａｎｅが"], []),
        ({"name": "Norvane"}, "ko", ["Norvane은"], []),
        ({"name": "Tessara"}, "pl", ["Tessara", "Tessary", "Tessarę", "Tessarze"], ["Tessar"]),
        ({"name": "Норвейн"}, "ru", ["«Норвейна»", "Норвейном"], ["Норвейнский"]),
        ({"name": "نورفين"}, "ar", ["ونورفين", "لنورفين"], ["نورفينيا"]),
        ({"name": "노베"}, "ko", ["노베는", "노베에서는", "노베라는"], ["노베이션", "이노베"]),
        ({"name": "メト"}, "ja", ["メトが発表", "メトグループ"], ["メトロ", "コメト"]),
        ({"name": "诺维恩"}, "zh", ["据诺维恩发布"], ["诺维"]),
        ({"name": "Quillé Labs"}, "en", ["Quille Labs", "Quillé\u00a0Labs", "Quille\u0301-Labs"], ["Quillé"]),
        ({"name": "Q+ (UK)"}, "en", ["at Q+ (UK)."], ["QQ (UK)"]),
        ({"name": "TAP"}, "en", ["TAP's"], ["tap", "Tap", "TAPE"]),
        ({"name": "NORVANE"}, "en", ["Norvane"], ["norvane"]),
        ({"name": "TAP", "exact_case": False}, "en", ["tap"], []),
        ({"name": "Crane", "exact_case": True}, "en", ["Crane", "CRANE"], ["crane"]),
        ({"name": "Crane", "exclude": ["bird"]}, "en", ["Crane birdie"], ["Crane, a Bird", "Crane and other birds"]),
        ({"name": "Crane", "require": ["robot", "机器人"]}, "en", ["Crane robots", "Crane的机器人"], ["Crane"]),
    ],
)
def test_names_match_as_whole_words(competitor, language, named, not_named):
    matcher = Matcher([Competitor(**competitor)])
    assert [text for text in named + not_named if matcher.find(clean(text), language).matches] == named


def test_the_longer_of_two_names_wins():
    matcher = Matcher([Competitor(name="Norvane"), Competitor(name="Norvane Marine")])
    assert [match.competitor for match in matcher.find("Norvane Marine sinks").matches] == ["Norvane Marine"]


def test_prominence_falls_from_headline_to_passing_mention():
    matcher = Matcher([Competitor(name=name) for name in ("Norvane", "Quillon", "Tessaro", "Halvik")])
    reading = Reading("Norvane grows", f"Quillon too. {'So it goes. ' * 60} Tessaro.", "en", "Halvik", matcher)
    assert reading.prominences() == {"Norvane": 1, "Halvik": 1, "Quillon": 0.5, "Tessaro": 0.1}


@pytest.mark.parametrize(
    ("language", "headlines"),
    [
        ("de", "verhandelt mit Halvik | übernimmt Halvik | sagt Kauf von Halvik ab"),
        ("fr", "négocie avec Halvik | rachète Halvik | renonce à Halvik"),
        ("es", "negocia con Halvik | compra Halvik | cancela la compra de Halvik"),
        ("it", "in trattativa con Halvik | acquisisce Halvik | rinuncia a Halvik"),
        ("pt", "negocia com a Halvik | compra a Halvik | desiste da compra da Halvik"),
        ("nl", "in gesprek met Halvik | neemt Halvik over | blaast overname Halvik af"),
        ("pl", "negocjuje z Halvik | przejmuje Halvik | rezygnuje z przejęcia Halvik"),
        ("sv", "förhandlar med Halvik | köper Halvik | avbryter köpet av Halvik"),
        ("fi", "neuvottelee Halvikista | ostaa Halvikin | luopuu Halvik-kaupasta"),
        ("ru", "ведёт переговоры с Halvik | покупает Halvik | отказалась от покупки Halvik"),
        ("tr", "Halvik ile görüşüyor | Halvik'i satın aldı | Halvik anlaşmasını iptal etti"),
        ("ar", "تتفاوض لشراء Halvik | تستحوذ على Halvik | تلغي صفقة Halvik"),
        ("zh", "洽谈收购Halvik | 签署协议收购Halvik | 终止收购Halvik"),
        ("ja", "Halvik買収へ交渉 | Halvik買収で合意 | Halvik買収を断念"),
        ("ko", "Halvik 인수 협상 | Halvik 인수 계약 체결 | Halvik 인수 무산"),
        ("de", "Weighs Halvik Takeover | Buys Halvik | Scraps Halvik Deal"),
        ("xx", "in talks with Halvik | buys Halvik | calls off Halvik deal"),
    ],
)
def test_talks_a_deal_and_a_collapse_are_told_in_each_language(language, headlines):
    expected = [stage_of(headline, "en") for headline in ("talks", "signs", "collapses")]
    assert 0 not in expected
    assert [stage_of(f"Norvane {headline}", language) for headline in headlines.split(" | ")] == expected


def test_sentences():
    text = "Dr. Berg of Norvane Inc. paid 3.5 million. “Why?” She left.\nA line"
    assert sentences(text, "en") == ["Dr. Berg of Norvane Inc. paid 3.5 million.", "“Why?”", "She left.", "A line"]
    assert sentences("Am 3. Mai kam sie. Gut.", "de") == ["Am 3. Mai kam sie.", "Gut."]
    assert sentences("発表した。「本当だ。」以上", "ja") == ["発表した。", "「本当だ。」", "以上"]


@given(st.text(), st.text(), st.text(min_size=1).filter(str.strip), st.sampled_from([*SENTENCES, None]))
def test_any_text_and_any_name_can_be_read(title, text, name, language):
    reading = Reading(title, f"{text} {name}", language, None, Matcher([Competitor(name=f"{name}x")]))
    in_title, in_text = reading.terms()
    assert " ".join(in_title + in_text).split() == in_title + in_text  # they are stored with spaces between them
    assert (in_title + in_text).count(COMPETITOR) == len(reading.matches)
    assert set(readable_terms(text, language)) == set(terms(text, language))
    assert "".join("".join(sentences(text, language)).split()) == "".join(text.split())
    assert len(detect_language(text, ["en"]) or "--") == 2
    assert sketch(reading, in_title, in_text).keys() == {"terms", "headline", "frame", "stage"}
