"""The record of the stages' runs."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import Connection, Row, func, select

from pipeline import clock
from pipeline.store.tables.core import runs


def start(connection: Connection, stage: str) -> int:
    row = runs.insert().values(stage=stage, started=clock.now(), outcome="running", counts={}, problems=[], notes=[])
    return connection.execute(row.returning(runs.c.id)).scalar_one()


def finish(
    connection: Connection, run_id: int, outcome: str, counts: dict[str, int], problems: list[str], notes: list[str]
) -> None:
    result = runs.update().values(finished=clock.now(), outcome=outcome, counts=counts, problems=problems, notes=notes)
    connection.execute(result.where(runs.c.id == run_id))


def newest(connection: Connection) -> Sequence[Row]:
    ids = select(func.max(runs.c.id)).group_by(runs.c.stage)
    return connection.execute(select(runs).where(runs.c.id.in_(ids)).order_by(runs.c.id)).all()


def first_start(connection: Connection, stage: str) -> datetime | None:
    return connection.scalar(select(func.min(runs.c.started)).where(runs.c.stage == stage))
