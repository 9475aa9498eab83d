"""`vedette sources`, OPML and the coverage table."""

import json
import re
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.collect import collect
from pipeline.collect.coverage import DEFAULT_SOURCES, OTHER_SOURCES, coverage_table
from pipeline.collect.health import uncovered_competitors
from pipeline.collect.opml import Outline, read_opml, write_opml
from pipeline.collect.subscriptions import export_opml, import_opml
from pipeline.collect.trial import try_sources
from pipeline.errors import UsageError
from pipeline.home import Home
from pipeline.settings.sources import parse_source
from scrapers.markup import one_line
from scrapers.source import type_names
from tests.support.collect import entry, html, stored
from tests.support.homes import SHARED_DATA, needs_shared_data
from tests.support.servers import rss
from tests.support.services import TODAY, news

OPML = """<opml><body>
  <!-- <outline text="Off" xmlUrl="https://off.example/feed"/> -->
  <outline text="norvane">
    <outline text="The "Press" room" description="<p>All "news" <a title="x">here</a></p>"
             xmlUrl="https://norvane.example/feed?a=1&copy=2&amp;b=3"></outline>
    <outline title='News' text='other' XMLURL='feed://norvane.example/blog'/>
  </outline>
  <outline text="News" xmlUrl="https://trade.example/rss"/>
  <outline text="Again" xmlUrl="http://www.trade.example/rss/"/>
  <outline xmlUrl="https://nameless.example/rss?token=secret"/>
  <outline text="Local" xmlUrl="file:///feeds/local.xml"/>
</body></opml>"""


def imported(home, text=OPML, encoding="utf-8"):
    (home.path / "feeds.opml").write_text(text, encoding=encoding)
    return import_opml(home, home.path / "feeds.opml")


def listed(home):
    return [(source.name, source.address, source.competitor) for source in Home(home.path).settings.sources]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_import_reads_ill_formed_opml(make_home, encoding):
    home = make_home()
    result = imported(home, encoding=encoding)
    assert (result.known, result.skipped) == (1, ["Local"])
    assert listed(home) == [
        ('The "Press" room', "https://norvane.example/feed?a=1&copy=2&b=3", "Norvane"),
        ("News", "https://norvane.example/blog", "Norvane"),
        ("News 2", "https://trade.example/rss", None),
        ("nameless.example", "https://nameless.example/rss?token=secret", None),
    ]


def test_import_keeps_the_file_as_the_user_wrote_it_and_can_be_repeated(make_home):
    home = make_home(sources=[{"name": "news", "type": "feed", "url": "https://own.example/"}], timezone="UTC")
    path = home.path / "vedette.toml"
    before = f"# Mine, über alles\n{path.read_text()}# The end".replace("\n", "\r\n").encode()
    path.write_bytes(before)
    path.chmod(0o600)
    imported(home)
    after = path.read_bytes()
    assert after.startswith(before) and not re.search(rb"[^\r]\n", after) and path.stat().st_mode & 0o777 == 0o600
    assert "5 there already" in home.run("sources", "import", home.path / "feeds.opml").stderr
    assert path.read_bytes() == after


def test_import_extends_an_inline_list(make_home):
    home = make_home(sources=[])
    imported(home)
    assert len(listed(home)) == 4


def test_a_file_with_no_feeds_is_refused(make_home):
    with pytest.raises(UsageError, match="lists no feeds"):
        imported(make_home(), rss(entry(1)))


@needs_shared_data
def test_real_readers_files_lose_no_feed(make_home):
    for path in (SHARED_DATA / "feeds" / "opml").iterdir():
        home, text = make_home(), path.read_text(encoding="utf-8")
        result = import_opml(home, path)
        urls = [url.replace("&amp;", "&") for url in re.findall(r'xmlUrl="([^"]+)"', text)]
        assert [outline.url for outline in read_opml(text)] == urls
        assert (len(listed(home)) + result.known, result.skipped) == (len(urls), [])


