"""Votes, with their author, time and history, and the label that they add up to."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, Select, func, select

from pipeline import clock
from pipeline.store.database import batches
from pipeline.store.tables.core import labels

IMPORT_AUTHOR = "import"


class Verdict(StrEnum):
    RELEVANT = "relevant"
    NOT_RELEVANT = "not_relevant"
    ALREADY_KNEW = "already_knew"
    WRONG_COMPANY = "wrong_company"


class Vote(NamedTuple):
    id: int
    item_id: int
    author: str
    verdict: Verdict
    at: datetime


class Label(NamedTuple):
    relevant: bool
    at: datetime


def add(connection: Connection, author: str, verdicts: Iterable[tuple[int, Verdict | None]]) -> None:
    """Records an author's verdict on each item. None withdraws it."""
    at = clock.now()
    if rows := [{"item_id": item_id, "author": author, "verdict": verdict, "at": at} for item_id, verdict in verdicts]:
        connection.execute(labels.insert(), rows)


def standing(item_ids: Sequence[int] | None = None) -> Select:
    """The query for each author's vote that still stands."""
    newest = select(func.max(labels.c.id)).group_by(labels.c.item_id, labels.c.author)
    if item_ids is not None:
        newest = newest.where(labels.c.item_id.in_(item_ids))
    return select(labels).where(labels.c.id.in_(newest), labels.c.verdict.is_not(None))


def votes(connection: Connection, item_ids: Sequence[int] | None = None) -> list[Vote]:
    """The standing votes on these items, or on all, oldest first."""
    queries = [standing()] if item_ids is None else map(standing, batches(item_ids))
    rows = (row for query in queries for row in connection.execute(query))
    return sorted(Vote(row.id, row.item_id, row.author, Verdict(row.verdict), row.at) for row in rows)


def settle(votes: Iterable[Vote]) -> Label | None:
    """The majority decides, and the newest vote breaks a tie. The other verdicts say nothing about the topic."""
    topical = sorted(vote for vote in votes if vote.verdict in (Verdict.RELEVANT, Verdict.NOT_RELEVANT))
    if not topical:
        return None
    signs = [1 if vote.verdict == Verdict.RELEVANT else -1 for vote in topical]
    return Label((sum(signs) or signs[-1]) > 0, topical[-1].at)


def by_item(connection: Connection, item_ids: Sequence[int] | None = None) -> dict[int, Label]:
    grouped = defaultdict(list)
    for vote in votes(connection, item_ids):
        grouped[vote.item_id].append(vote)
    return {item_id: label for item_id, cast in grouped.items() if (label := settle(cast))}


def last_vote_time(connection: Connection) -> datetime | None:
    return connection.scalar(select(func.max(labels.c.at)).where(labels.c.author != IMPORT_AUTHOR))
