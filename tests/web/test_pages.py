import json
from datetime import date, timedelta

import pytest

from pipeline import clock
from pipeline.prepare import prepare
from pipeline.rank.score import score
from pipeline.readers import reader
from tests.support.digests import publish
from tests.support.web import headlines, signed_in, soup, translator

ANA, BO = "ana@example.com", "bo@example.com"


def item(home, title):
    return next(each for each in home.exported() if each["title"] == title)


def press(client, story, **button):
    return soup(client.post(f"/stories/{story}/vote", data=button, headers={"HX-Request": "true"}))


def test_every_page_opens_in_an_empty_home(home):
    client = signed_in(home)
    pages = {link["href"] for link in soup(client.get("/")).select("nav li a")}
    assert len(pages) >= 7
    for address in (*pages, "/search?q=robots"):
        assert soup(client.get(address)).h1
    assert [client.get(f"/stories/{n}").status_code for n in (1, 10**30, "x")] == [404, 404, 404]
    assert client.get("/?competitor=%00").status_code == 422


def test_today_ranks_and_filters(home, stock, news):
    client = signed_in(stock(home), ANA)

    def shown(**filters):
        found = headlines(client.get("/", params=filters))
        return {key for key, title in news.items() if title in found}

    everything = set(news) - {"weather"}
    assert headlines(client.get("/"))[0] == news["deal"]
    assert shown(period="", competitor="", since="", vote="") == shown(period="7d") == everything
    assert shown(competitor="Quillon") == {"picnic", "both", "werk"}
    assert shown(competitor="-") == {"weather"}
    assert shown(language="ja") == {"price"}
    assert (shown(source="wire"), shown(source="import")) == (set(news), set())
    assert shown(period="dates", until=home.today() - timedelta(days=1)) == set()
    assert shown(period="dates", since=date.min, until=date.max) == everything
    press(client, item(home, news["picnic"])["story"], choice="not_relevant")
    assert (shown(vote="not_relevant"), shown(vote="unvoted")) == ({"picnic"}, everything - {"picnic"})
    with clock.set_to(clock.now() + timedelta(days=9)):
        home.add({"title": "Norvane in an old spreadsheet"})
        prepare(home)
        assert (shown(), shown(period="7d")) == (everything, set())


def test_votes_undo_and_colleagues(home, stock, news):
    stock(home)
    ana, bo, story = signed_in(home, ANA), signed_in(home, BO), item(home, news["deal"])["story"]
    press(ana, story, choice="relevant")
    assert soup(bo.get("/")).select_one(".colleagues").text.split() == ["Relevant:", "ana"]
    undo = press(ana, story, choice="not_relevant").select_one(".undo")["value"]
    assert item(home, news["deal"])["relevant"] is False
    undo = press(ana, story, undo=undo).select_one(".undo")["value"]
    assert item(home, news["deal"])["relevant"] is True
    assert not press(ana, story, undo=undo).select("[aria-pressed=true]")
    press(bo, story, choice="already_knew")
    assert item(home, news["deal"])["relevant"] is None


def test_wrong_company_fixes_the_match_and_teaches_nothing(home, stock, news):
    client = signed_in(stock(home))
    story = item(home, news["both"])["story"]
    bar = press(client, story, choice="wrong_company:Quillon")
    assert (item(home, news["both"])["competitors"], item(home, news["both"])["relevant"]) == (["Norvane"], None)
    press(client, story, undo=bar.select_one(".undo")["value"])
    assert sorted(item(home, news["both"])["competitors"]) == ["Norvane", "Quillon"]


def test_skipped_stories_make_way_for_the_next_in_teach(make_home):
    publish(home := make_home(), *(f"Norvane story {number}" for number in range(14)))
    client = signed_in(home)
    first = client.get("/teach")
    second = client.get(soup(first).find("a", string="Next stories")["href"])
    assert (len(headlines(first)), len({*headlines(first), *headlines(second)}), len(headlines(second))) == (10, 14, 4)


def test_scraped_text_stays_text(make_home):
    home, title = make_home(), 'Norvane "buys" <img src=x onerror=alert(1)> {{ 7 * 7 }} & more'
    home.add({"title": title, "text": "It opens a factory.", "url": 'https://news.example/"><script>'})
    prepare(home), score(home)
    stored = home.exported()[0]["title"]
    for address in ("/", "/stories/1", "/teach", "/search?q=factory"):
        reply = signed_in(home).get(address)
        assert headlines(reply) == [stored]
        assert not soup(reply).select("main img, main script")


def test_search_on_the_page_and_the_command_line(make_home, stock, news):
    home = stock(make_home())
    client = signed_in(home)
    assert headlines(client.get("/search", params={"q": "価格"})) == [news["price"]]
    assert "meaning = true" in client.get("/search?q=deal&by=meaning").text
    assert news["deal"] not in headlines(client.get("/search", params={"like": item(home, news["deal"])["story"]}))
    assert [story["title"] for story in json.loads(home.run("search", "picnics", "--json").stdout)] == [news["picnic"]]


