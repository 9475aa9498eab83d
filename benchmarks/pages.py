"""How fast `vedette serve` answers, for every page and API call."""

import random
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from urllib.parse import urlsplit

import httpx
import numpy as np
from sqlalchemy import select

from benchmarks.archive import COMPETITORS, LANGUAGES, READER, SOURCES, vocabulary
from pipeline.desk import access
from pipeline.home import Home
from pipeline.signing import sign
from pipeline.store.tables.collected import items
from pipeline.store.tables.delivered import deliveries
from pipeline.store.tables.prepared import prepared

WARM_UP, REPEATS = 2, 20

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
    "Leads": "/leads",
    "Leads, suggested": "/leads/suggested",
    "Report": "/report",
    "Model": "/model",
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


def measure(home: Home) -> dict[str, float]:
    """The 95th percentile of each, in milliseconds."""
    draw, found = drawing(home), {}
    with signed_in_client(home) as client:
        for name, request in PAGES.items():
            method, _, address = request.rpartition(" ")
            times = []
            for _ in range(WARM_UP + REPEATS):
                fields = draw()
                label = (
                    {"url": fields["url"], "relevant": False} if "labels" in address else {"verdict": "already_knew"}
                )
                body = {"json": label} if address.startswith("/api/") else {"data": {"choice": "already_knew"}}
                started = time.perf_counter()
                client.request(method or "GET", address.format(**fields), **body if method else {}).raise_for_status()
                times.append(1000 * (time.perf_counter() - started))
            found[name] = float(np.percentile(times[WARM_UP:], 95))
            print(f"{name} | {found[name]:.0f} ms", file=sys.stderr)
    return found
