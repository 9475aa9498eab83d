"""What grouping into stories reads and writes."""

from collections.abc import Sequence

from sqlalchemy import Connection, Row, bindparam, select

from pipeline.store.tables.prepared import prepared


def ungrouped(connection: Connection) -> Sequence[Row]:
    """The id and date of each item without a story, oldest first."""
    query = select(prepared.c.item_id, prepared.c.dated).where(prepared.c.story.is_(None))
    return sorted(connection.execute(query), key=lambda row: (row.dated, row.item_id))


def save(connection: Connection, places: Sequence[tuple[int, int, int]]) -> None:
    """Each item's id, story and development."""
    statement = prepared.update().where(prepared.c.item_id == bindparam("id"))
    connection.execute(statement, [{"id": key, "story": story, "development": turn} for key, story, turn in places])
