"""What housekeeping removes."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection, exists, func, select

from pipeline.store.database import Database
from pipeline.store.tables.collected import items, pending_articles, texts
from pipeline.store.tables.core import labels, runs
from pipeline.store.tables.insights import leads, report_marks
from pipeline.store.tables.prepared import prepared, words


def expired(connection: Connection, before: datetime, among: Sequence[int] | None = None) -> Sequence[int]:
    """Items whose text has served its purpose: they have their competitors and story, and nobody has marked them."""
    query = (
        select(items.c.id)
        .join(texts)
        .join(prepared, (prepared.c.item_id == items.c.id) & (prepared.c.revision == items.c.revision))
        .where(items.c.first_seen < before, texts.c.text != "", prepared.c.story.is_not(None))
        .where(
            *(~exists().where(each.c.item_id == items.c.id) for each in (labels, leads, report_marks, pending_articles))
        )
    )
    return connection.scalars(query if among is None else query.where(items.c.id.in_(among))).all()


def drop_texts(connection: Connection, item_ids: Sequence[int]) -> None:
    """The items stay, which is how `collect` knows them again."""
    connection.execute(items.update().where(items.c.id.in_(item_ids)).values(text_from="dropped"))
    connection.execute(texts.update().where(texts.c.item_id.in_(item_ids)).values(text=""))
    connection.execute(words.update().where(words.c.item_id.in_(item_ids)).values(body=""))


def drop_runs(connection: Connection, before: datetime) -> int:
    newest = select(func.max(runs.c.id)).group_by(runs.c.stage)
    return connection.execute(runs.delete().where(runs.c.started < before, runs.c.id.not_in(newest))).rowcount


def shrink_journal(database: Database) -> None:
    """SQLite's write-ahead log otherwise keeps the size of the largest write."""
    if database.file:
        with database.engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA busy_timeout = 1000")  # a checkpoint that waits holds up writers
            connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
            connection.invalidate()
