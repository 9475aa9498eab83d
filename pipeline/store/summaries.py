"""The articles that summaries learn from, and what they have learned."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Row, select

from pipeline.store import state
from pipeline.store.tables.collected import items
from pipeline.store.tables.core import state as named
from pipeline.store.tables.prepared import prepared

TRIALS, LEARNED_FROM = "summary trials", "summaries learned from"
WEIGHTS = "summary weights "  # followed by the language


def newest_articles(connection: Connection, count: int) -> Sequence[Row]:
    """Newest first."""
    query = select(items.c.id, items.c.title, *prepared.c["language", "story", "development"])
    wanted = items.c.kind == "article", items.c.title != "", prepared.c.language != "", prepared.c.story.is_not(None)
    newest = query.select_from(items.join(prepared)).where(*wanted).order_by(items.c.id.desc())
    return connection.execute(newest.limit(count)).all()


def weights(connection: Connection, languages: Iterable[str]) -> dict[str, dict[str, Any]]:
    query = select(named).where(named.c.name.in_([WEIGHTS + language for language in languages]))
    return {row.name.removeprefix(WEIGHTS): row.value for row in connection.execute(query)}


def replace_weights(connection: Connection, by_language: Mapping[str, dict[str, Any]]) -> None:
    connection.execute(named.delete().where(named.c.name.startswith(WEIGHTS)))
    for language, values in by_language.items():
        state.put(connection, WEIGHTS + language, values)
