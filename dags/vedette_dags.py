"""Vedette's Airflow DAGs. Tasks only run the `vedette` command, so this one file fits into your own Airflow.

VEDETTE_HOME names the folder with vedette.toml, and VEDETTE_COMMAND the command if it is not on the PATH.
"""

import json
import logging
import os
import shlex
import subprocess
import tempfile
from collections import Counter, deque
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from airflow.sdk import DAG, CronTriggerTimetable, chain, get_current_context, task
from airflow.sdk.exceptions import AirflowFailException

COMMAND = shlex.split(os.environ.get("VEDETTE_COMMAND") or "vedette")
WRONG_USAGE, PARTLY_FAILED = 2, 3
LAST_LINES = 12
LONGEST_LABEL = 250  # Airflow's column

log = logging.getLogger("airflow.task.vedette")


@dataclass
class Result:
    status: int
    output: Any
    last_lines: str

    def checked(self) -> Any:
        if self.status:
            error = AirflowFailException if self.status == WRONG_USAGE else RuntimeError  # the first is not retried
            raise error(f"vedette ended with status {self.status}:\n{self.last_lines}")
        return self.output


def vedette(*words: str) -> Result:
    """Runs the command, logging its progress as it comes."""
    lines: deque[str] = deque(maxlen=LAST_LINES)
    with (
        tempfile.TemporaryFile() as output,
        subprocess.Popen([*COMMAND, *words], stdout=output, stderr=subprocess.PIPE, errors="replace") as process,
    ):
        try:
            for line in process.stderr or ():
                lines.append(line.rstrip()[:1000])
                log.info("%s", line.rstrip())
            process.wait()
        finally:
            process.kill()  # on a timeout. Every stage is safe to kill.
        output.seek(0)
        printed = output.read() if process.returncode in (0, PARTLY_FAILED) else b""
    return Result(process.returncode, json.loads(printed or "{}"), "\n".join(lines))


def run_stage(*words: str, carried: dict[str, int] | None = None) -> Result:
    """Leaves the counts, and any error, where the UI shows them and `report` finds them."""
    result, instance = vedette(*words, "--json"), get_current_context()["ti"]
    result.output |= {name: count + result.output.get(name, 0) for name, count in (carried or {}).items()}
    instance.xcom_push("counts", result.output)
    if result.status:
        instance.xcom_push("error", result.last_lines)
    return result


def summary(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in counts.items()) or "nothing to do"


def show_label(label: str) -> None:
    context: Any = get_current_context()
    context["label"] = label[:LONGEST_LABEL]


@task(execution_timeout=timedelta(minutes=5))
def plan() -> list[dict[str, Any]]:
    """Groups the sources. Those that share a host or a service share a task, so its rate limit holds."""
    groups = vedette("schedule", "--groups", "--json").checked()
    return [{"group": group, "sources": sources} for group, sources in groups.items()]


@task(
    execution_timeout=timedelta(hours=1),
    map_index_template="{{ label }}",
    doc_md="Fetches what is new from one group of sources. A retry fetches only those that failed.",
)
def collect(group: str, sources: list[str]) -> None:
    show_label(group)
    memory: Any = get_current_context().get("task_state_store")  # older Airflows have none, and retry the group
    earlier = memory.get("earlier try", {}) if memory else {}
    if earlier:
        memory.delete("earlier try")
    sources = earlier.get("failed") or sources
    result = run_stage("collect", *(f"--source={name}" for name in sources), carried=earlier.get("found"))
    if result.status == PARTLY_FAILED:
        states = {source["name"]: source["state"] for source in vedette("status", "--json").output.get("sources", ())}
        failed = [name for name in sources if states.get(name) != "ok"]
        show_label(f"{group} (failed: {', '.join(failed)})")
        if memory:
            found = {name: count for name, count in result.output.items() if not name.startswith("sources_")}
            found["sources"] = found.get("sources", 0) - len(failed)  # the next try counts those
            memory.set("earlier try", {"failed": failed, "found": found})
    result.checked()


