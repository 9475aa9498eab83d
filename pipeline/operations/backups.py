"""A backup is a SQLite database, wherever it came from, so an old one is restored through the migrations."""

import os
import sqlite3
import tempfile
from contextlib import ExitStack
from pathlib import Path

from sqlalchemy.exc import DatabaseError

from pipeline import clock
from pipeline.errors import UsageError, VedetteError
from pipeline.home import Home
from pipeline.runs import last_runs
from pipeline.store import copying, migrations
from pipeline.store.database import explain


def backup(home: Home, target: Path | None = None) -> Path:
    try:
        file = _new_file(home, target)
        with tempfile.TemporaryDirectory(prefix=".backup-", dir=file.parent) as scratch:
            draft = Path(scratch) / "backup.db"
            copying.dump(home.db, draft, int(migrations.HEAD))
            draft.chmod(0o600)  # it holds the signing keys
            with draft.open("rb") as written:
                os.fsync(written.fileno())
            draft.replace(file)
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise VedetteError(f"Cannot write a backup to {target or home.path}: {cause}.") from None
    return file


def _new_file(home: Home, target: Path | None) -> Path:
    if not target:
        target = home.path / "backups"
        target.mkdir(0o700, exist_ok=True)
    file = target / f"vedette-{clock.now():%Y%m%d-%H%M%S}.backup" if target.is_dir() else target
    if file.exists():
        raise UsageError(f"{file} exists. A backup never overwrites a file: give a new name, or a folder.")
    return file.resolve()


def restore(home: Home, file: Path, replace: bool = False) -> dict[str, int]:
    """All or nothing. The file itself is only read."""
    with ExitStack() as held:
        copy = Path(held.enter_context(tempfile.TemporaryDirectory(prefix=".restore-", dir=home.path))) / "backup.db"
        _unpack(file, copy)
        dumped = copying.open_file(copy)
        held.callback(dumped.engine.dispose)
        _check_target(home, replace)
        try:
            copying.load(home.db, dumped)
        except home.db.engine.dialect.loaded_dbapi.Error as error:
            raise VedetteError(f"{explain(error)}. Nothing was restored.") from None
    with home.db.read() as connection:
        counts = copying.row_counts(connection)
    return {"items": counts["items"], "votes": counts["labels"], "rows_in_all": sum(counts.values())}


def _unpack(file: Path, copy: Path) -> None:
    if not file.is_file():
        raise UsageError(f"There is no file {file}.")
    try:
        schema = copying.checked_copy(file, copy)
    except sqlite3.OperationalError as error:
        raise VedetteError(f"Cannot copy {file} into the home: {error}.") from None
    except sqlite3.DatabaseError as error:
        raise UsageError(f"{file} is not a whole Vedette backup: {error}. If it is compressed, unpack it.") from None
    if schema > int(migrations.HEAD):
        raise UsageError(f"{file} was written by a newer version of Vedette. Upgrade Vedette to restore it.")


def _check_target(home: Home, replace: bool) -> None:
    try:
        with home.db.read() as connection:
            in_use = copying.holds_data(connection)
        running = [run["stage"] for run in last_runs(home) if run["outcome"] == "running"]
    except DatabaseError as error:
        if type(error.orig) is not sqlite3.DatabaseError:
            raise
        raise VedetteError(f"{explain(error)}. Move the home's vedette.db* files away, then restore.") from None
    if in_use and not replace:
        raise UsageError("This home's database is not empty. Add --replace to discard what it holds.")
    if running:
        raise VedetteError(f"`vedette {running[0]}` is running. Restore when it has ended.")
