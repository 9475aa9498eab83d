"""The recent items that a digest chooses from. Every query is bounded by when they were first seen."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, Row, and_, func, or_, select

from pipeline.store import labels
from pipeline.store.tables.collected import items
from pipeline.store.tables.core import labels as votes
from pipeline.store.tables.prepared import mentions, prepared
from pipeline.store.tables.ranked import scores

MAILED = ("daily", "catch_up")
UNRANKED_KINDS = ("job", "change")


def _seen(since: datetime, until: datetime) -> ColumnElement[bool]:
    # With both bounds, SQLite starts from the index on the time and not from the archive's mentions.
    return and_(items.c.first_seen.between(since, until), items.c.mailing.in_(MAILED))


def mentions_between(
    connection: Connection, since: datetime, until: datetime, only_predicted_before: datetime
) -> Iterable[Row]:
    """One row for each scored item and competitor."""
    query = (
        select(
            *items.c["id", "source", "publisher", "kind", "mailing", "first_seen", "published"],
            *prepared.c["story", "development"],
            *scores.c["score", "predicted"],
            *mentions.c["competitor", "prominence"],
        )
        .select_from(items.join(scores).join(prepared).join(mentions))
        .where(_seen(since, until), prepared.c.development.is_not(None))
        .where(or_(items.c.first_seen >= only_predicted_before, scores.c.predicted, items.c.kind.in_(UNRANKED_KINDS)))
    )
    return connection.execute(query)


def unranked(connection: Connection, since: datetime, until: datetime) -> tuple[int, datetime | None]:
    """How many items have no story or no score yet, and when the first of them was seen."""
    query = (
        select(func.count(), func.min(items.c.first_seen))
        .select_from(items.outerjoin(scores).outerjoin(prepared))
        .where(_seen(since, until), or_(scores.c.score.is_(None), prepared.c.development.is_(None)))
    )
    count, first = connection.execute(query).one()
    return count, first


def dismissed(connection: Connection, author: str, since: datetime) -> set[int]:
    """The developments that this reader has already seen on the web pages, and has no use for."""
    query = select(votes.c.item_id, prepared.c.development, votes.c.verdict).join_from(
        votes, prepared, prepared.c.item_id == votes.c.item_id
    )
    rows = connection.execute(query.where(votes.c.author == author, votes.c.at >= since).order_by(votes.c.id))
    unwanted = (labels.Verdict.NOT_RELEVANT, labels.Verdict.ALREADY_KNEW)
    return {row.development for row in {row.item_id: row for row in rows}.values() if row.verdict in unwanted}


def headlines(connection: Connection, item_ids: Sequence[int]) -> dict[int, Row]:
    return {
        row.id: row
        for row in connection.execute(select(*items.c["id", "title", "url"]).where(items.c.id.in_(item_ids)))
    }
