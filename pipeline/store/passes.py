"""Sign-in links, sessions and API tokens."""

import hashlib
import secrets
from collections.abc import Collection, Sequence
from datetime import UTC, datetime, timedelta
from enum import StrEnum

from sqlalchemy import ColumnElement, Connection, Row, func, select

from pipeline import clock
from pipeline.store.tables.access import passes

SPENT = datetime(1970, 1, 1, tzinfo=UTC)


class Kind(StrEnum):
    MAILED_LINK = "mailed_link"
    PRINTED_LINK = "printed_link"
    SESSION = "session"
    TOKEN = "token"
    READING_TOKEN = "reading_token"


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _valid(secret: str, kinds: Collection[Kind]) -> ColumnElement[bool]:
    alive = passes.c.expires.is_(None) | (passes.c.expires > clock.now())
    return (passes.c.hash == _hash(secret)) & passes.c.kind.in_(kinds) & alive


def issue(connection: Connection, kind: Kind, owner: str, life: timedelta | None, name: str | None = None) -> str:
    secret, now = secrets.token_hex(24), clock.now()
    yesterday = now - timedelta(days=1)  # newer ones still count towards the limit on mail
    connection.execute(passes.delete().where(passes.c.expires < now, passes.c.created < yesterday))
    row = {"kind": kind, "owner": owner, "name": name, "created": now, "expires": now + life if life else None}
    connection.execute(passes.insert().values(hash=_hash(secret), **row))
    return secret


def find(connection: Connection, secret: str, kinds: Collection[Kind]) -> Row | None:
    return connection.execute(select(passes).where(_valid(secret, kinds))).first()


def spend(connection: Connection, secret: str, kinds: Collection[Kind]) -> str | None:
    """Ends a pass. Only the first caller is told its owner."""
    return connection.scalar(
        passes.update().where(_valid(secret, kinds)).values(expires=SPENT).returning(passes.c.owner)
    )


def count_since(connection: Connection, kind: Kind, owner: str, since: datetime) -> int:
    issued = select(func.count()).where(passes.c.kind == kind, passes.c.owner == owner, passes.c.created > since)
    return connection.execute(issued).scalar_one()


def of_kinds(connection: Connection, kinds: Collection[Kind]) -> Sequence[Row]:
    columns = passes.c["name", "owner", "kind", "created"]
    return connection.execute(select(*columns).where(passes.c.kind.in_(kinds)).order_by(passes.c.id)).all()


def delete_named(connection: Connection, name: str) -> bool:
    return connection.execute(passes.delete().where(passes.c.name == name)).rowcount > 0


def keep_only(connection: Connection, owners: Collection[str]) -> None:
    connection.execute(passes.delete().where(passes.c.owner.not_in(owners)))
