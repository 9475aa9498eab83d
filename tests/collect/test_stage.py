"""The stage as a whole: its settings, back-off, health, and being killed or started twice."""

import subprocess
import threading
from datetime import timedelta
from pathlib import Path

import pytest

from pipeline import clock
from pipeline.collect import collect, turns
from pipeline.collect.groups import source_groups
from pipeline.collect.health import source_states, uncovered_competitors
from pipeline.collect.roster import all_sources
from pipeline.collect.trial import try_sources
from pipeline.errors import UsageError
from scrapers.messages import SourceResult
from tests.support.collect import BODY, article, entry, stored
from tests.support.servers import rss, wait_until

FEED = {"name": "news", "type": "feed", "url": "https://norvane.example/feed"}


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (FEED | {"selector": "a"}, r"sources\[1\].selector: unknown key"),
        (FEED | {"type": "rss"}, "'rss' is not a type of source. The types are .*feed"),
        (FEED | {"url": "file:///notes"}, r"sources\[1\].url: this is not an http"),
        (FEED | {"type": "page", "selector": "a >"}, "not a CSS selector"),
        (FEED | {"timezone": "Mars/Base"}, r"sources\[1\].timezone"),
        ({"name": "news", "type": "feed"}, r"sources\[1\].url: this key is required"),
        ({"name": "news"}, "`type` is required"),
    ],
)
def test_a_wrong_setting_is_named(make_home, source, message):
    with pytest.raises(UsageError, match=message):
        make_home(sources=[source])


def test_an_unknown_name_is_wrong_usage(make_home):
    with pytest.raises(UsageError, match="no source named 'nws'"):
        collect(make_home(sources=[FEED]), ["nws"])


def test_a_website_is_a_source_unless_its_news_is_listed(make_home):
    competitors = [
        {"name": "Norvane", "website": "www.norvane.example"},
        {"name": "Quillon AG", "website": "q.example"},
    ]
    home = make_home(competitors=competitors, sources=[FEED | {"competitor": "Norvane"}])
    assert [(source.name, source.url) for source in all_sources(home.settings)] == [
        ("news", FEED["url"]),
        ("quillon-ag-website", "https://q.example"),
    ]


def test_many_feeds_make_a_few_groups_that_share_no_host(make_home):
    sources = [FEED | {"name": f"{n % 200} {n}", "url": f"https://{n % 200}.example/{n}"} for n in range(500)]
    groups = source_groups(make_home(sources=sources).settings).values()
    assert 2 <= len(groups) <= 6 and sum(map(len, groups)) == 500
    assert sum(len({name.split()[0] for name in names}) for names in groups) == 200


def test_a_search_that_cannot_ask_for_a_name_does_not_cover_it(make_home):
    home = make_home(competitors=[{"name": "Norvane"}, {"name": "HP"}], sources=[{"name": "news", "type": "gdelt"}])
    assert uncovered_competitors(home) == ["HP"]


def test_a_failing_source_backs_off_and_keeps_being_tried(site, home):
    home.configure(sources=[site.feed("news", (404, {}, ""), competitor="Norvane")])
    assert (source_states(home)[0].state, uncovered_competitors(home)) == ("new", ["Quillon"])
    assert all(collect(home).problems for _ in range(4))
    assert site.paths().count("/news") == 3
    assert uncovered_competitors(home) == ["Norvane", "Quillon"]
    home.run("collect", "--source", "news", status=3)
    assert site.paths().count("/news") == 4
    site.pages["/news"] = rss(entry(1))
    with clock.set_to(clock.now() + timedelta(days=1)):
        assert collect(home).problems == []
    assert (source_states(home)[0].state, source_states(home)[0].error) == ("ok", None)


@pytest.mark.parametrize(("every", "quiet", "silent"), [(1, 3, False), (1, 7, True), (7, 14, False), (7, 35, True)])
def test_silence_is_measured_by_the_sources_own_rhythm(home, every, quiet, silent):
    home.configure(sources=[FEED])
    history = [(quiet + every * number, 2) for number in reversed(range(6))] + [(0, 0)]
    with home.db.write() as connection:
        for days, new in history:
            result = SourceResult("news", [], {}, {}, [])
            turns.record(connection, home.settings.sources[0], None, result, new, clock.now() - timedelta(days))
    assert source_states(home)[0].silent is silent


def test_a_new_competitor_setting_reaches_the_entries_of_an_unchanged_feed(site, make_home):
    feed = site.feed("news", rss(entry(1)))
    home = make_home(sources=[feed])
    collect(home)
    home.configure(sources=[feed | {"competitor": "Quillon"}])
    collect(home)
    assert [(item["competitor"], item["revision"]) for item in stored(home)] == [("Quillon", 2)]


def test_a_trial_stores_nothing(site, make_home):
    home = make_home(sources=[site.feed("good", rss(entry(1), entry(1))), site.feed("bad", (410, {}, ""))])
    assert [(trial.state, len(trial.entries)) for trial in try_sources(home)] == [("ok", 1), ("failing", 0)]
    assert (stored(home), source_states(home)[0].state) == ([], "new")


def descendants(pid):
    children = [
        int(child) for file in Path(f"/proc/{pid}/task").glob("*/children") for child in file.read_text().split()
    ]
    return children + [further for child in children for further in descendants(child)]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/cmdline").read_bytes() != b""
    except OSError:
        return False


def test_a_second_collect_leaves_a_busy_source_and_resumes_a_killed_ones_work(site, home):
    release = threading.Event()
    site.pages["/story"] = lambda _: release.wait(60) and article()
    home.configure(sources=[site.feed("news", rss(entry(1, link="/story")), full_text=True)])
    first = home.start("collect", stderr=subprocess.DEVNULL)
    try:
        wait_until(lambda: "/story" in site.paths())
        assert dict(collect(home).counts) == {"sources_being_read_elsewhere": 1}
        children = descendants(first.pid)
    finally:
        first.kill()
        first.wait()
        release.set()
    wait_until(lambda: not any(map(is_running, children)))
    collect(home)
    (item,) = stored(home)
    assert BODY[0] in item["text"]
