"""Times backups, restores and retention: `python -m benchmarks.backups --database EMPTY_POSTGRESQL_DATABASE`."""

import argparse
import shutil
import tempfile
import time
from pathlib import Path

import tomlkit

from benchmarks.archive import build_archive
from pipeline.home import Home
from pipeline.operations.backups import backup, restore
from pipeline.operations.housekeeping import housekeeping


def home_like(archive: Home, folder: Path, database: str) -> Home:
    shutil.copytree(archive.path, folder, ignore=shutil.ignore_patterns("vedette.db*", "backups"))
    settings = tomlkit.parse((folder / "vedette.toml").read_text(encoding="utf-8"))
    settings.update(database=database, retention={"text_days": 50})
    (folder / "vedette.toml").write_text(tomlkit.dumps(settings), encoding="utf-8")
    return Home(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=50_000)
    parser.add_argument("--database", help="an empty PostgreSQL database; without it, only SQLite is timed")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        archive = build_archive(Path(scratch) / "archive", options.items)
        file = backup(archive)
        print(f"{options.items:,} items make a backup of {file.stat().st_size / 1e6:,.0f} MB.\n")
        print("| Database | Restore | Backup | Dropping half of the texts |\n|---|---|---|---|")
        for name, database in {"SQLite": "", "PostgreSQL": options.database}.items():
            if database is not None:
                home, cells = home_like(archive, Path(scratch) / name, database), []
                for step in (lambda home: restore(home, file), backup, housekeeping):
                    started, processor = time.perf_counter(), time.process_time()
                    step(home)
                    cells.append(f"{time.perf_counter() - started:.1f} s ({time.process_time() - processor:.1f} s CPU)")
                print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
