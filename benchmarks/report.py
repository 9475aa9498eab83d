"""The report on a month of 20,000 items a day: `python -m benchmarks.report FOLDER`.

FOLDER is filled on the first run with two such months, of only what a report reads, which is far quicker to write than
a whole archive. Half of the items retell a recent story, and one story in ten is relevant.
"""

import argparse
import random
import resource
import time
from collections import defaultdict
from collections.abc import Callable
from datetime import timedelta
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import tomlkit
from sqlalchemy import Table

from benchmarks.archive import COMPETITORS, SOURCES, TOPICS, vocabulary
from pipeline import clock
from pipeline.home import Home
from pipeline.report.building import build_report
from pipeline.report.periods import choose_period
from pipeline.report.sheets import write_report
from pipeline.report.spikes import spikes
from pipeline.store.prepared import DIMENSIONS, save_vectors
from pipeline.store.tables.collected import attempts, items
from pipeline.store.tables.prepared import mentions, prepared
from pipeline.store.tables.ranked import scores

DAYS, A_DAY = 60, 20_000


def fill(home: Home) -> None:
    chance, rng, words = random.Random(0), np.random.default_rng(0), vocabulary("en")
    topics, start, recent = rng.normal(size=(TOPICS, DIMENSIONS)), clock.now() - timedelta(days=DAYS), [1]
    for day in range(DAYS):
        rows: dict[Table, list[dict[str, Any]]] = defaultdict(list)
        vectors = {}
        for number in range(day * A_DAY + 1, (day + 1) * A_DAY + 1):
            story = chance.choice(recent[-100:]) if chance.random() < 0.5 else number
            recent += [story] * (story == number)
            topic, at, relevant = story // 10 % TOPICS, start + timedelta(days=number / A_DAY), story % 10 == 0
            link = {"id": number, "url": f"https://news.example/articles/{number}", "link_hash": number}
            title = " ".join([words[topic], *chance.choices(words, k=9)])
            rows[items].append(link | {"title": title, "first_seen": at, "source": chance.choice(SOURCES)})
            grouping = {"story": story, "development": story, "dated": at, "language": chance.choice(["en", "de"])}
            rows[prepared].append({"item_id": number, "revision": 1} | grouping)
            rows[mentions].append({"item_id": number, "competitor": COMPETITORS[story % 19], "prominence": 1})
            rows[scores].append({"item_id": number, "model": 1, "score": 0.1 + 0.8 * relevant, "predicted": relevant})
            if relevant:
                vectors[number] = (topics[topic] + rng.normal(size=DIMENSIONS)) / (2 * DIMENSIONS) ** 0.5
        rows[attempts] = [{"source": name, "at": at, "ok": True, "new_items": 200} for name in SOURCES]
        with home.db.write() as connection:
            for table, values in rows.items():
                connection.execute(table.insert(), values)
            save_vectors(connection, vectors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    if not folder.exists():
        folder.mkdir(parents=True)
        settings = {"languages": ["en"], "interests": ["Anything"], "competitors": [{"name": n} for n in COMPETITORS]}
        (folder / "vedette.toml").write_text(tomlkit.dumps(settings))
        fill(Home(folder))
    home = Home(folder)

    def report(days: int, format: str) -> Callable[[], None]:
        return lambda: write_report(home, build_report(home, choose_period(home.today(), days=days)), BytesIO(), format)

    jobs = {
        "7 days, HTML": report(7, "html"),
        "30 days, HTML": report(30, "html"),
        "30 days, XLSX": report(30, "xlsx"),
        "The digest's flag": lambda: spikes(home, None, clock.now()),
    }
    print("| Job | CPU, s |\n|---|--:|")
    for name, job in jobs.items():
        print(f"| {name} | {min(_seconds(job) for _ in range(3)):.1f} |")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


def _seconds(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


if __name__ == "__main__":
    main()
