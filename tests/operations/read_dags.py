"""Prints what Airflow makes of the DAGs, with a year of the daily one's start times. Run as a script."""

import json
import runpy
from datetime import UTC, datetime, timedelta

import time_machine
from airflow.serialization.encoders import coerce_to_core_timetable
from airflow.timetables.base import TimeRestriction

from pipeline.operations.schedule import dags_folder


def starts(dag):
    timetable, last, now = coerce_to_core_timetable(dag.timetable), None, datetime(2027, 1, 1, 12, tzinfo=UTC)
    for _ in range(366):
        with time_machine.travel(now, tick=False):
            info = timetable.next_dagrun_info(
                last_automated_data_interval=last, restriction=TimeRestriction(None, None, dag.catchup)
            )
        last, now = info.data_interval, datetime.fromtimestamp(info.run_after.timestamp(), UTC) + timedelta(minutes=5)
        yield info.run_after.isoformat()


if __name__ == "__main__":
    found = runpy.run_path(str(dags_folder() / "vedette_dags.py"))
    tasks = [*found["daily"].tasks, *found["nightly"].tasks]
    described = [[task.task_id, task.execution_timeout.total_seconds(), task.doc_md] for task in tasks]
    print(json.dumps({"tasks": described, "starts": list(starts(found["daily"]))}))
