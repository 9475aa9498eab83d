"""Both DAGs under the real scheduler. Starting Airflow is slow, so one test follows an operator's first days."""

import signal
import socket
import sqlite3
import threading
from contextlib import ExitStack, closing, suppress

import httpx
import psutil
import pytest

from pipeline.prepare import prepare
from pipeline.rank.versions import model_status
from tests.support.operations import PATIENCE, Airflow, eventually, family, labelled, publish, story, zone_at_noon


def mail_to(mailbox, name):
    return [message.get_body("plain").get_content() for message in mailbox.messages if name in message["To"]]


def listening(process):
    found = set()
    for member in family(process):
        with suppress(psutil.NoSuchProcess):
            found |= {each.laddr.ip for each in member.net_connections() if each.status == psutil.CONN_LISTEN}
    return found


def move_history_back(home, days):
    """What Airflow's database looks like after so many days of downtime."""
    dates = {
        "dag": [
            "next_dagrun",
            "next_dagrun_create_after",
            "next_dagrun_data_interval_start",
            "next_dagrun_data_interval_end",
        ],
        "dag_run": ["logical_date", "run_after", "data_interval_start", "data_interval_end"],
    }
    with closing(sqlite3.connect(home.path / "airflow" / "airflow.db")) as database, database:
        for table, columns in dates.items():
            for column in columns:
                database.execute(f"UPDATE {table} SET {column} = datetime({column}, '-{days} days') || '.000000'")
        for table in ("dag_run", "task_instance"):
            database.execute(f"UPDATE {table} SET run_id = 'earlier_' || run_id")
        database.execute("UPDATE dag SET is_paused = 1 WHERE dag_id = 'vedette_nightly'")


@pytest.mark.timeout(2 * PATIENCE)
def test_an_operators_first_days(make_home, site, mailbox, monkeypatch):
    press, release = publish(site, "press", range(4)), threading.Event()
    blog = publish(site, "blog", [4])
    mended = site.pages["/blog"]
    site.pages["/blog"] = lambda _: release.wait(PATIENCE) and (404, {}, "")
    home = make_home(
        timezone=zone_at_noon(),
        sources=[press, blog],
        email=mailbox.settings,
        recipients=[{"email": "analyst@example.com"}],
        schedule={"operator": "operator@example.com", "retries": 1, "retry_minutes": 0},
    )
    home.add(*labelled(60))
    prepare(home)

    with ExitStack() as cleanup:
        cleanup.callback(release.set)
        airflow = cleanup.enter_context(closing(Airflow(home))).sign_in()
        assert airflow.password not in airflow.greeting
        assert (home.path / "airflow" / "passwords.json").stat().st_mode & 0o077 == 0
        assert httpx.get(f"{airflow.url}/api/v2/dags", trust_env=False).status_code == 401
        assert httpx.get(f"http://127.0.0.1:{airflow.web_port}/healthz", trust_env=False).is_success
        assert {dag["dag_id"] for dag in airflow.get("dags")["dags"]} == {"vedette_daily", "vedette_nightly"}
        eventually(lambda: "/blog" in site.paths())
        assert listening(airflow.process) == {"127.0.0.1"}
        assert "already running" in home.run("airflow", status=2).stderr
        release.set()

        # One source fails: it alone is retried, the digest goes out, the run is red, and the operator hears why.
        run = airflow.finished("vedette_daily")
        tasks = {task["task_id"]: task for task in airflow.tasks(run)}
        assert run["state"] == "failed"
        assert {name for name, task in tasks.items() if task["state"] != "success"} == {"collect", "report"}
        assert (tasks["collect"]["try_number"], tasks["collect"]["rendered_map_index"]) == (2, "sites (failed: blog)")
        assert site.paths().count("/press") == 1
        assert "**collect**: 2 sources, 4 new items" in run["note"] and "**digest**: " in run["note"]
        (digest,), (alert,) = mail_to(mailbox, "analyst"), mail_to(mailbox, "operator")
        assert story(0)["title"] in " ".join(digest.split())
        assert "blog" in alert and "404" in alert
        assert airflow.finished("vedette_nightly")["state"] == "success"
        assert model_status(home).trained

        # Mended and cleared, then run by hand: green, and no second digest.
        site.pages["/blog"] = mended
        airflow.post(f"dags/vedette_daily/dagRuns/{run['dag_run_id']}/clear", dry_run=False)
        airflow.post("dags/vedette_daily/dagRuns", logical_date=None)
        airflow.finished("vedette_daily", count=2)
        assert [run["state"] for run in airflow.runs("vedette_daily")] == ["success", "success"]
        assert len(mailbox.messages) == 2
        assert airflow.stop(signal.SIGINT) == []
        assert airflow.process.returncode == 0

        # Five days later, one run catches up.
        move_history_back(home, days=5)
        monkeypatch.setenv("VEDETTE_CLOCK_SHIFT", str(5 * 86_400))
        airflow = cleanup.enter_context(closing(Airflow(home, "--no-web"))).sign_in()
        assert airflow.finished("vedette_daily", count=3)["run_after"] == run["run_after"]
        assert len(airflow.runs("vedette_daily")) == 3
        assert story(4)["title"] in " ".join(mail_to(mailbox, "analyst")[1].split())
        assert airflow.stop(signal.SIGTERM) == []


def test_a_port_in_use_is_named(make_home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refusal = make_home().run("airflow", "--port", taken.getsockname()[1], status=2).stderr
    assert "Choose another --port" in refusal


def test_workers_need_postgresql(make_home):
    home = make_home(schedule={"broker": "redis://:hunter2@127.0.0.1:1"})
    refusal = home.run("airflow", status=2).stderr
    assert "Workers share PostgreSQL" in refusal and "hunter2" not in refusal
