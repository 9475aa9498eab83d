"""What recipients have chosen for themselves."""

from typing import Any

from sqlalchemy import Connection, Row, select

from pipeline.store.database import upsert
from pipeline.store.tables.delivered import readers


def saved(connection: Connection, email: str) -> Row | None:
    return connection.execute(select(readers).where(readers.c.email == email)).first()


def save(connection: Connection, email: str, **columns: Any) -> None:
    upsert(connection, readers, [{"email": email, **columns}])
