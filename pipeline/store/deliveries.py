"""One record per recipient and day, and the stories in it."""

from collections.abc import Sequence
from datetime import date, datetime
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, and_, func, select

from pipeline.store.database import insert
from pipeline.store.tables.delivered import delivered, deliveries
from pipeline.store.tables.prepared import prepared


class State(StrEnum):
    PENDING = "pending"  # written, and certainly not delivered
    SENDING = "sending"  # being handed over
    SENT = "sent"
    REFUSED = "refused"
    UNKNOWN = "unknown"


MAY_HAVE_ARRIVED = (State.SENDING, State.SENT, State.UNKNOWN)


class Addressee(NamedTuple):
    channel: str
    recipient: str


class Place(NamedTuple):
    section: str
    development: int
    item_id: int


def _to(addressee: Addressee) -> ColumnElement[bool]:
    return and_(deliveries.c.channel == addressee.channel, deliveries.c.recipient == addressee.recipient)


def _arrived_before(addressee: Addressee, day: date) -> ColumnElement[bool]:
    return and_(_to(addressee), deliveries.c.day < day, deliveries.c.state.in_(MAY_HAVE_ARRIVED))


def by_id(connection: Connection, delivery_id: int) -> Row | None:
    return connection.execute(select(deliveries).where(deliveries.c.id == delivery_id)).first()


def on_day(connection: Connection, addressee: Addressee, day: date) -> Row | None:
    return connection.execute(select(deliveries).where(_to(addressee), deliveries.c.day == day)).first()


def previous(connection: Connection, addressee: Addressee, day: date) -> Row | None:
    query = select(deliveries).where(_arrived_before(addressee, day)).order_by(deliveries.c.day.desc())
    return connection.execute(query.limit(1)).first()


def last_best_of(connection: Connection, addressee: Addressee, day: date) -> datetime | None:
    query = select(func.max(deliveries.c.covers_until)).where(_arrived_before(addressee, day), deliveries.c.best_of)
    return connection.scalar(query)


def first_attempt(connection: Connection, addressee: Addressee) -> datetime | None:
    return connection.scalar(select(func.min(deliveries.c.made)).where(_to(addressee)))


def since(connection: Connection, day: date) -> Sequence[Row]:
    query = select(deliveries).where(deliveries.c.day >= day)
    return connection.execute(query.order_by(deliveries.c.day, deliveries.c.recipient)).all()


def told(connection: Connection, addressee: Addressee, first_day: date, day: date) -> Sequence[Any]:
    """What was in other days' digests: each item, its development then, and its development and story now."""
    query = (
        select(delivered.c.item_id, delivered.c.development.label("then"), prepared.c.development, prepared.c.story)
        .select_from(deliveries.join(delivered).outerjoin(prepared, prepared.c.item_id == delivered.c.item_id))
        .where(_to(addressee), deliveries.c.state.in_(MAY_HAVE_ARRIVED))
        .where(deliveries.c.day >= first_day, deliveries.c.day != day)
    )
    return connection.execute(query).all()


def places(connection: Connection, delivery_id: int) -> list[Place]:
    query = (
        select(delivered.c.section, func.coalesce(prepared.c.development, delivered.c.development), delivered.c.item_id)
        .select_from(delivered.outerjoin(prepared, prepared.c.item_id == delivered.c.item_id))
        .where(delivered.c.delivery_id == delivery_id)
    )
    return [Place(*row) for row in connection.execute(query.order_by(delivered.c.position))]


def open_record(connection: Connection, addressee: Addressee, day: date, now: datetime) -> Row:
    row = addressee._asdict() | {"day": day, "state": State.PENDING, "made": now, "covers_until": now}
    connection.execute(insert(connection, deliveries).values(row).on_conflict_do_nothing())
    return connection.execute(select(deliveries).where(_to(addressee), deliveries.c.day == day)).one()


def fill(
    connection: Connection, delivery_id: int, contents: Sequence[Place], covers_until: datetime, best_of: bool
) -> None:
    connection.execute(
        deliveries.update().where(deliveries.c.id == delivery_id).values(covers_until=covers_until, best_of=best_of)
    )
    connection.execute(delivered.delete().where(delivered.c.delivery_id == delivery_id))
    if rows := [place._asdict() | {"delivery_id": delivery_id, "position": n} for n, place in enumerate(contents)]:
        connection.execute(delivered.insert(), rows)


def move(
    connection: Connection, delivery_id: int, before: Sequence[State], after: State, error: str | None = None
) -> bool:
    """Changes the state only from one of `before`, so that two senders cannot both win."""
    change = deliveries.update().where(deliveries.c.id == delivery_id, deliveries.c.state.in_(before))
    return connection.execute(change.values(state=after, error=error)).rowcount == 1
