"""Which competitors an item is about, and readers' corrections of that."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from sqlalchemy import Connection, Row, select

from pipeline.store.database import batches, upsert
from pipeline.store.tables.collected import items, texts
from pipeline.store.tables.prepared import mentions, prepared, wrong_matches


def replace(connection: Connection, by_item: Mapping[int, Mapping[str, float]]) -> None:
    """Stores each item's competitors with their prominence, but for those that a reader called wrong."""
    rows = {(item_id, name): value for item_id, found in by_item.items() for name, value in found.items()}
    wrong = corrections(connection, list(by_item))
    refreshed = [row._asdict() | {"prominence": rows.get((row.item_id, row.competitor))} for row in wrong]
    upsert(connection, wrong_matches, refreshed)
    for row in wrong:
        rows.pop((row.item_id, row.competitor), None)
    connection.execute(mentions.delete().where(mentions.c.item_id.in_(list(by_item))))
    _add(connection, rows)


def load(connection: Connection, item_ids: Sequence[int]) -> dict[int, dict[str, float]]:
    found: dict[int, dict[str, float]] = defaultdict(dict)
    for batch in batches(item_ids):
        for item_id, name, prominence in connection.execute(select(mentions).where(mentions.c.item_id.in_(batch))):
            found[item_id][name] = prominence
    return found


def corrections(connection: Connection, item_ids: Sequence[int]) -> list[Row]:
    """Who called which match wrong: rows of item_id, competitor, author and prominence."""
    queries = (select(wrong_matches).where(wrong_matches.c.item_id.in_(batch)) for batch in batches(item_ids))
    return [row for query in queries for row in connection.execute(query)]


def call_wrong(connection: Connection, item_ids: Sequence[int], competitor: str, author: str) -> None:
    matched = {row.item_id: row.prominence for row in corrections(connection, item_ids) if row.competitor == competitor}
    matched |= {key: found[competitor] for key, found in load(connection, item_ids).items() if competitor in found}
    rows = [
        {"item_id": item_id, "competitor": competitor, "author": author, "prominence": matched.get(item_id)}
        for item_id in sorted(set(item_ids))
    ]
    upsert(connection, wrong_matches, rows)
    connection.execute(mentions.delete().where(mentions.c.item_id.in_(item_ids), mentions.c.competitor == competitor))


def take_back(connection: Connection, item_ids: Sequence[int], competitor: str, author: str) -> None:
    """The match returns when the last reader who called it wrong takes that back."""
    mine = (
        wrong_matches.c.item_id.in_(item_ids),
        wrong_matches.c.competitor == competitor,
        wrong_matches.c.author == author,
    )
    withdrawn = connection.execute(wrong_matches.delete().where(*mine).returning(wrong_matches)).all()
    still_wrong = {row.item_id for row in corrections(connection, item_ids) if row.competitor == competitor}
    restored = (row for row in withdrawn if row.prominence is not None and row.item_id not in still_wrong)
    _add(connection, {(row.item_id, competitor): row.prominence for row in restored})


def load_item(connection: Connection, item_id: int) -> Row | None:
    query = select(*items.c["title", "source", "competitor"], texts.c.text, prepared.c.language)
    joined = items.outerjoin(texts).outerjoin(prepared)
    return connection.execute(query.select_from(joined).where(items.c.id == item_id)).first()


def _add(connection: Connection, found: Mapping[tuple[int, str], float]) -> None:
    rows = [{"item_id": key, "competitor": name, "prominence": value} for (key, name), value in found.items()]
    upsert(connection, mentions, rows)