def test_a_story_is_shown_by_the_telling_that_was_found_unless_another_can_be_read(make_home):
    home, japanese = make_home(), "Norvane、倉庫ロボットの価格を引き下げ"
    (story,) = publish(home, {"title": "Norvane宣布机器人降价", "language": "zh"})
    publish(home, {"title": japanese, "language": "ja", "development": story})
    client, addresses = signed_in(home), ("/search?q=価格", "/?language=ja")
    assert [headlines(client.get(address)) for address in addresses] == [[japanese]] * 2
    publish(home, {"title": "Norvane cuts its prices", "language": "en", "development": story})
    assert [headlines(client.get(address)) for address in addresses] == [["Norvane cuts its prices"]] * 2


def test_only_shown_stories_are_translated_and_only_once(make_home, stock, site, news):
    client = signed_in(stock(make_home(), translation=translator(site)))
    (waiting,) = soup(client.get("/?language=de")).select(".wording[hx-get]")
    assert "/translate" not in site.paths()
    assert headlines(client.get(waiting["hx-get"])) == [f"EN {news['werk']}"]
    again = soup(client.get("/?language=de"))
    assert again.select_one(".original[lang=de] b").text == news["werk"] and not again.select(".wording[hx-get]")
    assert site.paths().count("/translate") == 1


def test_why_missed_names_the_stage_where_a_link_stopped(make_home, stock, site):
    competitors = [{"name": "Norvane"}, {"name": "Quillon", "exclude": ["picnic"]}]
    home = stock(make_home(), competitors=competitors)
    client = signed_in(home, ANA)

    def why(url):
        return soup(client.get("/missed", params={"url": url})).select_one(".steps").text

    assert "No source reads other.example" in why("other.example/a")
    assert "does not count" in why(" http://www.news.example/picnic?utm_source=x ")
    assert "Ranked low" in why("https://news.example/both")
    assert "no digest since" in why("https://news.example/deal")
    assert "not a link" in client.get("/missed", params={"url": "robot prices"}).text

    text = "Norvane has won a large order for warehouse robots from a chain of grocers. " * 8
    article = f"<html><title>Norvane wins an order</title><article><p>{text}</p></article></html>"
    site.pages["/order"] = 200, {"Content-Type": "text/html"}, article
    assert "“wire” reads that site" in why(f"{site.url}/order")
    assert soup(client.post("/missed", data={"url": f"{site.url}/order"})).select(".story .votes")
    assert "could not be fetched" in client.post("/missed", data={"url": f"{site.url}/gone"}).text


def test_sources_show_errors_yield_and_votes(home, stock, site, news):
    stock(home)
    home.configure(sources=[*home.values["sources"], site.feed("down", (404, {}, ""))])
    home.run("collect", status=3)
    client = signed_in(home)
    press(client, item(home, news["deal"])["story"], choice="relevant")
    press(client, item(home, news["picnic"])["story"], choice="not_relevant")
    down, wire = (" ".join(row.text.split()) for row in soup(client.get("/sources")).select("tbody tr"))
    assert "Failing" in down and "404" in down
    assert "Working" in wire and "6.0 50% of 2" in wire


FORM = {"language": "de", "languages": ["ja"], "days": ["mon", "fri"], "length": 7, "subscribed": "true"}


def test_preferences_are_saved(make_home):
    home = make_home(recipients=[{"email": ANA}])
    client = signed_in(home, ANA)
    extra = {"competitors": ["Quillon"], "interests": "New factories\r\n\r\n 値下げ ", "paused_until": "2099-01-02"}
    assert "Saved" in client.post("/preferences", data=FORM | extra).text
    saved = reader(home, ANA)
    assert (saved.competitors, saved.interests) == (["Quillon"], ["New factories", "値下げ"])
    assert (saved.languages, saved.days, saved.length) == (["de", "ja"], ["mon", "fri"], 7)
    assert saved.paused_until == date(2099, 1, 2)
    client.post("/preferences", data=FORM | {"paused_until": ""})
    assert reader(home, ANA).paused_until is None


@pytest.mark.parametrize("fault", [{"days": []}, {"length": 0}, {"language": "Klingon"}])
def test_wrong_preferences_keep_what_was_typed(make_home, fault):
    reply = signed_in(make_home()).post("/preferences", data=FORM | {"interests": "New factories"} | fault)
    assert reply.status_code == 422 and "Nothing was saved" in reply.text and "New factories" in reply.text


def test_a_keyword_rule_is_previewed_saved_and_removed(make_home, stock, news):
    client, rule = signed_in(stock(make_home())), {"word": "picnics", "language": "en", "rule": "pin"}
    before = headlines(client.get("/"))
    (move,) = soup(client.get("/keywords", params=rule)).select(".moves tbody tr")
    assert news["picnic"] in move.text
    promised = int(move.select_one(".tag.good").text)
    assert headlines(client.get("/")) == before
    assert "picnics" in soup(client.post("/keywords", data=rule)).select_one(".words").text
    assert headlines(client.get("/")).index(news["picnic"]) + 1 == promised
    client.post("/keywords", data=rule | {"rule": "remove"})
    assert headlines(client.get("/")) == before
    assert "is a competitor" in client.get("/keywords?word=Norvane").text


def test_an_arabic_headline_that_starts_with_a_latin_name_reads_from_the_right(make_home):
    home = make_home()
    home.add({"title": "Norvane تفوز بعقد لأتمتة مستودعات الميناء", "language": "ar"})
    prepare(home)
    headline = soup(signed_in(home).get("/")).select_one(".headline")
    assert (headline["lang"], headline["dir"]) == ("ar", "rtl")
