"""Real Redis, PostgreSQL and two workers, one of which dies in the middle of a task."""

import shutil
import socket
import subprocess
import threading
from contextlib import ExitStack, closing, suppress

import psutil
import pytest

from pipeline.collect.groups import source_groups
from tests.support.homes import require
from tests.support.operations import PATIENCE, Airflow, eventually, family, kill_family, publish, zone_at_noon
from tests.support.servers import Site, free_port

pytestmark = [pytest.mark.celery, pytest.mark.timeout(2 * PATIENCE)]

FEEDS, STORIES_A_FEED = 100, 8  # from 100 feeds on, there is more than one group


@pytest.fixture
def broker(tmp_path):
    port = free_port()
    command = [require(shutil.which("redis-server"), "Redis"), "--bind", "127.0.0.1", "--port", str(port)]
    server = subprocess.Popen([*command, "--requirepass", "secret"], cwd=tmp_path, stdout=subprocess.DEVNULL)

    def answers():
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    eventually(answers)
    yield f"redis://:secret@127.0.0.1:{port}/0"
    kill_family(server)


def runs_command(worker, word):
    for member in family(worker):
        with suppress(psutil.NoSuchProcess):
            if word in member.cmdline():
                return True
    return False


def test_a_worker_dies_and_nothing_is_lost_or_doubled(make_home, postgres, broker, mailbox, monkeypatch):
    monkeypatch.setenv("AIRFLOW__CELERY__WORKER_CONCURRENCY", "1")
    monkeypatch.setenv("AIRFLOW__SCHEDULER__TASK_INSTANCE_HEARTBEAT_TIMEOUT", "60")
    with ExitStack() as cleanup:
        sites = [cleanup.enter_context(closing(Site(f"127.0.0.{number}"))) for number in range(1, 7)]
        numbers = [range(feed * STORIES_A_FEED, (feed + 1) * STORIES_A_FEED) for feed in range(FEEDS)]
        settings = {
            "database": postgres.new_database(),
            "timezone": zone_at_noon(),
            "network": {"allow_private": [f"127.0.0.{number}" for number in range(1, 7)], "delay_seconds": 0},
            "sources": [publish(sites[feed % 6], f"feed{feed}", numbers[feed]) for feed in range(FEEDS)],
            "email": mailbox.settings,
            "recipients": [{"email": "analyst@example.com"}],
            "schedule": {
                "broker": broker,
                "airflow_database": postgres.new_database(),
                "workers": 2,
                "retry_minutes": 0,
            },
        }
        # A folder each: they share the settings and the databases, and nothing else.
        home, *worker_homes = (make_home(**settings) for _ in range(3))
        groups = list(source_groups(home.settings).values())
        assert len(groups) == 2

        # One article of each group hangs, so both workers are seen collecting at once.
        release, held = threading.Event(), []
        cleanup.callback(release.set)
        for names in groups:
            feed = int(names[0].removeprefix("feed"))
            site, path = sites[feed % 6], f"/feed{feed}/{numbers[feed][0]}"
            site.pages[path] = lambda _, page=site.pages[path]: release.wait(PATIENCE) and page
            held.append((site, path))

        airflow = cleanup.enter_context(closing(Airflow(home, "--no-web")))
        eventually((home.path / "airflow" / "logs" / "scheduler.log").exists)
        workers = [each.start("worker", airflow.url) for each in worker_homes]
        for worker in workers:
            cleanup.callback(kill_family, worker)
        airflow.sign_in()
        eventually(lambda: all(path in site.paths() for site, path in held))
        eventually(lambda: all(runs_command(worker, "collect") for worker in workers))
        victim = f"--source={groups[0][0]}"
        kill_family(next(worker for worker in workers if runs_command(worker, victim)))
        release.set()

        run = airflow.finished("vedette_daily")
        tasks = sorted((task["task_id"], task["try_number"]) for task in airflow.tasks(run))
        assert run["state"] == airflow.finished("vedette_nightly")["state"] == "success"
        assert [task for task in tasks if task[0] in ("collect", "prepare")] == [
            *[("collect", 1), ("collect", 2)],
            *[("prepare", 1), ("prepare", 1)],
        ]
        xcom = f"dags/vedette_daily/dagRuns/{run['dag_run_id']}/taskInstances/prepare/xcomEntries/counts"
        shares = [airflow.get(f"{xcom}?map_index={index}")["value"].get("prepared", 0) for index in range(2)]
        assert sum(shares) == FEEDS * STORIES_A_FEED, "an item was prepared twice, or not at all"
        items = home.exported()
        assert len(items) == len({item["url"] for item in items}) == FEEDS * STORIES_A_FEED
        assert all(item["text"] and item["story"] and item["score"] is not None for item in items)
        asked = [path for site in sites for path in site.paths()]
        assert {asked.count(f"/{name}") for name in groups[1]} == {1}
        assert [message["To"] for message in mailbox.messages] == ["analyst@example.com"]
