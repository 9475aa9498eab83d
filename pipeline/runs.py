"""Each stage records its runs, so that `status` can tell what happened."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy.exc import SQLAlchemyError

from pipeline.errors import VedetteError
from pipeline.home import Home
from pipeline.store import runs
from pipeline.store.database import explain


@dataclass
class Run:
    """What a stage did. `problems` are failed sources or deliveries (exit status 3); `notes` are worth knowing."""

    stage: str
    counts: Counter[str] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@contextmanager
def recording(home: Home, stage: str) -> Iterator[Run]:
    run = Run(stage)

    def finish(outcome: str, problems: list[str]) -> None:
        with home.db.write() as connection:
            runs.finish(connection, run_id, outcome, dict(run.counts), problems, run.notes)

    with ExitStack() as held:
        with home.db.write() as connection:
            run_id = runs.start(connection, stage)
            # The lock dies with the process, which tells a killed run from one that is still at work.
            held.enter_context(home.db.lock(f"run {run_id}"))
        try:
            yield run
        except Exception as error:
            with suppress(SQLAlchemyError):  # the database may be what failed
                finish("failed", [*run.problems, describe(error)])
            raise
        finish("partial" if run.problems else "done", run.problems)


def describe(error: Exception) -> str:
    if isinstance(error, SQLAlchemyError):
        return explain(error)
    return str(error) if isinstance(error, VedetteError) else f"{type(error).__name__}: {error}"


def last_runs(home: Home) -> list[dict[str, Any]]:
    """The newest run of each stage. Its outcome is running, interrupted, done, partial or failed."""
    with home.db.read() as connection:
        unfinished = [f"run {row.id}" for row in runs.newest(connection) if not row.finished]
    with home.db.claim(unfinished) as ended, home.db.read() as connection:
        return [
            row._asdict() | {"outcome": "interrupted" if not row.finished and f"run {row.id}" in ended else row.outcome}
            for row in runs.newest(connection)
        ]
