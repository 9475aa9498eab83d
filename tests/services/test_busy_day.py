"""Fifty competitors in ten languages, at every service at once, each with its rate limit on a faster clock."""

from collections import Counter
from datetime import timedelta

from pipeline.collect import collect
from scrapers.source import source_type
from tests.support.collect import stored
from tests.support.services import KEYS, LANGUAGES, RATE_LIMITS, news, spread, title

SPEED = 200
NAMES = [first + last for first in ("Nor", "Quil", "Tar", "Vel", "Os") for last in ("vane", "lon", "mek", "dra", "tia")]
NAMES += [f"{name}ex" for name in NAMES]
COMPETITORS = [{"name": name, "aliases": [f"{name} Robotics"]} for name in NAMES]


def default_spacing(kind):
    return source_type(kind).model_fields["spacing_seconds"].default


def test_default_spacings_keep_within_each_limit():
    assert all(default_spacing(kind) >= seconds / most for kind, (most, seconds) in RATE_LIMITS.items())


def test_a_day_brings_every_report_and_exceeds_no_limit(stand_in, make_home):
    reports = news(*((name, language, spread(1, timedelta(hours=20))) for name in NAMES for language in LANGUAGES))
    servers = {kind: stand_in(kind, reports, SPEED) for kind in RATE_LIMITS}
    sources = [server.source(spacing_seconds=default_spacing(kind) / SPEED) for kind, server in servers.items()]
    by_type = {source["type"]: source for source in sources}
    by_type["x"]["max_posts"] = 2000
    for kind in ("mastodon", "bluesky", "x"):  # accounts share a host, and so its limit, with the search
        shared = {key: value for key, value in by_type[kind].items() if key != "login"}
        sources += [shared | {"name": f"{name}-{kind}", "account": name, "competitor": name} for name in NAMES]
    home = make_home(competitors=COMPETITORS, languages=LANGUAGES, sources=sources, keys=KEYS)

    run = collect(home)

    assert (run.problems, run.notes) == ([], ["x: X searches only the last 7 days"])
    assert {kind: server.refusals for kind, server in servers.items()} == dict.fromkeys(servers, 0)
    assert Counter(item["title"] for item in stored(home)) == dict.fromkeys(map(title, reports), len(servers))
    # Joined names keep GDELT's day to minutes: one request for each name and language would take over an hour.
    assert len(servers["gdelt"].requests) * default_spacing("gdelt") < 10 * 60


def test_the_stand_ins_do_refuse_a_source_that_asks_too_quickly(stand_in, make_home):
    server = stand_in("gdelt", speed=0.01)
    run = collect(make_home(sources=[server.source()]))
    assert server.refusals
    assert "429" in run.problems[0] and "throttles" in run.problems[0]
