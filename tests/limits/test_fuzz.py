"""Our own parsers on damaged and made-up input: a result that can be stored, or a failure with a reason."""

import json
from contextlib import suppress
from datetime import UTC, datetime
from operator import attrgetter
from xml.sax.saxutils import escape
from zoneinfo import ZoneInfo

from hypothesis import given
from hypothesis import strategies as st

from pipeline.collect.opml import read_opml
from pipeline.errors import UsageError
from pipeline.exchange.importing import read_rows
from pipeline.exchange.sheets import write_xlsx
from pipeline.links import clean_link, link_hash
from pipeline.prepare import prepare
from pipeline.search import by_words
from pipeline.settings.competitors import Competitor
from pipeline.text import Matcher
from pipeline.text.characters import clean
from scrapers.changes import difference, snapshot
from scrapers.dates import parse_date
from scrapers.entries import tidy
from scrapers.errors import Failure
from scrapers.feeds import CutOff, feed_links, read_feed
from scrapers.markup import absolute
from scrapers.newsrooms import article_links, newsroom_links
from scrapers.sitemaps import read_sitemap
from tests.support.collect import entry, html
from tests.support.servers import rss

URL, NOW, ZONE = "https://norvane.example/news", datetime(2027, 3, 1, tzinfo=UTC), ZoneInfo("Asia/Tokyo")
LINKS = [f"https://news.example/{number}" for number in (10, 200, 3000)]
DATE = "2027-02-01T08:00:00Z"
XML_FEEDS = [
    rss(*(entry(link[21:], pubDate="Mon, 1 Feb 2027 08:00 GMT", description="<p>Größer</p>") for link in LINKS)),
    '<feed xmlns="http://www.w3.org/2005/Atom">'
    + "".join(f'<entry><title>Über</title><updated>{DATE}</updated><link href="{link}"/></entry>' for link in LINKS)
    + "</feed>",
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"><channel>'
    + "</channel>"
    + "".join(f"<item><title>Über</title><link>{link}</link></item>" for link in LINKS)
    + "</rdf:RDF>",
]
JSON_FEED = json.dumps({"version": "https://jsonfeed.org/version/1", "items": [{"url": LINKS[0], "title": "A"}]})
SITEMAP = (
    '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:n="urn:news">'
    + "".join(f"<url><loc>{link}</loc><n:news><n:title>A</n:title></n:news></url>" for link in LINKS)
    + "</urlset>"
)
PAGE = html(
    '<nav><a href="/press">Press</a></nav><h2>Fleet</h2><p>€490 since <time>May</time></p>'
    + "".join(f'<div><h3>Norvane buys a maker</h3><a href="/news/{link[21:]}">More</a></div>' for link in LINKS),
    '<title>News</title><base href="/"><link type="application/rss+xml" href="/feed">',
)[2].replace("<html>", '<html lang="en">')
OPML = f'<opml><body><outline text="A"><outline title="B &amp; C" xmlUrl="{LINKS[0]}"/></outline></body></opml>'
TABLE = f'url,title,language,published,relevant\n{LINKS[0]},"A, b",en,25/03/2026 10:00,yes\n{LINKS[1]},C,de,{DATE},0\n'

ODD = [
    *"<>&\"'/\\:@[]%#?=;,. -\n\x00²٣İß\u2028",
    "<![CDATA[",
    "]]>",
    "<!--",
    "&#0;",
    "&#xD800;",
    "&#99999999999;",
    "x:",
]
pieces = st.sampled_from(ODD) | st.text(max_size=4)


def joined(*words, most=12):
    return st.lists(st.sampled_from(words) | pieces, max_size=most).map("".join)


@st.composite
def damaged(draw, *samples):
    text = draw(st.sampled_from(samples))
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(text)))
        text = text[:start] + draw(pieces) + text[start + draw(st.sampled_from([0, 0, 1, 3, 20])) :]
    return text


def assert_storable(entries):
    for one in filter(None, (tidy(one, NOW) for one in entries)):
        assert b"\0" not in f"{one.url}{one.title}{one.text}{one.guid}{one.publisher}".encode()
        assert one.url is None or (one.url.lower().startswith(("http://", "https://")) and link_hash(one.url))


@given(joined("2027", "0001", "9999", "02", "31", "Feb", "mars", "T", "23:59", "+14:00", "-99", " ", "EST", "pm", "年"))
def test_a_date_is_a_moment_in_utc_or_nothing(text):
    moment = parse_date(text, ZONE)
    assert moment is None or (moment.tzinfo is UTC and moment.year > 1969)


@given(damaged(*XML_FEEDS, JSON_FEED))
def test_a_damaged_feed(text):
    with suppress(Failure):
        assert_storable(read_feed(text.encode(), "", URL, ZONE) or [])


def test_a_feed_cut_anywhere_says_so_and_gives_only_entries_that_will_be_known_again():
    known_by = attrgetter("url", "title", "published")
    for text in XML_FEEDS:
        body = text.encode()
        whole = read_feed(body, "", URL, ZONE)
        assert [one.url for one in whole] == LINKS
        for end in range(body.rindex(b"</item>" if b"<item>" in body else b"</entry>") + 7):
            try:
                found = read_feed(body[:end], "", URL, ZONE)
                assert found is None or (not found and b"</channel>" in body[:end]), body[:end]
            except CutOff as cut:
                assert list(map(known_by, cut.entries)) == list(map(known_by, whole))[: len(cut.entries)], body[:end]
                assert len(cut.entries) >= body[:end].count(b"</item>") + body[:end].count(b"</entry>"), body[:end]


@given(damaged(SITEMAP))
def test_a_damaged_sitemap(text):
    with suppress(Failure):
        assert_storable(read_sitemap(text.encode(), "", URL, ZONE).entries)


def test_a_sitemap_cut_anywhere_is_a_failure():
    for end in range(len(SITEMAP)):
        with suppress(Failure):
            raise AssertionError(read_sitemap(SITEMAP[:end].encode(), "", URL, ZONE))


@given(damaged(PAGE))
def test_a_damaged_page(text):
    page = text.encode(), "text/html; charset=utf-8", URL
    assert all(absolute(link) == link for link in feed_links(*page) + newsroom_links(*page))
    with suppress(Failure):
        assert_storable(article_links(*page, None))
    with suppress(Failure):
        seen = snapshot(*page, None, None)
        assert difference(seen.lines, seen, ["de"]) == []


def test_a_control_character_beside_clutter_does_not_cost_the_page():
    for code in (*range(1, 32), 0xFFFE, 0xFFFF):
        for written in (chr(code), f"&#{code};", f"&#x{code:04X};"):
            page = html(f"<p>€49 <time>May</time>{written} a month&#33;</p>")[2].encode()
            assert snapshot(page, "text/html; charset=utf-8", URL, None, None).lines == ["€49 a month!"]


@given(st.lists(st.sampled_from(["Fleet", "Seats 5", "€49", "Free support"]), min_size=1, max_size=8), st.data())
def test_a_new_price_is_told_wherever_it_stands(lines, data):
    def seen(lines):
        return snapshot(html("".join(f"<p>{escape(line)}</p>" for line in lines))[2].encode(), "", URL, None, None)

    place = data.draw(st.integers(0, len(lines)))
    price = data.draw(st.from_regex(r"€[1-9][0-9]{0,3}([.,][0-9]{2,3})? a month", fullmatch=True))
    after = [*lines[:place], price, *lines[place + data.draw(st.integers(0, 1)) :]]
    assert price in " ".join(difference(seen(lines).lines, seen(after), []))


@given(damaged(OPML))
def test_a_damaged_opml_gives_no_more_than_it_lists(text):
    assert len(read_opml(text)) <= 2


@given(joined("http://", "https://", "HTTP://", "www.", "ü.example", "[::1]", ":80", "%2F", "%", "utm_x=1", "#!", "//"))
def test_any_link_has_one_cleaned_form(text):
    for link in (text, f"https://{text}", f"https://news.example/{text}"):
        assert isinstance(link_hash(link), int)
        if whole := absolute(link, URL):
            assert absolute(whole) == whole and "@" not in whole.split("/")[2].partition("?")[0].partition("#")[0]
            assert clean_link(whole) == clean_link(whole + "#top" * ("#" not in whole))


@given(st.from_regex(r"[^\W_]{2,8}([ &.+-][^\W_]{1,5})?", fullmatch=True), st.sampled_from(["en", "pl", "ru", "ja"]))
def test_a_name_is_found_where_it_stands_as_it_was_configured(name, language):
    if clean(name).strip():
        assert Matcher([Competitor(name=name)]).find(clean(f"« {name} »"), language).matches


@given(text=damaged(TABLE))
def test_a_damaged_table(tmp_path, text):
    (tmp_path / "table.csv").write_text(text, encoding="utf-8")
    with suppress(UsageError):
        for row in read_rows(tmp_path / "table.csv", ZONE, None):
            assert b"\0" not in f"{row.url}{row.title}{row.text}".encode()


@given(place=st.floats(0, 0.999), byte=st.integers(0, 255))
def test_a_damaged_workbook(tmp_path, place, byte):
    with (path := tmp_path / "table.xlsx").open("wb") as file:
        write_xlsx(file, {"News": (["url", "title"], [[link, "A"] for link in LINKS])})
    content = bytearray(path.read_bytes())
    content[int(place * len(content))] = byte
    path.write_bytes(content)
    with suppress(UsageError):
        assert [row.url for row in read_rows(path, ZONE, None)] == LINKS


def test_any_query_can_be_searched_for(home):
    home.add({"title": "Norvane buys a gripper maker", "language": "en"}, {"title": "新製品を発表", "language": "ja"})
    prepare(home)

    @given(joined("Norvane", "gripper", "新製品", " OR ", "*", "_", "\ud800", "x" * 60))
    def search(query):
        with suppress(UsageError):
            assert set(by_words(home, query, 5)) <= {1, 2}

    search()
