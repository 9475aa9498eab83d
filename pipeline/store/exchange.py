"""Items on their way in from a file, and out to one."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, FromClause, Row, func, select

from pipeline import clock
from pipeline.store.database import batches
from pipeline.store.tables.collected import items, texts
from pipeline.store.tables.prepared import mentions, prepared
from pipeline.store.tables.ranked import scores


def items_by_link(connection: Connection, link_hashes: Sequence[int]) -> dict[int, list[int]]:
    found = defaultdict(list)
    for batch in batches(link_hashes):
        for row in connection.execute(select(items.c.id, items.c.link_hash).where(items.c.link_hash.in_(batch))):
            found[row.link_hash].append(row.id)
    return dict(found)


def add_imported(connection: Connection, rows: Sequence[dict[str, Any]]) -> list[int]:
    if not rows:
        return []
    same_for_all = {"first_seen": clock.now(), "source": "import", "mailing": "imported"}
    values = [{name: value for name, value in row.items() if name in items.c} | same_for_all for row in rows]
    inserted = connection.execute(items.insert().returning(items.c.link_hash, items.c.id), values)
    ids = {row.link_hash: row.id for row in inserted}
    connection.execute(texts.insert(), [{"item_id": ids[row["link_hash"]], "text": row["text"]} for row in rows])
    return [ids[row["link_hash"]] for row in rows]


def items_after(connection: Connection, item_id: int, limit: int) -> Sequence[Row]:
    query = select(
        *items.c["id", "url", "title", "published", "source"],
        texts.c.text,
        func.coalesce(prepared.c.language, items.c.stated_language).label("language"),
        prepared.c.story,
        *scores.c["score", "predicted"],
    )
    joined: FromClause = items
    for table in (texts, prepared, scores):
        joined = joined.outerjoin(table, table.c.item_id == items.c.id)
    return connection.execute(
        query.select_from(joined).where(items.c.id > item_id).order_by(items.c.id).limit(limit)
    ).all()


def competitors_of(connection: Connection, item_ids: Sequence[int]) -> dict[int, list[str]]:
    names = defaultdict(list)
    query = select(mentions).where(mentions.c.item_id.in_(item_ids))
    for row in connection.execute(query.order_by(mentions.c.prominence.desc(), mentions.c.competitor)):
        names[row.item_id].append(row.competitor)
    return names
