"""The daily job, in one process."""

from collections.abc import Iterator

from pipeline.collect import collect
from pipeline.digest import digest
from pipeline.home import Home
from pipeline.prepare import prepare
from pipeline.rank.score import score
from pipeline.runs import Run, recording


def daily_job(home: Home) -> Iterator[Run]:
    # Recorded as a whole too, or `status` would miss a job that died between two stages.
    with home.db.lock("the daily job"), recording(home, "run") as job:
        for stage in (collect, prepare, score, digest):
            yield stage(home)
            job.counts["stages"] += 1