@given(st.lists(st.builds(Outline, *[st.text().map(one_line)] * 2, st.sampled_from([None, "A & B"])), max_size=5))
def test_what_is_written_is_read_back(outlines):
    assert set(read_opml(write_opml(outlines).decode())) == set(outlines)


def test_export_gives_the_feeds_with_those_found_on_websites(site, make_home):
    site.pages["/"] = html("Hello", '<link rel="alternate" type="application/rss+xml" href="/press">')
    site.pages["/press"] = rss(entry(1))
    website = {"name": "own", "type": "website", "url": site.url, "competitor": "Norvane", "full_text": False}
    search = {"name": "search", "type": "searxng", "base_url": site.url, "spacing_seconds": 0}
    home = make_home(sources=[website, site.feed("trade", rss()), search])
    collect(home)
    assert export_opml(home)[1] == 1
    other = make_home()
    imported(other, home.run("sources", "export").stdout)
    assert listed(other) == [("own", f"{site.url}/press", "Norvane"), ("trade", f"{site.url}/trade", None)]


def test_try_shows_what_would_come_and_stores_nothing(site, make_home):
    home = make_home(sources=[site.feed("press", rss(entry(1))), site.feed("gone", (404, {}, ""))])
    shown = home.run("sources", "try", status=3).stdout
    assert all(text in shown for text in ("Norvane buys supplier 1", "https://news.example/1", "404", "Coverage"))
    (trial,) = json.loads(home.run("sources", "try", "press", "--json").stdout)
    assert [item["url"] for item in trial["items"]] == ["https://news.example/1"]
    assert stored(home) == []
    assert [source["state"] for source in json.loads(home.run("sources", "list", "--json").stdout)] == ["new", "new"]
    assert "no source named" in home.run("sources", "try", "typo", status=2).stderr


def test_coverage_tells_nothing_found_from_failed_and_from_not_searched(site, stand_in, make_home):
    search = stand_in("hackernews", news(("Norvane", "en", [TODAY - timedelta(days=day) for day in (1, 2)])))
    broken = {"name": "down", "type": "gdelt", "base_url": site.url, "spacing_seconds": 0, "competitors": ["Quillon"]}
    own = site.feed("press", rss(entry(1, title="Wir eröffnen ein neues Werk in der Schweiz")), competitor="Norvane")
    sources = [search.source(competitors=["Norvane", "Tarmek"]), broken, own]
    competitors = [{"name": name} for name in ("Norvane", "Quillon", "Tarmek")]
    home = make_home(sources=sources, competitors=competitors, languages=["en", "de", "ja"])
    assert coverage_table(home, try_sources(home)) == (
        ["Competitor", "en", "de", "ja", "Working sources"],
        [
            ["Norvane", 2, 1, "–", "hackernews, press"],
            ["Quillon", "failed", "failed", "failed", "none"],
            ["Tarmek", 0, "–", "–", "hackernews"],
        ],
    )


def test_an_own_account_covers_a_competitor_but_a_tag_or_a_search_that_cannot_name_it_does_not(stand_in, make_home):
    social = stand_in("mastodon")
    sources = [social.source(account="HP", competitor="HP"), social.source(name="tags", tags=["robots"])]
    home = make_home(
        sources=[*sources, stand_in("gdelt").source()], competitors=[{"name": n} for n in ("HP", "GE", "SAP")]
    )
    assert uncovered_competitors(home) == ["GE"]
    rows = [["HP", "–", "mastodon"], ["GE", "–", "none"], ["SAP", 0, "gdelt"]]
    assert coverage_table(home, try_sources(home))[1] == rows


def test_every_type_is_on_by_default_or_says_what_it_needs():
    assert sorted([*(parse_source(source).type for source in DEFAULT_SOURCES), *OTHER_SOURCES]) == type_names()
