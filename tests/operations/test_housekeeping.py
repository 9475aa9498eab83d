import os
from datetime import timedelta

from pipeline import clock
from pipeline.collect import collect
from pipeline.operations.housekeeping import housekeeping
from pipeline.prepare import prepare
from pipeline.runs import last_runs
from pipeline.store import labels
from pipeline.store.prepared import load_words
from tests.support.operations import publish


def days_on(days):
    return clock.set_to(clock.now() + timedelta(days=days))


def test_retention_drops_old_unlabelled_text_and_it_never_comes_back(home, site):
    home.configure(sources=[publish(site, "press", range(3))], retention={"text_days": 30})
    collect(home)
    prepare(home)
    with home.db.write() as connection:
        labels.add(connection, "ana", [(1, labels.Verdict.RELEVANT)])
    before = home.exported()
    with days_on(29):
        assert housekeeping(home).counts["texts_dropped"] == 0
    with days_on(31):
        home.add({"title": "Young", "text": "Norvane buys a firm."})
        prepare(home)
        assert housekeeping(home).counts["texts_dropped"] == 2
        site.requests.clear()
        collect(home)
        prepare(home)
        assert housekeeping(home).counts["texts_dropped"] == 0
    *old, young = home.exported()
    assert old == [before[0], *(item | {"text": ""} for item in before[1:])]
    assert young["text"]
    assert not any(path.startswith("/press/") for path in site.paths())
    with home.db.read() as connection:
        assert [bool(body) for _, body in load_words(connection, [1, 2, 3])] == [True, False, False]


def test_a_new_alias_does_not_cost_an_item_what_its_dropped_text_earned(make_home):
    home = make_home(retention={"text_days": 30})
    home.add({"title": "A robot maker changes hands", "text": "Norvane has bought it. Norvane paid in cash."})
    prepare(home)
    with days_on(31):
        housekeeping(home)
        home.configure(competitors=[{"name": "Norvane", "aliases": ["NVR"]}])
        prepare(home)
    assert [(item["text"], item["competitors"]) for item in home.exported()] == [("", ["Norvane"])]


def test_text_is_kept_by_default_and_until_it_is_prepared(make_home):
    home = make_home()
    home.add({"title": "Prepared", "text": "Norvane buys a firm."})
    prepare(home)
    home.add({"title": "Not prepared", "text": "Quillon buys a firm."})
    with days_on(5000):
        housekeeping(home)
        assert all(item["text"] for item in home.exported())
        home.configure(retention={"text_days": 30})
        housekeeping(home)
    assert [bool(item["text"]) for item in home.exported()] == [False, True]


def test_old_runs_and_logs_go_but_each_stages_last_run_stays(home):
    logs = home.path / "airflow" / "logs"
    for name, age in {"scheduler.log": 90, "dag/old/1.log": 31, "dag/new/1.log": 29}.items():
        (logs / name).parent.mkdir(parents=True, exist_ok=True)
        (logs / name).touch()
        os.utime(logs / name, ((clock.now() - timedelta(days=age)).timestamp(),) * 2)
    with days_on(-500):
        prepare(home)
        prepare(home)
    assert housekeeping(home).counts == {"runs_dropped": 1, "logs_dropped": 1}
    assert [run["stage"] for run in last_runs(home)] == ["prepare", "housekeeping"]
    assert sorted(str(path.relative_to(logs)) for path in logs.rglob("*")) == [
        "dag",
        "dag/new",
        "dag/new/1.log",
        "scheduler.log",
    ]
