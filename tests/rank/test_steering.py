import pytest

from pipeline.errors import UsageError
from pipeline.rank.keywords import learned_keywords, preview_rule, rules, save_rule
from pipeline.rank.teach import teach_queue
from pipeline.store import labels
from tests.support.rank import SUBJECTS, labelled, news, ranked

NEWS = news(150)


def taught(home):
    home.add(*labelled(NEWS[:60], "prices"), *NEWS[60:])
    ranked(home)
    return home


def holding(home, word):
    return [item for item in home.exported() if word in f"{item['title']} {item['text']}"]


def test_learned_keywords_are_readable_and_by_language(make_home):
    home = taught(make_home())
    (english,) = learned_keywords(home).values()
    assert {keyword.word for keyword in english[:10]} >= set(SUBJECTS["prices"].split())
    assert english[0].weight > 0 > english[-1].weight


def test_rules_act_at_once_as_previewed_and_outlast_training(home):
    before = [item["score"] for item in taught(home).exported()]
    preview = preview_rule(home, "Stadiums", "en", "pin", range(1, 151))
    assert [item["score"] for item in home.exported()] == before
    save_rule(home, "Stadiums", "en", "pin", "ann@example.com")
    assert [item["score"] for item in home.exported()] == pytest.approx(list(preview.values()), abs=1e-5)
    save_rule(home, "tariff", None, "ban", "ann@example.com")

    home.add(*labelled(NEWS[:100], "prices"))
    ranked(home)
    assert all(
        item["predicted"] and item["reasons"][0] == "pinned word “Stadiums”" for item in holding(home, "stadium")
    )
    assert {item["predicted"] for item in holding(home, "tariff")} == {False}

    save_rule(home, "stadiums", "en", None, "ann@example.com")
    assert {item["predicted"] for item in holding(home, "stadium")} == {False}
    assert [(rule.word, rule.language, rule.rule) for rule in rules(home)] == [("tariff", None, "ban")]


def test_a_boost_moves_only_the_items_in_its_language_that_hold_the_phrase(make_home):
    home = make_home(languages=["en", "ja"])
    titles = [("en", "A price cut"), ("en", "Cut flowers, any price"), ("de", "price cut"), ("ja", "新工場を建設する")]
    home.add(*({"language": language, "title": title} for language, title in titles))
    ranked(home)
    before = preview_rule(home, "price cuts", "en", None, [1, 2, 3, 4])
    for word, language, moved in (("price cuts", "en", [1]), ("新工場", None, [4])):
        after = preview_rule(home, word, language, "boost", [1, 2, 3, 4])
        assert [key for key in before if after[key] > before[key]] == moved


@pytest.mark.parametrize(
    ("word", "rule", "message"),
    [
        (" ", "pin", "Give a word"),
        ("the", "pin", "too common"),
        ("Norvane", "ban", "is a competitor"),
        ("x" * 101, "pin", "up to 100"),
        ("merger", "hide", "pin, boost or ban"),
    ],
)
def test_a_rule_that_could_not_work_is_refused(make_home, word, rule, message):
    with pytest.raises(UsageError, match=message):
        save_rule(make_home(), word, None, rule, "ann@example.com")


def test_the_teach_queue_is_doubtful_varied_and_not_yet_voted_on(home):
    assert teach_queue(home, 10) == []
    german = [row | {"language": "de", "title": row["title"].replace("Norvane", "Quillon")} for row in news(15, seed=1)]
    taught(home).add(*german)
    ranked(home)
    items, queue = home.exported(), teach_queue(home, 10)
    chosen = [items[item_id - 1] for item_id in queue]
    assert len({item["story"] for item in chosen}) == 10
    assert {item["relevant"] for item in chosen} == {None}
    assert {item["language"] for item in chosen} == {"en", "de"}
    doubts = sorted(abs(item["score"] - 0.5) for item in items if item["relevant"] is None)
    assert abs(chosen[0]["score"] - 0.5) == doubts[0]
    with home.db.write() as connection:
        labels.add(connection, "ann@example.com", [(queue[0], labels.Verdict.ALREADY_KNEW)])
    assert queue[0] not in teach_queue(home, 10)
