"""The daily job, in one process."""

from collections.abc import Iterator

from pipeline.collect import collect
from pipeline.digest import digest
from pipeline.home import Home
from pipeline.prepare import prepare
from pipeline.rank.score import score
from pipeline.runs import Run


def daily_job(home: Home) -> Iterator[Run]:
    with home.db.lock("the daily job"):
        for stage in (collect, prepare, score, digest):
            yield stage(home)
