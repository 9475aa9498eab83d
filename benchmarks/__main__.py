"""Times every command, page and API call, on both databases, at the usual size and at ten times that."""

import argparse
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from benchmarks import commands, pages
from benchmarks.archive import SETTINGS, build_archive
from pipeline.home import Home
from pipeline.store import copying
from tests.support.homes import ScratchHome
from tests.support.postgres import Postgres
from tests.support.servers import Mailbox, Site

DATABASES = ("SQLite", "PostgreSQL")
DAY, ARCHIVE_DAYS = 2000, 25


@contextmanager
def working_copy(archive: Home, database: str) -> Iterator[ScratchHome]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=archive.path.parent)))
        settings = SETTINGS | {"email": stack.enter_context(closing(Mailbox())).settings}
        if database == "PostgreSQL":
            server = Postgres(durable=True)
            stack.callback(server.remove)
            settings["database"] = server.new_database()
        home = stack.enter_context(closing(ScratchHome(folder, **settings)))
        copying.load(home.db, archive.db)
        if database == "PostgreSQL":
            with home.db.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
                connection.exec_driver_sql("VACUUM ANALYZE")  # as autovacuum would have by now
        yield home


def archive_of(folder: Path, days: int) -> Home:
    path = folder / f"archive-{DAY * days}"
    if not path.exists():
        shutil.rmtree(draft := folder / "draft", ignore_errors=True)
        build_archive(draft, DAY * days, days).db.engine.dispose()
        draft.rename(path)
    return Home(path)


def print_table(title: str, columns: dict[str, dict[str, Any]], cell: Callable[[Any], str]) -> None:
    print(f"\n| {title} | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for name in dict.fromkeys(name for column in columns.values() for name in column):
        cells = (cell(column[name]) if name in column else "" for column in columns.values())
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=Path(".bench"), help="keeps the archives; delete it after a day")
    parser.add_argument("--texts", type=Path, help="*.jsonl.gz files with a title and a text a line, for the new items")
    parser.add_argument("--times", type=int, nargs="+", default=[1, 10], help="sizes, as multiples of the usual")
    parser.add_argument("--databases", nargs="+", choices=DATABASES, default=DATABASES)
    options = parser.parse_args()
    for times in options.times:
        archive, days, others, requests = archive_of(options.folder, ARCHIVE_DAYS * times), {}, {}, {}
        for database in options.databases:
            supply = commands.articles(options.texts)
            with working_copy(archive, database) as home, closing(Site()) as site:
                for count in sorted({DAY, DAY * times}):
                    days[f"{database}, {count:,} new"] = commands.daily_run(home, site, count, supply)
                requests[database] = pages.measure(home)
                others[database] = commands.other_commands(home, DAY * times, supply)
        print(f"\n{DAY * ARCHIVE_DAYS * times:,} items stored")
        for title, columns in (("The daily run", days), ("Command", others)):
            print_table(title, columns, lambda cost: f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB")
        print_table("Request, 95th percentile", requests, "{:.0f} ms".format)


main()
