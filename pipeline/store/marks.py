"""What analysts note on stories: leads, and a story's place in the report."""

from collections.abc import Sequence

from sqlalchemy import Connection, Row, Table, select

from pipeline import clock
from pipeline.store.database import upsert
from pipeline.store.tables.insights import leads, report_marks
from pipeline.store.tables.prepared import prepared

__all__ = ["by_development", "leads", "remove", "report_marks", "save"]


def by_development(connection: Connection, table: Table, development: int | None = None) -> dict[int, Row]:
    """All marks, or one development's; the oldest first."""
    # As a join, this would have SQLite walk the archive.
    its = select(prepared.c.development).where(prepared.c.item_id == table.c.item_id).scalar_subquery()
    query = select(table, its.label("development")).where(its == development if development else its.is_not(None))
    return {row.development: row for row in connection.execute(query.order_by(table.c.at))}


def save(connection: Connection, table: Table, item_id: int, author: str, **values: str) -> None:
    upsert(connection, table, [{"item_id": item_id, "author": author, "at": clock.now(), **values}])


def remove(connection: Connection, table: Table, item_ids: Sequence[int]) -> None:
    connection.execute(table.delete().where(table.c.item_id.in_(item_ids)))
