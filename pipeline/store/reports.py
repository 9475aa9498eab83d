"""What a report counts, and who is mailed it. Every query is bounded by the period."""

from collections.abc import Collection, Iterator, Sequence
from datetime import date, datetime
from typing import Any

from sqlalchemy import Connection, func, select

from pipeline.store.database import batches, insert, upsert
from pipeline.store.tables.collected import attempts, items
from pipeline.store.tables.insights import report_mails, report_readers
from pipeline.store.tables.prepared import mentions, prepared
from pipeline.store.tables.ranked import scores

retold = prepared.alias("retold")
is_first_telling = prepared.c.development == prepared.c.item_id


def predicted_between(connection: Connection, start: datetime, end: datetime) -> dict[int, datetime]:
    """The developments that broke in the period and that the model finds relevant, with their dates."""
    # Few items are predicted, so the search starts from them. The sum makes both databases use the index on the date.
    lowest = connection.scalar(select(func.min(prepared.c.item_id + 0)).where(prepared.c.dated >= start))
    if lowest is None:
        return {}
    likely = select(retold.c.development).join_from(scores, retold, scores.c.item_id == retold.c.item_id)
    likely = likely.where(scores.c.item_id >= lowest, scores.c.predicted)
    query = select(*prepared.c["item_id", "dated"]).join(items).where(items.c.id.in_(likely), items.c.kind != "job")
    return {development: dated for development, dated in connection.execute(query).all() if start <= dated < end}


def broke_between(
    connection: Connection, developments: Collection[int], start: datetime, end: datetime
) -> dict[int, datetime]:
    query = select(*prepared.c["item_id", "dated"])
    rows = (
        row
        for batch in batches(sorted(developments))
        for row in connection.execute(query.where(prepared.c.item_id.in_(batch)))
    )
    return {development: dated for development, dated in rows if start <= dated < end}


def tellings(connection: Connection, developments: Collection[int]) -> Iterator[Sequence[Any]]:
    """In batches, a row for each item and competitor: development, source, language, score, competitor, prominence."""
    query = select(
        prepared.c.development,
        items.c.source,
        prepared.c.language,
        func.coalesce(scores.c.score, 0.0),
        *mentions.c["competitor", "prominence"],
    ).select_from(prepared.join(items).outerjoin(scores).outerjoin(mentions))
    for batch in batches(sorted(developments)):
        yield connection.execute(query.where(prepared.c.development.in_(batch))).all()


def first_seen_since(connection: Connection, since: datetime) -> set[int]:
    """The items that came as the day's news, and not from a new source's archive."""
    return set(connection.scalars(select(items.c.id).where(items.c.first_seen >= since, items.c.mailing == "daily")))


def unranked_between(connection: Connection, start: datetime, end: datetime) -> int:
    if len({connection.scalar(select(func.count()).select_from(table)) for table in (items, scores)}) == 1:
        return 0  # as it mostly is, and counting is quicker than searching
    dated = func.coalesce(items.c.published, items.c.first_seen)
    unscored = select(items.c.id).except_(select(scores.c.item_id))
    query = select(func.count()).where(items.c.id.in_(unscored), dated >= start, dated < end)
    return connection.scalar(query) or 0


def newest_stories(connection: Connection, since: datetime, limit: int) -> list[int]:
    """The first items of the newest developments that name a competitor."""
    named = select(1).where(mentions.c.item_id == prepared.c.item_id).exists()
    query = select(prepared.c.item_id).where(prepared.c.dated >= since, is_first_telling, named)
    return list(connection.scalars(query.order_by(prepared.c.dated.desc()).limit(limit)))


def attempts_between(connection: Connection, start: datetime, end: datetime) -> Sequence[Any]:
    query = select(*attempts.c["source", "at", "ok"]).where(attempts.c.at >= start, attempts.c.at < end)
    return connection.execute(query).all()


def first_attempt(connection: Connection) -> datetime | None:
    return connection.scalar(select(func.min(attempts.c.at)))


def subscribers(connection: Connection) -> list[str]:
    return list(connection.scalars(select(report_readers.c.email).order_by(report_readers.c.email)))


def subscribe(connection: Connection, email: str, wanted: bool) -> None:
    if wanted:
        upsert(connection, report_readers, [{"email": email}])
    else:
        connection.execute(report_readers.delete().where(report_readers.c.email == email))


def mail_states(connection: Connection, month: date) -> dict[str, str]:
    query = select(*report_mails.c["recipient", "state"]).where(report_mails.c.month == month)
    return dict(connection.execute(query).all())


def claim_mail(connection: Connection, recipient: str, month: date, state: str) -> bool:
    """True only for the first caller."""
    row = insert(connection, report_mails).values(recipient=recipient, month=month, state=state)
    return connection.execute(row.on_conflict_do_nothing().returning(report_mails.c.month)).first() is not None


def settle_mail(connection: Connection, recipient: str, month: date, state: str | None) -> None:
    """None frees the month for another try."""
    change = report_mails.update().values(state=state) if state else report_mails.delete()
    connection.execute(change.where(report_mails.c.recipient == recipient, report_mails.c.month == month))
