"""Votes, as the pages and the API take and report them."""

from collections.abc import Sequence

from sqlalchemy import Connection, Row, func, select

from pipeline.store.tables.collected import items
from pipeline.store.tables.core import labels
from pipeline.store.tables.prepared import prepared


def wait_for_own_votes(connection: Connection, author: str) -> None:
    """One author's transactions take turns, as all do on SQLite: a double tap must not read a stale vote."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(func.hashtext("vote"), func.hashtext(author))))


def history(connection: Connection, after: int, limit: int) -> Sequence[Row]:
    query = select(labels, items.c.url, items.c.title, prepared.c.development.label("story_id"))
    joined = query.select_from(labels.join(items).outerjoin(prepared))
    return connection.execute(joined.where(labels.c.id > after).order_by(labels.c.id).limit(limit)).all()
