"""How fast `vedette serve` answers, for every page and API call: `python -m benchmarks.pages FOLDER`.

The archive is built in FOLDER once, and copied into PostgreSQL. Exits with 1 if a 95th percentile misses its goal.
"""

import argparse
import random
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import numpy as np
import tomlkit
from sqlalchemy import select, text

from benchmarks.archive import COMPETITORS, LANGUAGES, READER, SOURCES, build_archive, vocabulary
from pipeline.desk import access
from pipeline.digest import digest
from pipeline.home import Home
from pipeline.signing import sign
from pipeline.store import copying
from pipeline.store.tables.collected import items
from pipeline.store.tables.delivered import deliveries
from pipeline.store.tables.prepared import prepared
from tests.support.postgres import Postgres

GOAL_MS, MEANING_GOAL_MS = 200, 500
WARM_UP = 2

# Each {field} is drawn anew for every request.
PAGES = {
    "Today": "/",
    "Today, a competitor": "/?competitor={competitor}",
    "Today, 7 days, unvoted": "/?period=7d&vote=unvoted",
    "Today, 30 days, a language": "/?period=30d&language={language}",
    "Today, all time": "/?period=all",
    "Today, all time, a competitor": "/?period=all&competitor={competitor}",
    "Today, all time, a source": "/?period=all&source={source}",
    "Today, all time, voted relevant": "/?period=all&vote=relevant",
    "Today, a day in the past": "/?period=dates&since={day}&until={day}",
    "A story": "/stories/{story}",
    "A vote": "POST /stories/{story}/vote",
    "A digest": "/d/{digest}",
    "Teach": "/teach",
    "Search, a word": "/search?q={word}",
    "Search, the commonest words": "/search?q={common}",
    "Search, Japanese": "/search?q={japanese}",
    "Search by meaning": "/search?q={word}+{common}&by=meaning",
    "More like this (meaning)": "/search?like={story}",
    "Keywords": "/keywords",
    "Keywords, a preview": "/keywords?word={word}&rule=boost",
    "Why did I miss this?": "/missed?url={url}",
    "Sources": "/sources",
    "Preferences": "/preferences",
    "API: stories": "/api/stories",
    "API: a story": "/api/stories/{story}",
    "API: similar (meaning)": "/api/stories/{story}/similar",
    "API: search": "/api/search?q={word}",
    "API: search by meaning": "/api/search?q={word}&by=meaning",
    "API: vote": "PUT /api/stories/{story}/vote",
    "API: withdraw a vote": "DELETE /api/stories/{story}/vote",
    "API: labels": "/api/labels",
    "API: label a link": "POST /api/labels",
}


def drawing(home: Home) -> Callable[[], dict[str, object]]:
    chance, english, japanese = random.Random(0), vocabulary("en"), vocabulary("ja")
    with home.db.read() as connection:
        sample = connection.execute(
            select(items.c.url, prepared.c.development).join(prepared).where(items.c.id % 97 == 0)
        )
        urls, stories = zip(*sample, strict=True)
        delivery = connection.scalar(select(deliveries.c.id))
    return lambda: {
        "competitor": chance.choice(COMPETITORS),
        "language": chance.choice(list(LANGUAGES)),
        "source": chance.choice(SOURCES),
        "day": home.today() - timedelta(days=chance.randrange(100)),
        "story": chance.choice(stories),
        "url": chance.choice(urls),
        "word": chance.choice(english[:2000]),
        "common": "+".join(chance.sample(english[:10], 2)),
        "japanese": chance.choice(japanese[:2000]),
        "digest": sign(home, "digest", delivery),
    }


@contextmanager
def signed_in_client(home: Home) -> Iterator[httpx.Client]:
    command = [sys.executable, "-m", "vedette", "--home", str(home.path), "serve", "--port", "0"]
    token = access.create_token(home, f"benchmark {time.time()}", READER)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.findall(r"http://[\d.:]+\d", server.stderr.readline())[0]
            with httpx.Client(base_url=address, timeout=300, trust_env=False) as client:
                client.post(urlsplit(access.sign_in_link(home, READER)).path)
                (csrf,) = set(re.findall(r'name="csrf" value="(\w+)"', client.get("/missed").text))
                client.headers.update({"X-CSRF-Token": csrf, "Authorization": f"Bearer {token}", "HX-Request": "true"})
                yield client
        finally:
            server.terminate()


def measure(home: Home, pages: dict[str, str], repeats: int) -> dict[str, float]:
    """The 95th percentile of each, in milliseconds."""
    draw, found = drawing(home), {}
    with signed_in_client(home) as client:
        for name, request in pages.items():
            method, _, address = request.rpartition(" ")
            times = []
            for _ in range(WARM_UP + repeats):
                fields = draw()
                label = (
                    {"url": fields["url"], "relevant": False} if "labels" in address else {"verdict": "already_knew"}
                )
                body = {"json": label} if address.startswith("/api/") else {"data": {"choice": "already_knew"}}
                started = time.perf_counter()
                client.request(method or "GET", address.format(**fields), **body if method else {}).raise_for_status()
                times.append(1000 * (time.perf_counter() - started))
            found[name] = float(np.percentile(times[WARM_UP:], 95))
    return found


@contextmanager
def on_postgres(home: Home) -> Iterator[Home]:
    server, folder = Postgres(durable=True), home.path / "postgresql"
    try:
        folder.mkdir(exist_ok=True)
        settings = tomlkit.parse((home.path / "vedette.toml").read_text(encoding="utf-8"))
        settings["database"] = server.new_database()
        (folder / "vedette.toml").write_text(tomlkit.dumps(settings), encoding="utf-8")
        copy = Home(folder)
        copying.load(copy.db, home.db)
        with copy.db.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.execute(text("VACUUM ANALYZE"))  # as autovacuum would have by now
        yield copy
    finally:
        server.remove()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--items", type=int, default=200_000)
    parser.add_argument("--repeats", type=int, default=40)
    parser.add_argument("--only", default="", help="the pages whose name holds this")
    options = parser.parse_args()
    home = Home(options.folder) if options.folder.exists() else build_archive(options.folder, options.items)
    digest(home)
    pages = {name: request for name, request in PAGES.items() if options.only in name}
    sqlite = measure(home, pages, options.repeats)
    with on_postgres(home) as copy:
        postgres = measure(copy, pages, options.repeats)
    goals = {name: MEANING_GOAL_MS if "meaning" in name else GOAL_MS for name in pages}
    print("| Request | SQLite, ms | PostgreSQL, ms | Goal |\n|---|--:|--:|--:|")
    for name, goal in goals.items():
        print(f"| {name} | {sqlite[name]:.0f} | {postgres[name]:.0f} | {goal} |")
    sys.exit(any(max(sqlite[name], postgres[name]) > goal for name, goal in goals.items()))


if __name__ == "__main__":
    main()
