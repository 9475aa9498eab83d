"""Each source type has a fixture: its settings, the pages that it reads, and the items that they make."""

import subprocess
import sys
import tomllib
from datetime import UTC, datetime
from pathlib import Path

import pytest

from pipeline import clock
from pipeline.collect import collect
from pipeline.collect.health import source_states
from scrapers.source import type_names
from tests.support.collect import stored

FIXTURES = Path(__file__).with_name("fixtures")
TODAY = datetime(2026, 3, 10, 12, tzinfo=UTC)


def load(kind, site, make_home):
    path = FIXTURES / f"{kind}.toml"
    assert path.is_file(), f"the type {kind} needs a fixture: {path}"
    case = tomllib.loads(path.read_text(encoding="utf-8").replace("{site}", site.url))
    return case, make_home(sources=[{"name": "it", "type": kind} | case["source"]], **case.get("settings", {}))


@pytest.mark.parametrize("kind", type_names())
def test_a_type_reads_its_fixture_and_adds_nothing_on_a_repeat(kind, site, make_home):
    case, home = load(kind, site, make_home)
    with clock.set_to(TODAY):
        for pages in (case["pages"], case.get("later_pages", {})):
            site.pages |= pages
            run = collect(home)
            assert run.problems == []
        if "later_pages" in case:
            run = collect(home)
    assert run.counts["new_items"] == 0
    items = stored(home)
    assert len(items) == len(case["items"]) > 0
    assert [{key: item[key] for key in wanted} for item, wanted in zip(items, case["items"], strict=True)] == case[
        "items"
    ]


@pytest.mark.parametrize("kind", type_names())
def test_a_challenge_page_is_a_failure_not_a_quiet_day(kind, site, make_home):
    case, home = load(kind, site, make_home)
    page = "<html><title>Just a moment...</title><body><h1>Checking your browser</h1><a href='/help'>Help</a></html>"
    site.pages |= dict.fromkeys(case["pages"], (200, {"Content-Type": "text/html"}, page))
    assert collect(home).problems
    assert ([state.state for state in source_states(home)], stored(home)) == (["failing"], [])


def test_settings_are_checked_without_heavy_libraries():
    code = (
        "import sys, pipeline.collect.health, pipeline.collect.groups, scrapers.source as s;"
        "[s.source_type(name) for name in s.type_names()];"
        "print(*{'scrapy', 'twisted', 'feedparser', 'trafilatura', 'dateparser', 'bs4', 'lxml'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []
