"""`import`: items and labels from a user's file, all or nothing."""

import pickle
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from zoneinfo import ZoneInfo

from pipeline.errors import UsageError
from pipeline.exchange import cells
from pipeline.exchange.tables import Record, read_records
from pipeline.home import Home
from pipeline.links import link_hash
from pipeline.runs import Run, recording
from pipeline.store import collected, exchange, labels
from pipeline.store.labels import IMPORT_AUTHOR, Verdict

MOST_ROWS = 500_000
FAULTS_SHOWN = 10
BATCH = 1000

T = TypeVar("T")


class Row(NamedTuple):
    url: str
    link_hash: int
    title: str
    text: str
    stated_language: str | None
    published: datetime | None
    relevant: bool | None


def import_file(home: Home, path: Path, day_first: bool | None = None) -> Run:
    rows = read_rows(path, home.settings.timezone, day_first, home.settings.languages)
    with recording(home, "import") as run, home.db.write() as connection:
        collected.lock_items(connection)
        counts = Counter(rows=0, new_items=0)
        verdicts: dict[int, Verdict] = {}
        for batch in _batches(rows):
            item_ids = exchange.items_by_link(connection, list({row.link_hash for row in batch}))
            new: dict[int, Row] = {}
            for row in batch:
                if row.link_hash not in item_ids:
                    new.setdefault(row.link_hash, row)
            added = exchange.add_imported(connection, [row._asdict() for row in new.values()])
            item_ids |= {link: [item_id] for link, item_id in zip(new, added, strict=True)}
            verdicts |= {
                item_id: Verdict.RELEVANT if row.relevant else Verdict.NOT_RELEVANT
                for row in batch
                if row.relevant is not None
                for item_id in item_ids[row.link_hash]
            }
            counts.update(rows=len(batch), new_items=len(new))
        for vote in labels.votes(connection, list(verdicts)):
            if vote.author == IMPORT_AUTHOR and verdicts[vote.item_id] == vote.verdict:
                del verdicts[vote.item_id]
        for changed in _batches(iter(verdicts.items())):
            labels.add(connection, IMPORT_AUTHOR, changed)
        run.counts.update(counts, new_labels=len(verdicts))
    return run


def read_rows(path: Path, zone: ZoneInfo, day_first: bool | None, languages: Sequence[str] = ()) -> Iterator[Row]:
    """The whole file has been read and checked when this returns, so the database's write stays short."""
    records = _packed(_within_limit(path, read_records(path, languages)))
    if day_first is None:
        day_first = cells.day_comes_first(record.cells.get("published") for record in _unpacked(records))
    return _unpacked(_packed(_checked(path, _unpacked(records), zone, day_first)))


def _batches(values: Iterator[T]) -> Iterator[list[T]]:
    return iter(lambda: list(islice(values, BATCH)), [])


def _packed(values: Iterator[Any]) -> list[bytes]:
    """As Python objects, a table takes several times the memory of its file."""
    return [pickle.dumps(batch) for batch in _batches(values)]


def _unpacked(packed: list[bytes]) -> Iterator[Any]:
    return chain.from_iterable(map(pickle.loads, packed))


def _within_limit(path: Path, records: Iterator[Record]) -> Iterator[Record]:
    yield from islice(records, MOST_ROWS)
    if next(records, None):
        raise UsageError(f"{path.name} has more than the limit of {MOST_ROWS:,} rows. Split it.")


def _checked(path: Path, records: Iterator[Record], zone: ZoneInfo, day_first: bool | None) -> Iterator[Row]:
    faults = []
    for record in records:
        try:
            yield _row(record, zone, day_first)
        except ValueError as error:
            faults.append(f"{record.place}: {error}.")
            if len(faults) == FAULTS_SHOWN:
                break
    if faults:
        raise UsageError("\n  ".join([f"Nothing was imported from {path.name}:", *faults]))


def _row(record: Record, zone: ZoneInfo, day_first: bool | None) -> Row:
    cell = record.cells.get
    url = cells.url(cell("url"))
    return Row(
        url=url,
        link_hash=link_hash(url),
        title=" ".join(cells.text(cell("title")).split()),
        text=cells.text(cell("text")),
        stated_language=cells.language(cell("language")),
        published=cells.moment(cell("published"), zone, day_first),
        relevant=cells.label(cell("relevant")),
    )
