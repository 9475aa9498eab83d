"""Alembic's migrations, applied when a database is opened."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pipeline.store.database import Database

HEAD = "0001"


def bring_up_to_date(database: "Database") -> None:
    # Until the first migration is frozen: creates whichever tables are missing.
    from pipeline.store.tables import metadata

    with database.lock("migrations"):
        if database.file:
            with database.engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        with database.write() as connection:
            metadata.create_all(connection)
