import gzip
import json
from datetime import UTC, datetime
from html import escape, unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.collect import collect
from scrapers.entries import tidy
from scrapers.errors import Failure
from scrapers.feeds import feed_links, read_feed
from scrapers.markup import html_to_text, paragraphs
from tests.support.collect import entry, html, stored
from tests.support.homes import SHARED_DATA, needs_shared_data
from tests.support.servers import rss

URL = "https://news.example/feeds/all"


def read(feed):
    entries = read_feed(feed.encode() if isinstance(feed, str) else feed, "", URL, UTC)
    return [tidy(found, datetime.now(UTC)) for found in entries]


@pytest.mark.parametrize(
    ("label", "codec", "title"),
    [("Shift_JIS", "cp932", "①ノルヴェイン"), ("EUC-KR", "cp949", "똠방"), ("ISO-8859-1", "cp1252", "“Größe” €5"),
     ("UTF-16", "utf-16", "Größe")],
)  # fmt: skip
def test_an_encodings_label_means_its_superset(label, codec, title):
    assert read(rss(entry(1, title=title)).replace("utf-8", label).encode(codec))[0].title == title


@pytest.mark.parametrize(
    ("header", "label", "codec", "title"),
    [
        ("ISO-8859-1", "utf-8", "utf-8", "Größe"),
        ("ISO-8859-1", "windows-1251", "cp1251", "Норвейн"),
        ("utf-8", "Shift_JIS", "cp932", "買収を発表"),
        ("windows-1251", "ISO-8859-1", "cp1251", "Норвейн"),
        ("", "ISO-8859-1", "utf-8", "Größe"),
        ("utf-8", "utf-8", "cp1252", "Übernahme in Köln für “große” Summe"),
    ],
)
def test_a_wrong_label_of_the_encoding_is_seen_through(header, label, codec, title):
    body = rss(entry(1, title=title)).replace("utf-8", label).encode(codec)
    assert read_feed(body, f"text/xml; charset={header}", URL, UTC)[0].title == title


def test_a_character_that_was_cut_in_half_costs_only_itself():
    body = rss(entry(1, title="買収を発表", description="以上")).encode().replace("上".encode(), "上".encode()[:2])
    assert read(body)[0].title == "買収を発表"


def test_a_gzip_file_is_unpacked():
    packed = gzip.compress(rss(entry(1)).encode())
    assert len(read(packed)) == 1
    with pytest.raises(Failure, match="cut off"):
        read(packed[:-20])


@pytest.mark.parametrize(
    ("inside", "field", "value"),
    [
        ("<title>AT&T; Q&A, R&D</title>", "title", "AT&T; Q&A, R&D"),
        ("<title>Deal &#55357;&#56832; done &#xD83D;&#0;&#99999999999;</title>", "title", "Deal 😀 done"),
        ("<title>It&#146;s&nbsp;caf&eacute; &foo;</title>", "title", "It’s café &foo;"),
        ("<title>&lt;![CDATA[Deal]]&gt;</title>", "title", "Deal"),
        ("<title>Cut&amp;copy</title>", "title", "Cut&copy"),
        ("<title>Deal</title><image><title>Logo</title></image>", "title", "Deal"),
        ("<title>Deal</title><gml:pos>1 2</gml:pos>", "title", "Deal"),
        ("<title>Deal</title><link>https://a.example/?a=1&copy=2</link>", "url", "https://a.example/?a=1&copy=2"),
        ("<title>Deal</title><link>www.a.example/1</link>", "url", "https://www.a.example/1"),
        ("<title>Deal</title><link/><guid>https://a.example/1</guid>", "url", "https://a.example/1"),
        ("<description><![CDATA[Never closed</description>", "text", "Never closed"),
        ("<description><![CDATA[It ends in </item><item> here]]></description>", "text", "It ends in here"),
        ("<description><![CDATA[A<script>//<![CDATA[ x</script>]]></description>", "text", "A"),
        ("<description>&amp;lt;p&amp;gt;Twice escaped&amp;lt;/p&amp;gt;</description>", "text", "Twice escaped"),
        ("<description>News</description><media:description>A long caption</media:description>", "text", "News"),
        ("<media:group><media:description>A video</media:description></media:group>", "text", "A video"),
    ],
)
def test_an_ill_written_entry_is_read_right_and_spoils_no_other(inside, field, value):
    feed = rss(entry(1), {"slot": ""}, entry(3)).replace("<slot></slot>", inside)
    first, odd, last = read(feed.replace("Norvane buys supplier 3", "<![CDATA[Last]]>"))
    assert (first.title, getattr(odd, field), last.title) == ("Norvane buys supplier 1", value, "Last")


def test_an_entry_that_was_commented_out_is_none():
    assert len(read(rss(entry(1)).replace("<item>", "<!-- <item><title>Draft</title></item> --><item>"))) == 1


