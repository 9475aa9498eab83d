"""Small named values: keys, fingerprints of settings, the pinned model."""

from typing import Any

from sqlalchemy import Connection, select

from pipeline.store.database import insert, upsert
from pipeline.store.tables.core import state


def get(connection: Connection, name: str) -> Any:
    return connection.scalar(select(state.c.value).where(state.c.name == name))


def put(connection: Connection, name: str, value: Any) -> None:
    upsert(connection, state, [{"name": name, "value": value}])


def set_default(connection: Connection, name: str, value: Any) -> Any:
    """The stored value, which is `value` only for the first caller."""
    connection.execute(insert(connection, state).values(name=name, value=value).on_conflict_do_nothing())
    return get(connection, name)
