"""Whole databases, copied to and from SQLite files. Nothing here names a table's columns, so new tables come along."""

import io
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from sqlalchemy import JSON, Connection, Table, Text, cast, column, func, select, table

from pipeline.store.database import BUSY_TIMEOUT_SECONDS, Database
from pipeline.store.tables import metadata
from pipeline.store.tables.core import runs, state

ROWS_AT_ONCE = 2000


def open_file(file: Path) -> Database:
    """Opening applies the migrations."""
    return Database(f"sqlite:///{file.name}", file.parent)


def dump(database: Database, file: Path, schema: int) -> None:
    """Writes one moment's state to a new file, holding up no writer."""
    if database.file:
        with closing(sqlite3.connect(database.file, BUSY_TIMEOUT_SECONDS)) as live:
            live.execute("VACUUM INTO ?", [str(file)])
    else:
        copy = open_file(file)
        with database.read() as source, copy.write() as target:
            for each in metadata.sorted_tables:
                _copy_to_sqlite(source, target, each)
        copy.engine.dispose()
    with closing(sqlite3.connect(file)) as written:
        written.execute("PRAGMA journal_mode = DELETE")  # one file, readable on a read-only disk
        written.execute(f"PRAGMA user_version = {schema:d}")


def _copy_to_sqlite(source: Connection, target: Connection, each: Table) -> None:
    # JSON travels as text, which keeps SQL's NULL and JSON's null apart.
    columns = [cast(c, Text).label(c.name) if isinstance(c.type, JSON) else c for c in each.columns]
    plain = table(each.name, *(column(c.name, c.type) for c in columns))
    target.execute(plain.delete())  # a migration may have put rows there
    query = select(*columns).order_by(*each.primary_key).execution_options(yield_per=ROWS_AT_ONCE)
    for rows in source.execute(query).partitions():
        target.execute(plain.insert(), [row._asdict() for row in rows])


def checked_copy(file: Path, copy: Path) -> int:
    """Copies a dump, and returns its schema number. Raises sqlite3.DatabaseError for any other or a damaged file."""
    with closing(sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro", uri=True)) as source:
        if not source.execute("SELECT 1 FROM sqlite_master WHERE name = 'texts'").fetchone():
            raise sqlite3.DatabaseError("it has none of Vedette's tables")
        with closing(sqlite3.connect(copy)) as target:
            source.backup(target)
            if target.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
                raise sqlite3.DatabaseError("it is damaged")
            return target.execute("PRAGMA user_version").fetchone()[0]


def load(database: Database, dumped: Database) -> None:
    """Replaces everything, in one transaction."""
    with closing(sqlite3.connect(str(dumped.file))) as source:
        if database.file:
            with closing(sqlite3.connect(database.file, BUSY_TIMEOUT_SECONDS)) as live:
                source.backup(live)
                live.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # or the log stays as large as the database
            return
        with database.write() as target:
            names = ", ".join(f'"{each.name}"' for each in metadata.sorted_tables)
            target.exec_driver_sql(f"TRUNCATE {names}")
            for each in metadata.sorted_tables:
                _copy_to_postgres(source, target, each)
            target.exec_driver_sql(f"ANALYZE {names}")


def _copy_to_postgres(source: sqlite3.Connection, target: Connection, each: Table) -> None:
    names = ", ".join(f'"{c.name}"' for c in each.columns)
    found = source.execute(f'SELECT {names} FROM "{each.name}"')
    with closing(target.connection.cursor()) as cursor:
        while rows := found.fetchmany(ROWS_AT_ONCE):
            lines = "".join(",".join(map(_csv_field, row)) + "\n" for row in rows)
            cursor.copy_expert(f'COPY "{each.name}" ({names}) FROM STDIN (FORMAT csv)', io.StringIO(lines, ""))
    if (key := each.autoincrement_column) is not None:
        # Only ever forwards, since a sequence is not rolled back with the transaction.
        sequence = func.pg_get_serial_sequence(each.name, key.name)
        target.execute(select(func.setval(sequence, func.greatest(func.max(key), func.nextval(sequence)))))


def _csv_field(value: Any) -> str:
    """PostgreSQL reads SQLite's spelling of times and booleans as it is. It cannot hold a NUL in text."""
    if isinstance(value, str):
        return '"' + value.replace('"', '""').replace("\0", "") + '"'
    if isinstance(value, bytes):
        return "\\x" + value.hex()
    return "" if value is None else repr(value)


def row_counts(connection: Connection) -> dict[str, int]:
    return {name: connection.scalar(select(func.count()).select_from(t)) or 0 for name, t in metadata.tables.items()}


def holds_data(connection: Connection) -> bool:
    """Keys and the record of runs appear by merely starting Vedette, so they do not count."""
    tables = (each for each in metadata.sorted_tables if each not in (runs, state))
    return any(connection.execute(select(each).limit(1)).first() for each in tables)
