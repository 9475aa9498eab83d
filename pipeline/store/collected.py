"""Writing collected items, their texts, and the queue of articles to fetch."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, delete, func, insert, select, update

from pipeline.store.database import batches, upsert
from pipeline.store.tables.collected import items, pending_articles, texts

ITEMS_LOCK = 1  # named locks have random 56-bit numbers


def lock_items(connection: Connection) -> None:
    """Until the transaction ends, nobody else can look for a link and add it. SQLite has one writer anyway."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(ITEMS_LOCK)))


def with_links(connection: Connection, link_hashes: Sequence[int]) -> list[Row]:
    queries = (select(items).where(items.c.link_hash.in_(part)).order_by(items.c.id) for part in batches(link_hashes))
    return [row for query in queries for row in connection.execute(query)]


def add(connection: Connection, rows: Sequence[dict[str, Any]], bodies: Sequence[str]) -> Sequence[int]:
    if not rows:
        return []
    ids = connection.scalars(insert(items).returning(items.c.id, sort_by_parameter_order=True), rows).all()
    connection.execute(insert(texts), [{"item_id": id_, "text": text} for id_, text in zip(ids, bodies, strict=True)])
    return ids


def text_of(connection: Connection, item_id: int) -> str:
    return connection.scalar(select(texts.c.text).where(texts.c.item_id == item_id)) or ""


def change(connection: Connection, item_id: int, changes: dict[str, Any]) -> bool:
    """`changes` are columns of `items`, and `text`. Returns whether the item has to be prepared again."""
    revised = bool(changes.keys() & {"title", "text", "competitor"})
    columns = {name: value for name, value in changes.items() if name != "text"}
    if "text" in changes:
        connection.execute(update(texts).where(texts.c.item_id == item_id), {"text": changes["text"]})
    if changes:
        revise = update(items).where(items.c.id == item_id).values(revision=items.c.revision + int(revised))
        connection.execute(revise, columns)
    return revised


def queue_articles(connection: Connection, rows: Sequence[dict[str, Any]]) -> None:
    upsert(connection, pending_articles, rows)


def queued_articles(connection: Connection) -> Sequence[Row]:
    query = select(pending_articles, *items.c["url", "title"]).join(items)
    return connection.execute(query.order_by(items.c.id)).all()


def awaiting_article(connection: Connection, item_ids: Sequence[int]) -> dict[int, Row]:
    wanted = select(items, texts.c.text, pending_articles.c.sketchy, pending_articles.c.failures)
    wanted = wanted.select_from(pending_articles.join(items).join(texts)).where(items.c.id.in_(item_ids))
    return {row.id: row for row in connection.execute(wanted)}


def settle_articles(connection: Connection, finished: Sequence[int], failed: Sequence[int]) -> None:
    queue = pending_articles
    connection.execute(delete(queue).where(queue.c.item_id.in_(finished)))
    connection.execute(update(queue).where(queue.c.item_id.in_(failed)).values(failures=queue.c.failures + 1))