@task(
    execution_timeout=timedelta(hours=4),
    map_index_template="{{ label }}",
    doc_md="Finds each new item's language, words, meaning, competitors and story. Its tasks claim work as they go.",
)
def prepare(share: int) -> None:
    show_label(f"share {share}")
    run_stage("prepare").checked()


def stage(name: str, hours: int, doc: str, **options: Any) -> Any:
    """The task that runs `vedette NAME`."""

    @task(task_id=name, execution_timeout=timedelta(hours=hours), doc_md=doc, **options)
    def run() -> None:
        run_stage(name).checked()

    return run()


@task(execution_timeout=timedelta(minutes=10), trigger_rule="all_done")
def report() -> None:
    """Notes the counts on the run. If any task failed, mails the operator and fails, so that the run shows red."""
    context: Any = get_current_context()
    dag, instance = context["dag"], context["ti"]
    states = instance.get_task_states(dag_id=dag.dag_id, run_ids=[instance.run_id])[instance.run_id]
    totals: dict[str, Counter[str]] = {each.node_id: Counter() for each in dag.task_group.topological_sort()}
    failures = []
    for key, state in states.items():
        name, index = (key, "-1") if key in totals else key.rsplit("_", 1)
        totals[name].update(instance.xcom_pull(name, key="counts", map_indexes=int(index)) or {})
        if state == "failed":
            error = instance.xcom_pull(name, key="error", map_indexes=int(index))
            failures.append(f"{name} failed:\n{error or 'It was killed, ran out of time or could not start.'}")
        elif state == "upstream_failed":
            failures.append(f"{name} did not run.")
    if hasattr(instance, "update_dagrun_note"):  # older Airflows show the counts as XComs only
        instance.update_dagrun_note(
            " · ".join(f"**{name}**: {summary(counts)}" for name, counts in totals.items() if counts)[:1000]
        )
    if failures:
        text = "\n\n".join([*failures, f"The logs are in Airflow, under {dag.dag_id}, run {instance.run_id}."])
        vedette("alert", "--", f"Vedette: {dag.dag_id} failed", text[-30_000:]).checked()
        raise AirflowFailException(text)


def scheduled(name: str, doc: str) -> DAG:
    return DAG(
        f"vedette_{name}",
        description=doc.partition(". ")[0],
        doc_md=doc,
        schedule=CronTriggerTimetable(SCHEDULE[name], timezone=SCHEDULE["timezone"], run_immediately=True),
        catchup=False,  # stages find their own work, so one run makes up for any number of missed ones
        max_active_runs=1,
        default_args={
            "owner": "vedette",
            "retries": SCHEDULE["retries"],
            "retry_delay": timedelta(minutes=SCHEDULE["retry_minutes"]),
        },
        tags={"vedette"},
    )


SCHEDULE = vedette("schedule", "--json").checked()

with scheduled(
    "daily",
    "Collect, rank and mail the news. It is safe to trigger, retry or clear: each recipient gets one digest a day.",
) as daily:
    groups = plan()
    prepared = prepare.override(trigger_rule="all_done").expand(share=list(range(1, SCHEDULE["workers"] + 1)))
    scored = stage("score", 1, "Scores the new items with the current model.")
    mailed = stage("digest", 1, "Mails each recipient who has had no digest today.")
    chain(collect.expand_kwargs(groups), prepared, scored, mailed, report())
    chain(groups, scored)  # a failed source must not hold up the digest, but with no plan nothing was even tried

with scheduled("nightly", "Learn from the votes, rescore and tidy up. It is safe to trigger at any time.") as nightly:
    chain(
        stage("train", 3, "Evolves a model from the labels."),
        stage("score", 1, "Scores every item that the current model has not seen."),
        stage("housekeeping", 1, "Tidies up, and renews reports and summaries.", trigger_rule="all_done"),
        report(),
    )
