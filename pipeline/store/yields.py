"""What each source brings, and what readers think of it."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection, Row, func, select

from pipeline.store import labels
from pipeline.store.labels import Verdict
from pipeline.store.tables.collected import attempts, items
from pipeline.store.tables.prepared import prepared


def attempts_since(connection: Connection, since: datetime) -> Sequence[Row]:
    return connection.execute(select(*attempts.c["source", "at", "new_items"]).where(attempts.c.at >= since)).all()


def voted_stories(connection: Connection) -> dict[str, tuple[int, int]]:
    """For each source, how many of its developments the majority found relevant, and how many have votes.

    A vote lands on the item that was shown, but counts for every source that carried the development.
    """
    votes = labels.standing().subquery()
    lead = func.sum(2 * (votes.c.verdict == Verdict.RELEVANT).cast(prepared.c.item_id.type) - 1)
    judged = (
        select(prepared.c.development, lead.label("lead"))
        .join(votes, votes.c.item_id == prepared.c.item_id)
        .where(votes.c.verdict.in_([Verdict.RELEVANT, Verdict.NOT_RELEVANT]))
        .group_by(prepared.c.development)
        .subquery()
    )
    development = judged.c.development.distinct()
    query = (
        select(items.c.source, func.count(development).filter(judged.c.lead > 0), func.count(development))
        .select_from(judged.join(prepared, prepared.c.development == judged.c.development).join(items))
        .group_by(items.c.source)
    )
    return {source: (relevant, voted) for source, relevant, voted in connection.execute(query)}
