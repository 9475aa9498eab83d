"""How a home is doing. Imports nothing heavy."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from pipeline import clock
from pipeline.collect.health import SourceState, source_states, uncovered_competitors
from pipeline.digest.warnings import delivery_warnings
from pipeline.home import Home
from pipeline.rank.versions import ModelStatus, model_status
from pipeline.runs import last_runs
from pipeline.store import labels, runs

WITHOUT_VOTES = timedelta(days=7)
WITHOUT_COLLECTING = timedelta(hours=36)


@dataclass(frozen=True)
class Status:
    sources: list[SourceState]
    runs: list[dict[str, Any]]
    model: ModelStatus
    warnings: list[str]


def status(home: Home) -> Status:
    recent = last_runs(home)
    warnings = [f"No working source covers {name}." for name in uncovered_competitors(home)]
    warnings += delivery_warnings(home)
    for run in recent:
        if run["stage"] == "collect" and clock.now() - run["started"] > WITHOUT_COLLECTING:
            warnings.append(f"Nothing has been collected since {run['started']:%Y-%m-%d}. Is the schedule running?")
    with home.db.read() as connection:
        quiet_since = labels.last_vote_time(connection) or runs.first_start(connection, "digest")
    if quiet_since and (quiet := clock.now() - quiet_since) >= WITHOUT_VOTES:
        warnings.append(
            f"Nobody has voted for {quiet.days} days, so the model is not learning. Do the digest's links open?"
        )
    return Status(source_states(home), recent, model_status(home), warnings)
