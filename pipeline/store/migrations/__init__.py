"""Alembic's migrations, applied when a database is opened."""

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, column, inspect, select, table

from pipeline.errors import VedetteError

if TYPE_CHECKING:
    from alembic.config import Config

    from pipeline.store.database import Database

HEAD = "0001"  # stated here, so that a current database is opened without importing Alembic
VERSION_TABLE = "vedette_version"


def bring_up_to_date(database: "Database") -> None:
    with database.read() as connection:
        found = _version(connection)
    if found > HEAD:
        raise VedetteError(
            f"This database was written by a newer version of Vedette (schema {found}; this one knows {HEAD}). "
            "Upgrade Vedette to open it. Nothing was changed."
        )
    if found < HEAD:
        _upgrade(database)


def _version(connection: Connection) -> str:
    if not inspect(connection).has_table(VERSION_TABLE):
        return ""
    return connection.scalar(select(column("version_num")).select_from(table(VERSION_TABLE))) or ""


def _upgrade(database: "Database") -> None:
    """In one transaction, so that a killed upgrade leaves the old schema whole."""
    from alembic import command

    with database.lock("migrations"):
        if database.file:
            with database.engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        with database.write() as connection:
            command.upgrade(alembic_config(connection), HEAD)


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config
