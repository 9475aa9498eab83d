"""What grouping into stories reads and writes."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, bindparam, select

from pipeline.store.database import batches, upsert
from pipeline.store.tables.collected import items
from pipeline.store.tables.prepared import prepared, sketches

NEVER_MERGED = ("job", "change")

_reports = (
    select(*prepared.c["item_id", "dated", "language", "story", "development"], items.c.aggregated)
    .add_columns(*sketches.c["terms", "headline", "frame", "stage"])
    .select_from(prepared.join(items).join(sketches))
    .where(items.c.kind.not_in(NEVER_MERGED), sketches.c.terms != b"")
)


def save_sketches(connection: Connection, by_item: Mapping[int, dict[str, Any]]) -> None:
    upsert(connection, sketches, [{"item_id": item_id} | sketch for item_id, sketch in by_item.items()])


def ungrouped(connection: Connection) -> list[Row]:
    """The id and date of each item without a story, oldest first."""
    query = select(prepared.c.item_id, prepared.c.dated).where(prepared.c.story.is_(None))
    return sorted(connection.execute(query), key=lambda row: (row.dated, row.item_id))


def reports(connection: Connection, item_ids: Sequence[int]) -> list[Row]:
    """Those of the items that may share a story, oldest first."""
    rows = (row for ids in batches(item_ids) for row in connection.execute(_reports.where(items.c.id.in_(ids))))
    return sorted(rows, key=lambda row: (row.dated, row.item_id))


def grouped_reports(connection: Connection, start: datetime, end: datetime, limit: int) -> list[Row]:
    """The newest of that time, oldest first."""
    query = _reports.where(prepared.c.dated.between(start, end), prepared.c.story.is_not(None))
    return list(connection.execute(query.order_by(prepared.c.dated.desc(), prepared.c.item_id.desc()).limit(limit)))[
        ::-1
    ]


def save(connection: Connection, places: Mapping[int, tuple[int, int]]) -> None:
    """Each item's story and development."""
    rows = [{"id": item_id, "story": story, "development": turn} for item_id, (story, turn) in places.items()]
    connection.execute(prepared.update().where(prepared.c.item_id == bindparam("id")), rows)
