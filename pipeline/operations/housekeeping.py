"""The nightly tidying."""

from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from pipeline import clock
from pipeline.analysis.report import analysis_in_use
from pipeline.home import Home
from pipeline.leads.suggestions import refresh_suggestions
from pipeline.operations.airflow_settings import airflow_folder
from pipeline.progress import progress
from pipeline.report.monthly import mail_monthly
from pipeline.runs import Run, recording
from pipeline.store import tidying
from pipeline.store.database import batches
from pipeline.summaries import train_summaries

KEEP_RUNS = timedelta(days=400)
KEEP_LOGS = timedelta(days=30)
TEXTS_AT_ONCE = 500


def housekeeping(home: Home) -> Run:
    with home.db.lock("housekeeping"), recording(home, "housekeeping") as run:
        now = clock.now()
        if days := home.settings.retention.text_days:
            run.counts["texts_dropped"] = _drop_texts(home, now - timedelta(days=days))
        with home.db.write() as connection:
            run.counts["runs_dropped"] = tidying.drop_runs(connection, now - KEEP_RUNS)
        run.counts["logs_dropped"] = _drop_logs(airflow_folder(home) / "logs", now - KEEP_LOGS)
        mail_monthly(home, run)
        refresh_suggestions(home)
        run.counts.update(train_summaries(home))
        analysis_in_use(home)
        tidying.shrink_journal(home.db)
    return run


def _drop_texts(home: Home, before: datetime) -> int:
    with home.db.read() as connection:
        candidates = tidying.expired(connection, before)
    dropped = 0
    with progress("Dropping old text", len(candidates)) as advance:
        for batch in batches(candidates, TEXTS_AT_ONCE):
            with home.db.write() as connection:
                item_ids = tidying.expired(connection, before, batch)  # again: a vote may have come since
                tidying.drop_texts(connection, item_ids)
            dropped += len(item_ids)
            advance(len(batch))
    return dropped


def _drop_logs(folder: Path, before: datetime) -> int:
    """Airflow never removes a log. The files at the top are its services', which hold them open."""
    old = [file for file in folder.glob("*/**/*.log") if file.stat().st_mtime < before.timestamp()]
    for file in old:
        file.unlink(missing_ok=True)
        with suppress(OSError):  # ends at the first folder that is not empty
            for parent in file.relative_to(folder).parents[:-1]:
                (folder / parent).rmdir()
    return len(old)
