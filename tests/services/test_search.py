"""Windows, caps and splits, which all search types share."""

from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline import clock
from pipeline.collect import collect
from pipeline.collect.trial import try_sources
from pipeline.settings.sources import parse_source
from scrapers.messages import Company
from scrapers.queries import either
from tests.support.collect import stored
from tests.support.services import KEYS, RATE_LIMITS, TODAY, news, spread, title

DAY = timedelta(days=1)


def titles(home, source):
    return {item["title"] for item in stored(home) if item["source"] == source}


def test_long_lists_are_paged_or_split_until_they_are_whole(stand_in, make_home):
    reports = news(("Norvane", "en", spread(330, 20 * DAY)), ("Quillon", "en", spread(3, 6 * DAY)))
    servers = [stand_in(kind, reports) for kind in RATE_LIMITS if kind != "bing_news"]
    sources = [server.source(max_pages=20, **({"max_posts": 300} if server.kind == "x" else {})) for server in servers]
    home = make_home(sources=sources, keys=KEYS)
    run = collect(home)
    assert (run.problems, run.notes) == ([], ["x: X searches only the last 7 days"])
    for server in servers:
        reach = 7 * DAY - timedelta(hours=2) if server.kind == "x" else 30 * DAY
        assert titles(home, server.kind) == {title(r) for r in reports if r.at > TODAY - reach}, server.kind


def test_a_list_that_cannot_be_had_whole_is_reported_and_crowds_nobody_out(stand_in, make_home):
    reports = news(("Norvane", "en", spread(1200, DAY / 2)), ("Quillon", "en", [TODAY - DAY]))
    servers = [stand_in(kind, reports) for kind in RATE_LIMITS]
    home = make_home(sources=[server.source(max_pages=2) for server in servers], keys=KEYS)
    run = collect(home)
    for server in servers:
        assert any(note.startswith(f"{server.kind}: some results are left out for Norvane") for note in run.notes)
        assert title(reports[-1]) in titles(home, server.kind), server.kind


def test_gdelt_steps_past_more_hits_at_one_moment_than_a_list_holds(stand_in, make_home):
    reports = news(("Norvane", "en", [TODAY - DAY] * 260 + [TODAY - 2 * DAY]))
    home = make_home(sources=[stand_in("gdelt", reports).source()])
    assert "left out for Norvane" in collect(home).notes[0]
    assert title(reports[-1]) in titles(home, "gdelt")


def test_a_missed_day_is_caught_up_and_what_is_new_is_backfilled(stand_in, make_home):
    server = stand_in("gdelt")
    home = make_home(sources=[server.source()], competitors=[{"name": "Norvane"}])
    collect(home)
    missed, earlier = TODAY + DAY, TODAY - 10 * DAY
    server.reports = news(
        ("Norvane", "en", [missed, earlier]),
        ("Norvane", "de", [earlier]),
        ("Quillon", "en", [earlier, TODAY - 40 * DAY]),
    )
    home.configure(competitors=[{"name": "Norvane"}, {"name": "Quillon"}], languages=["en", "de", "en-GB"])
    with clock.set_to(TODAY + 4 * DAY):
        collect(home)
    assert {item["title"]: item["mailing"] for item in stored(home)} == {
        "Norvane report 1": "daily",
        "Norvane report 3": "catch_up",
        "Quillon report 4": "catch_up",
    }
    assert {query["query"]: query["startdatetime"][:10] for query in server.asked()[1:]} == {
        "Norvane sourcelang:english": "2026031006",
        "Quillon sourcelang:english": "2026021212",
        "(Norvane OR Quillon) sourcelang:german": "2026021212",
    }


def test_a_paid_cap_holds_and_the_next_run_starts_where_it_stopped(stand_in, make_home):
    server = stand_in("brave")
    home = make_home(sources=[server.source(max_requests=2)], languages=["en", "de", "ja"], keys=KEYS)
    assert collect(home).notes == ["brave: `max_requests` was reached; the next run starts with Norvane, Quillon"]
    collect(home)
    assert [query["search_lang"] for query in server.asked()] == ["en", "de", "jp", "en"]


def test_x_never_fetches_more_posts_than_its_cap_and_a_trial_spends_little(stand_in, make_home):
    server = stand_in("x", news(("Norvane", "en", spread(400, DAY))))
    home = make_home(sources=[server.source(max_posts=130, account="Norvane")], keys=KEYS)
    assert len(try_sources(home)[0].entries) == 10
    run = collect(home)
    assert run.counts["new_items"] == 130
    assert "`max_posts`" in run.notes[0]


def test_a_name_that_gdelt_refuses_does_not_void_the_others(stand_in, make_home):
    server = stand_in("gdelt", news(("SAP", "en", [TODAY - DAY]), ("Quillon", "en", [TODAY - DAY])))
    competitors = [{"name": name} for name in ("SAP", "Common", "HP", "Quillon", "ノルヴェイン")]
    home = make_home(sources=[server.source()], competitors=competitors, languages=["en", "cy"])
    run = collect(home)
    assert (run.problems, titles(home, "gdelt")) == ([], {"SAP report 1", "Quillon report 2"})
    unsearchable, language, refused = run.notes
    assert "HP, ノルヴェイン" in unsearchable and language.endswith("in cy") and "not searched: Common," in refused


def source_of(kind):
    return parse_source({"name": "it", "type": kind, "base_url": "http://127.0.0.1:1"})


@pytest.mark.parametrize(
    ("kind", "markets"),
    [
        ("google_news", {"pt": "BR:pt-419", "pt-PT": "PT:pt-150", "es-MX": "MX:es-419", "zh-Hant": "TW:zh-Hant"}),
        ("google_news", {"nb": "NO:no", "de-CH": "CH:de", "de-LU": "DE:de", "es-419": "MX:es-419", "da": None}),
        ("bing_news", {"pt": "pt-br", "en-GB": "en-gb", "no": "nb-no", "zh-Hant": "zh-tw"}),
        (
            "brave",
            {"ja": "JP:jp", "zh-TW": "TW:zh-hant", "no": "NO:nb", "cs": "ALL:cs", "pt-PT": "PT:pt-pt", "cy": None},
        ),
        ("searxng", {"de": "de", "zh-Hant": "zh-TW", "no": "nb", "de-AT": "de-AT"}),
        ("x", {"id": "in", "he": "iw", "pt-BR": "pt"}),
    ],
)
def test_each_service_gets_its_own_codes(kind, markets):
    assert {language: source_of(kind).market(language) for language in markets} == markets


@pytest.mark.parametrize(
    ("name", "spellings"),
    [("SAP", ["SAP"]), ("Tar-Mek", ['"Tar-Mek"']), ("Osté", ["Oste"]), ("Véldra", ["Veldra", '"Véldra"']), ("A&B", [])],
)
def test_gdelt_gets_names_as_it_takes_them(name, spellings):
    assert source_of("gdelt").spellings(name) == spellings


@given(
    st.sampled_from(["gdelt", "google_news", "bing_news", "brave", "x"]),
    st.lists(st.text('ab "\\()-:éノ', min_size=1, max_size=20), max_size=60),
)
def test_every_name_is_asked_once_in_a_query_that_fits_and_stays_a_name(kind, names):
    source = source_of(kind)
    terms = source.terms([Company(name) for name in names])
    batches = list(source.batches(terms))
    assert [term for batch in batches for term in batch] == terms
    assert all(len(either(batch)) <= source.longest_query for batch in batches)
    assert all(term.text.isalnum() or (term.text.count('"') == 2 and "\\" not in term.text) for term in terms)