def test_a_relative_link_in_a_hosted_feed_leads_to_the_publisher():
    feed = rss(entry(1, link="/a")).replace("<item>", "<link>https://norvane.example/blog</link><item>")
    assert read(feed)[0].url == "https://norvane.example/a"


def test_an_atom_entry_links_to_its_page_before_its_other_forms():
    links = '<link rel="alternate" type="application/pdf" href="/a.pdf"/><link type="text/html" href="/a"/>'
    feed = f'<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>Deal</title>{links}</entry></feed>'
    assert read(feed)[0].url == "https://news.example/a"


def test_a_server_may_choose_by_accept_and_send_long_headers(site, make_home):
    def negotiate(request):
        wanted = "rss" in request.headers["Accept"]
        return (200, {"Content-Security-Policy": "a" * 40_000}, rss(entry(1))) if wanted else html("Welcome")

    home = make_home(sources=[site.feed("news", negotiate)])
    assert (collect(home).problems, len(stored(home))) == ([], 1)


def test_links_are_made_whole_and_only_http_counts():
    links = ["/a", "b", "javascript:alert(1)", "https://me:secret@news.example/c", "http://[broken"]
    found = read(rss(*(entry(1, link=link) for link in links), {"title": "No link", "guid": "17"}))
    wanted = ["https://news.example/a", "https://news.example/feeds/b", None, "https://news.example/c", None, None]
    assert [one.url for one in found] == wanted


def test_a_google_alert_leads_to_the_publisher():
    link = "https://www.google.com/url?rct=j&url=https://news.example/a%3Fid%3D1&ct=ga"
    assert read(rss(entry(1, link=link)))[0].url == "https://news.example/a?id=1"


def test_odd_entries_do_not_stop_the_rest():
    found = read(rss(entry(1, description="a\x00b\x08c"), entry(2, pubDate="1 Jan 2999"), {"description": "A post."}))
    assert [(one.text, one.published) for one in found] == [("abc", None), ("", None), ("A post.", None)]
    assert found[2].title == "A post."
    feed = {"version": "https://jsonfeed.org/version/1", "items": [None, {"id": 7, "title": "Kept\ud800"}]}
    assert [(one.guid, one.title) for one in read(json.dumps(feed))] == [("7", "Kept")]


def test_an_empty_feed_is_quiet_and_a_cut_one_is_a_failure():
    assert read(rss()) == []
    with pytest.raises(Failure, match="cut off"):
        read(rss(entry(1))[:70])


@pytest.mark.parametrize("body", [b"", b"/etc/hostname", b'{"error": "no"}', b"<html><item>x</item></html>"])
def test_other_things_are_no_feed(body):
    assert read_feed(body, "", URL, UTC) is None


def test_a_snippet_keeps_its_words_and_paragraphs():
    snippet = "<p>Nor<b>vane</b>\nwins</p><script>x()</script><!-- c --><ul><li>1 &lt; 2</li></ul>"
    assert html_to_text(snippet) == "Norvane wins\n1 < 2"


@given(st.text(st.characters(categories=["L", "N", "P", "S", "Zs"])))
def test_escaped_text_comes_back(text):
    assert html_to_text(f"<p>{escape(text)}</p>") == paragraphs(text)


def test_a_sites_address_leads_to_its_feed_even_after_a_move(site, make_home):
    def announce(path):
        links = (f'<link rel="alternate" type="application/rss+xml" href="{to}">' for to in ("/comments/feed", path))
        return html("Welcome", "".join(links))

    home = make_home(sources=[site.feed("home", announce("old.xml"))])
    site.pages["/old.xml"] = rss(entry(1))
    collect(home)
    site.pages = {"/home": announce("new.xml"), "/new.xml": rss(entry(2))}
    assert collect(home).problems == []
    assert len(stored(home)) == 2


@needs_shared_data
def test_real_feeds(site, make_home):
    folder = SHARED_DATA / "feeds"
    facts = json.loads((folder / "expected.json").read_text())
    for name, page in facts.items():
        if "feed_links" in page:
            assert feed_links((folder / name).read_bytes(), "", URL)[0].endswith(page["feed_links"][0])
    feeds = {name: feed for name, feed in facts.items() if name.startswith(("xml/", "json/"))}
    home = make_home(sources=[site.feed(name, (folder / name).read_bytes()) for name in feeds])
    collect(home)
    items = stored(home)
    for name, feed in feeds.items():
        own = [item for item in items if item["source"] == name]
        assert len(own) == feed["entries"], name
        if feed["first_title"]:
            assert own[0]["title"] == " ".join(unescape(feed["first_title"]).split()), name
        if feed.get("first_date_utc"):
            assert own[0]["published"] == datetime.fromisoformat(feed["first_date_utc"]), name
