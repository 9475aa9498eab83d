"""What the model reads of an item, and the scores that it gives."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, func, null, or_, select

from pipeline.store import labels
from pipeline.store.database import batches, upsert
from pipeline.store.tables.collected import items, texts
from pipeline.store.tables.prepared import mentions, prepared, vectors, words
from pipeline.store.tables.ranked import scores

CHARACTERS_RANKED = 4000  # of a body's terms: some 600 of them, from 1,200 words of English


def _among(column: ColumnElement[int], item_ids: Sequence[int]) -> ColumnElement[bool]:
    """A range where the ids are consecutive, as they mostly are: it is quicker to send and to read."""
    low, high = min(item_ids), max(item_ids)
    return column.between(low, high) if high - low + 1 == len(set(item_ids)) else column.in_(item_ids)


def load_inputs(connection: Connection, item_ids: Sequence[int], with_vectors: bool) -> list[Row]:
    """Those of the items that are prepared, in the order given."""
    prominence = select(func.max(mentions.c.prominence)).where(mentions.c.item_id == prepared.c.item_id)
    tables = prepared.join(items).join(words)
    query = select(
        prepared.c.item_id,
        words.c.title,
        func.substr(words.c.body, 1, CHARACTERS_RANKED),
        vectors.c.vector if with_vectors else null(),
        items.c.source,
        prominence.scalar_subquery(),
        *prepared.c["language", "reading"],
    ).select_from(tables.outerjoin(vectors) if with_vectors else tables)
    queries = (query.where(_among(prepared.c.item_id, batch)) for batch in batches(item_ids))
    found = {row[0]: row for query in queries for row in connection.execute(query).all()}
    return [found[item_id] for item_id in item_ids if item_id in found]


def readings(connection: Connection, item_ids: Sequence[int]) -> dict[int, int]:
    """What `prepare` last made of each item. It cannot change them until this transaction ends."""
    query = select(*prepared.c["item_id", "reading"]).where(_among(prepared.c.item_id, item_ids))
    return dict(connection.execute(query.order_by(prepared.c.item_id).with_for_update(read=True)).all())


def unscored_ids(connection: Connection) -> list[int]:
    """Newest first. Counting shows how many there are, so the search ends at the last one, not with the archive."""
    total, scored = (connection.scalar(select(func.count()).select_from(table)) or 0 for table in (prepared, scores))
    has_score = select(scores.c.item_id).where(scores.c.item_id == prepared.c.item_id).exists()
    query = select(prepared.c.item_id).where(~has_score).order_by(prepared.c.item_id.desc())
    return list(connection.scalars(query.limit(max(0, total - scored))))


def outdated_ids(connection: Connection, model: int, rules: int) -> list[int]:
    query = select(scores.c.item_id).where(or_(scores.c.model != model, scores.c.rules != rules))
    return list(connection.scalars(query.order_by(scores.c.item_id.desc())))


def save(connection: Connection, rows: Sequence[dict[str, Any]]) -> None:
    upsert(connection, scores, rows)


def newest_ids(connection: Connection, count: int) -> list[int]:
    return list(connection.scalars(select(prepared.c.item_id).order_by(prepared.c.item_id.desc()).limit(count)))


def holding(connection: Connection, phrases: Sequence[str], newest: int) -> list[int]:
    """Those of the newest items whose terms may hold one of the phrases."""
    last = connection.scalar(select(func.max(words.c.item_id))) or 0
    holds = (column.contains(phrase, autoescape=True) for phrase in phrases for column in words.c["title", "body"])
    return list(connection.scalars(select(words.c.item_id).where(words.c.item_id > last - newest, or_(*holds))))


def stories_of(connection: Connection, item_ids: Sequence[int]) -> dict[int, tuple[int, int]]:
    """The story and the development of each item that is prepared."""
    query = select(*prepared.c["item_id", "story", "development"])
    rows = (
        row
        for batch in batches(item_ids)
        for row in connection.execute(query.where(_among(query.selected_columns[0], batch)))
    )
    return {item_id: (story or item_id, development or item_id) for item_id, story, development in rows}


def written(connection: Connection, item_ids: Sequence[int], characters: int) -> dict[int, tuple[str, str]]:
    """Each item's title, and the start of its text."""
    query = select(items.c.id, items.c.title, func.substr(func.coalesce(texts.c.text, ""), 1, characters))
    queries = (query.outerjoin(texts).where(_among(items.c.id, batch)) for batch in batches(item_ids))
    return {item_id: (title, text) for query in queries for item_id, title, text in connection.execute(query)}


def unvoted_by_doubt(connection: Connection, newest: int) -> list[Row]:
    """The newest scored items about a competitor, or imported, whose development has no vote; most doubtful first."""
    last = connection.scalar(select(func.max(scores.c.item_id))) or 0
    recent = select(*prepared.c["item_id", "story", "development", "language"], scores.c.score)
    recent = recent.join(scores, scores.c.item_id == prepared.c.item_id).where(prepared.c.item_id > last - newest)
    named = select(1).where(mentions.c.item_id == items.c.id).exists()
    recent = recent.join(items, items.c.id == prepared.c.item_id).where(named | (items.c.mailing == "imported"))
    votes = labels.standing().subquery()
    voted = set(connection.scalars(select(prepared.c.development).join(votes, votes.c.item_id == prepared.c.item_id)))
    rows = connection.execute(recent.order_by(func.abs(scores.c.score - 0.5), prepared.c.item_id.desc())).all()
    return [row for row in rows if row.development not in voted]
