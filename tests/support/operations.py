"""A little news to work on, and `vedette airflow` driven through Airflow's own API."""

import json
import random
import signal
import subprocess
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from zoneinfo import ZoneInfo

import httpx
import psutil

from tests.support.servers import free_port, rss

PATIENCE = 900  # seconds; Airflow is slow on a busy machine
DEALS = ["buys", "acquires", "takes over"]
TRIFLES = ["sponsors", "congratulates", "visits"]


def story(number):
    """Even numbers are relevant. Made-up words keep the stories apart."""
    chance = random.Random(number)
    words = ["".join(chance.choice("bdgklmprst") + chance.choice("aeiou") for _ in range(4)) for _ in range(30)]
    verb = chance.choice(TRIFLES if number % 2 else DEALS)
    title = f"Norvane {verb} {words[0].title()} {words[1].title()} in {words[2].title()}"
    lines = (f"It is the {a} of a {b} with {c}." for a, b, c in zip(*[iter(words)] * 3, strict=True))
    return {"title": title, "text": f"{title}. {' '.join(lines)}"}


def labelled(count):
    return [story(number) | {"language": "en", "relevant": number % 2 == 0} for number in range(1000, 1000 + count)]


def publish(site, name, numbers):
    """Serves a feed and its articles, and returns its [[sources]] entry."""
    entries, published = [], format_datetime(datetime.now(UTC) - timedelta(hours=1))
    for number in numbers:
        title, text = story(number).values()
        site.pages[f"/{name}/{number}"] = (
            200,
            {"Content-Type": "text/html"},
            f"<html lang=en><title>{title}</title><body><article><p>{text}</p></article></body></html>",
        )
        entries.append({"title": title, "link": f"{site.url}/{name}/{number}", "pubDate": published})
    return site.feed(name, rss(*entries), full_text=True)


def zone_at_noon():
    """So that neither midnight nor a scheduled time falls within a test."""
    return ZoneInfo(f"Etc/GMT{datetime.now(UTC).hour - 12:+d}").key


def eventually(condition):
    """Asks seldom, since each question costs Airflow processor time."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still not true after {PATIENCE} s"
        time.sleep(1)
    return result


def family(process):
    with suppress(psutil.NoSuchProcess):
        return [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
    return []


def alive(processes):
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            found += [process] * (process.is_running() and process.status() != psutil.STATUS_ZOMBIE)
    return found


def kill_family(process):
    """As when its machine loses power: nobody gets to react."""
    members = family(process)
    for number in (signal.SIGSTOP, signal.SIGKILL):
        for member in members:
            with suppress(psutil.NoSuchProcess):
                member.send_signal(number)
    process.wait()


class Airflow:
    def __init__(self, home, *words):
        port, self.web_port = free_port(), free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.process = home.start(
            "airflow", "--port", port, "--web-port", self.web_port, *words, stdout=subprocess.PIPE
        )
        self.home, self.client = home, httpx.Client(base_url=self.url, trust_env=False, timeout=120)

    def sign_in(self):
        """Waits for the command to say that all is ready."""
        self.greeting = self.process.stdout.readline()
        assert self.url in self.greeting
        self.password = json.loads((self.home.path / "airflow" / "passwords.json").read_text())["admin"]
        reply = self.client.post("/auth/token", json={"username": "admin", "password": self.password})
        self.client.headers["Authorization"] = f"Bearer {reply.raise_for_status().json()['access_token']}"
        self.client.headers["Connection"] = "close"
        return self

    def get(self, path):
        return self.client.get(f"/api/v2/{path}").raise_for_status().json()

    def post(self, path, **values):
        return self.client.post(f"/api/v2/{path}", json=values).raise_for_status().json()

    def runs(self, dag):
        return self.get(f"dags/{dag}/dagRuns?order_by=id")["dag_runs"]

    def finished(self, dag, count=1):
        """The newest run, once there are so many and all have ended."""

        def ended():
            runs = self.runs(dag)
            return len(runs) >= count and all(run["state"] in ("success", "failed") for run in runs) and runs[-1]

        return eventually(ended)

    def tasks(self, run):
        return self.get(f"dags/{run['dag_id']}/dagRuns/{run['dag_run_id']}/taskInstances")["task_instances"]

    def stop(self, number=signal.SIGTERM):
        """Returns the processes that outlived it."""
        members = family(self.process)
        self.process.send_signal(number)
        self.process.communicate(timeout=PATIENCE)
        return alive(members)

    def close(self):
        kill_family(self.process)
        self.client.close()
