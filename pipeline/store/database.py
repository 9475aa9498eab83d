"""The connection to SQLite or PostgreSQL, and the little in which the two differ."""

import logging
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from operator import itemgetter
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Table, create_engine, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError

from pipeline.errors import UsageError
from pipeline.store import locks, migrations

BUSY_TIMEOUT_SECONDS = 120
LOCK_POLL_SECONDS = 0.1
IDS_PER_QUERY = 10_000  # SQLite takes 32,766 parameters

T = TypeVar("T")
log = logging.getLogger(__name__)


class Database:
    def __init__(self, address: str, folder: Path) -> None:
        self.url = _url(address, folder)
        self.file = Path(self.url.database or "") if self.url.get_backend_name() == "sqlite" else None
        self.engine = create_engine(self.url, pool_pre_ping=not self.file, max_overflow=40, hide_parameters=True)
        if self.file:
            if not self.file.exists():
                self.file.touch(0o600)  # it holds the signing keys
            event.listen(self.engine, "connect", _configure_sqlite)
        migrations.bring_up_to_date(self)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One consistent view, which holds up no writer."""
        with self.engine.connect() as connection:
            if self.file:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction. Keep it short: SQLite has one writer at a time."""
        with self.engine.begin() as connection:
            if self.file:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def claim(self, names: Iterable[str]) -> AbstractContextManager[set[str]]:
        """Holds those of the named locks that are free, without waiting, and yields their names."""
        if self.file:
            return locks.claim_in_file(self.file.with_name(f"{self.file.name}.lock"), names)
        return locks.claim_in_postgres(self.url, names)

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        """Waits for the named lock."""
        polls = 0
        while True:
            with self.claim([name]) as mine:
                if mine:
                    yield
                    return
            if (polls := polls + 1) == 20:
                log.info("Waiting for another process to finish: %s", name)
            time.sleep(LOCK_POLL_SECONDS)


def _url(address: str, folder: Path) -> URL:
    try:
        url = make_url(address or "sqlite:///vedette.db")
    except (ArgumentError, ValueError):
        url = URL.create("unreadable")
    if url.get_backend_name() in ("postgresql", "postgres"):
        return url.set(drivername="postgresql+psycopg2", query={"connect_timeout": "10", **url.query})
    if url.get_backend_name() == "sqlite" and url.database:
        return url.set(database=str(folder / url.database))
    raise UsageError("database: give postgresql://USER@HOST/NAME, or leave the key out for SQLite.")


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # read() and write() begin their own transactions
    for pragma in (f"busy_timeout = {BUSY_TIMEOUT_SECONDS * 1000}", "foreign_keys = ON", "cache_size = -32000"):
        connection.execute(f"PRAGMA {pragma}")


def explain(error: Exception) -> str:
    """The driver's own first line, without the statement."""
    cause = str(getattr(error, "orig", None) or error).strip().partition("\n")[0]
    return f"The database failed: {cause}"


def insert(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that has ON CONFLICT."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


def upsert(connection: Connection, table: Table, rows: Sequence[dict[str, Any]]) -> None:
    """Inserts the rows; where one's primary key exists, its given columns are replaced."""
    if not rows:
        return
    statement, keys = insert(connection, table), table.primary_key.columns.keys()
    if changes := {name: statement.excluded[name] for name in rows[0] if name not in keys}:
        statement = statement.on_conflict_do_update(index_elements=keys, set_=changes)
    else:
        statement = statement.on_conflict_do_nothing()
    if connection.dialect.name == "sqlite":
        connection.execute(statement, rows)
    else:  # Only with RETURNING does SQLAlchemy send many rows at once; and then no key may come twice.
        last_of_each = dict(zip(map(itemgetter(*keys), rows), rows, strict=True))
        connection.execute(statement.returning(table.c[keys[0]]), list(last_of_each.values()))


def batches(values: Sequence[T], size: int = IDS_PER_QUERY) -> Iterator[Sequence[T]]:
    return (values[start : start + size] for start in range(0, len(values), size))
