"""Items' words and vectors, and the finding of items that lack them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, Connection, Row, func, or_, select

from pipeline.store.database import batches, upsert
from pipeline.store.tables.collected import items, texts
from pipeline.store.tables.prepared import phrases, prepared, vectors, words
from pipeline.store.tables.ranked import scores

DIMENSIONS = 384


def _outdated(handling: int, encoder: str | None) -> ColumnElement[bool]:
    reasons = [prepared.c.revision.is_distinct_from(items.c.revision), prepared.c.handling.is_distinct_from(handling)]
    return or_(*reasons, prepared.c.encoder.is_distinct_from(encoder)) if encoder else or_(*reasons)


def outdated_ids(connection: Connection, handling: int, encoder: str | None) -> list[int]:
    query = select(items.c.id).select_from(items.outerjoin(prepared)).where(_outdated(handling, encoder))
    return sorted(connection.scalars(query))


def load_outdated(
    connection: Connection, item_ids: Sequence[int], handling: int, encoder: str | None, characters: int
) -> Sequence[Row]:
    """Those of the items that are still to do, each with the start of its text and what was done before."""
    query = select(
        *items.c["id", "title", "stated_language", "published", "first_seen", "competitor", "revision"],
        func.substr(func.coalesce(texts.c.text, ""), 1, characters).label("text"),
        prepared.c.revision.label("prepared_revision"),
        (items.c.text_from == "dropped").label("blanked"),  # by retention
        *prepared.c["language", "reading", "encoder"],
    ).select_from(items.outerjoin(texts).outerjoin(prepared))
    return connection.execute(query.where(items.c.id.in_(item_ids), _outdated(handling, encoder))).all()


def save_prepared(connection: Connection, rows: Sequence[dict[str, Any]]) -> None:
    upsert(connection, prepared, rows)


def forget_scores(connection: Connection, item_ids: Sequence[int]) -> None:
    for batch in batches(item_ids):
        connection.execute(scores.delete().where(scores.c.item_id.in_(batch)))


def save_words(connection: Connection, terms: Mapping[int, tuple[list[str], list[str]]]) -> None:
    rows = [{"item_id": key, "title": " ".join(title), "body": " ".join(body)} for key, (title, body) in terms.items()]
    upsert(connection, words, rows)


def load_words(connection: Connection, item_ids: Sequence[int]) -> list[tuple[list[str], list[str]]]:
    """The terms of each item's title and body, in the order given."""
    found = {
        item_id: (title.split(), body.split())
        for batch in batches(item_ids)
        for item_id, title, body in connection.execute(select(words).where(words.c.item_id.in_(batch)))
    }
    return [found.get(item_id, ([], [])) for item_id in item_ids]


def save_vectors(connection: Connection, by_item: Mapping[int, np.ndarray]) -> None:
    rows = [{"item_id": item_id, "vector": vector.astype("<f2").tobytes()} for item_id, vector in by_item.items()]
    upsert(connection, vectors, rows)


def delete_vectors(connection: Connection, item_ids: Sequence[int]) -> None:
    connection.execute(vectors.delete().where(vectors.c.item_id.in_(item_ids)))


def load_vectors(connection: Connection, item_ids: Sequence[int]) -> np.ndarray:
    """One row an item, in the order given. An item without a vector gets zeros."""
    found: dict[int, bytes] = {}
    for batch in batches(item_ids):
        found.update(connection.execute(select(vectors).where(vectors.c.item_id.in_(batch))).all())
    zeros = bytes(2 * DIMENSIONS)
    return unpack_vectors([found.get(item_id, zeros) for item_id in item_ids])


def unpack_vectors(packed: Sequence[bytes]) -> np.ndarray:
    return np.frombuffer(b"".join(packed), "<f2").reshape(-1, DIMENSIONS).astype(np.float32)


def save_phrases(connection: Connection, by_key: Mapping[str, np.ndarray]) -> None:
    rows = [{"key": key, "vector": by_key[key].astype("<f4").tobytes()} for key in sorted(by_key)]
    upsert(connection, phrases, rows)


def load_phrases(connection: Connection, keys: Sequence[str]) -> dict[str, np.ndarray]:
    rows = connection.execute(select(phrases).where(phrases.c.key.in_(keys)))
    return {key: np.frombuffer(vector, "<f4") for key, vector in rows}


def language_of(connection: Connection, item_id: int) -> str | None:
    return connection.scalar(select(prepared.c.language).where(prepared.c.item_id == item_id))
