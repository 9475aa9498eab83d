"""A day of news through every command."""

import gzip
import json
import random
from collections.abc import Iterator
from email.utils import format_datetime
from itertools import cycle
from pathlib import Path

from benchmarks.archive import COMPETITORS, READER, SOURCES, invent, vocabulary
from benchmarks.cost import Cost, command_cost
from pipeline import clock
from pipeline.store import labels, scores
from pipeline.store.labels import Verdict
from pipeline.store.tables.delivered import delivered, deliveries
from tests.support.homes import ScratchHome
from tests.support.servers import Site, rss

DAILY = ("collect", "prepare", "score", "digest")
VOTES = 40
OTHERS = {
    "--help": "--help",
    "status": "status",
    "check": "check",
    "schedule": "schedule --json --groups",
    "sources list": "sources list",
    "login": "login",
    "digest --dry-run": "digest --dry-run",
    "search": f"search {vocabulary('en')[100]}",
    "search --meaning": "search --meaning a price cut",
    "leads suggest": "leads suggest",
    "report, 30 days": "report --format html",
    "report, XLSX": "report --format xlsx",
    "model list": "model list",
    "model report": "model report",
    "evaluate": "evaluate",
    "housekeeping": "housekeeping",
    "export, JSON Lines": "export --format jsonl",
}

Article = tuple[str, str]  # title, text


def articles(folder: Path | None) -> Iterator[Article]:
    """Without end. With no folder of *.jsonl.gz files, they are made of invented words."""
    if not folder:
        invented = invent(22_000, random.Random(1))
        return cycle((item.title.text, " ".join(sentence.text for sentence in item.body)) for item in invented)
    lines = (
        line for file in sorted(folder.glob("*.jsonl.gz")) for line in gzip.decompress(file.read_bytes()).splitlines()
    )
    rows = [(row["title"], row["text"]) for row in map(json.loads, lines)]
    random.Random(0).shuffle(rows)
    return cycle(rows)


def publish(site: Site, count: int, supply: Iterator[Article]) -> list[dict]:
    """Fills the feeds with new entries, each about a competitor, and returns their [[sources]]."""
    now, competitors = clock.now(), cycle(COMPETITORS)

    def entry(link: str) -> dict[str, str]:
        title, text = next(supply)
        title = f"{next(competitors)}: {title or text[:80]}"
        return {"title": title, "link": link, "description": text, "pubDate": format_datetime(now)}

    def feed(name: str) -> str:
        return rss(*(entry(f"{site.url}/{name}/{count}-{number}") for number in range(count // len(SOURCES))))

    return [site.feed(name, feed(name)) for name in SOURCES]


def daily_run(home: ScratchHome, site: Site, count: int, supply: Iterator[Article]) -> dict[str, Cost]:
    home.configure(sources=publish(site, count, supply))
    with home.db.write() as connection:  # or the day's second run would have no digest to send
        connection.execute(delivered.delete())
        connection.execute(deliveries.delete())
    costs = {stage: command_cost(home, stage) for stage in DAILY}
    seconds, cpu_seconds, megabytes = zip(*costs.values(), strict=True)
    return costs | {"the four together": Cost(sum(seconds), sum(cpu_seconds), max(megabytes))}


def other_commands(home: ScratchHome, count: int, supply: Iterator[Article]) -> dict[str, Cost]:
    with home.db.write() as connection:
        verdicts = cycle([Verdict.RELEVANT, Verdict.NOT_RELEVANT, Verdict.NOT_RELEVANT])
        labels.add(connection, READER, zip(scores.newest_ids(connection, VOTES), verdicts, strict=False))
    costs = {"train": command_cost(home, "train"), "score, everything": command_cost(home, "score")}
    home.configure(sources=home.values["sources"][:20])
    costs["run, 20 unchanged feeds"] = command_cost(home, "run")
    costs |= {name: command_cost(home, *words.split()) for name, words in OTHERS.items()}
    backup, rows = home.path / "backup", home.path / "rows.jsonl"
    costs["backup"] = command_cost(home, "backup", backup)
    lines = (
        json.dumps({"url": f"https://old.example/{number}", "title": title, "text": text})
        for number, (title, text) in zip(range(count), supply, strict=False)
    )
    rows.write_text("\n".join(lines))
    costs["import, a day's items"] = command_cost(home, "import", rows)
    costs["restore"] = command_cost(home, "restore", "--replace", backup)
    backup.unlink()
    return costs
