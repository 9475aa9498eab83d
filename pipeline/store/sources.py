"""Each source's state, and the record of its attempts."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, distinct, func, insert, select

from pipeline.store.database import upsert
from pipeline.store.tables.collected import attempts, sources


def states(connection: Connection) -> dict[str, Row]:
    """Without what the sources remember, which can be large."""
    columns = (column for column in sources.c if column.name not in ("memory", "validators"))
    return {row.name: row for row in connection.execute(select(*columns))}


def remembered(connection: Connection, name: str) -> Row:
    return connection.execute(select(sources.c.memory, sources.c.validators).where(sources.c.name == name)).one()


def record_attempt(connection: Connection, row: dict[str, Any], new_items: int) -> None:
    upsert(connection, sources, [row])
    attempt = {"source": row["name"], "at": row["last_tried"], "ok": row["state"] == "ok", "new_items": new_items}
    connection.execute(insert(attempts), attempt)


def activity(connection: Connection, since: datetime) -> Sequence[Row]:
    """For each source: on how many days it brought something, and the first and last such time."""
    return connection.execute(
        select(
            attempts.c.source,
            func.count(distinct(func.date(attempts.c.at))).label("days"),
            func.min(attempts.c.at).label("first"),
            func.max(attempts.c.at).label("last"),
        )
        .where(attempts.c.at >= since, attempts.c.new_items > 0)
        .group_by(attempts.c.source)
    ).all()
