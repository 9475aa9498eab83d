"""The `score` stage."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from pipeline.home import Home
from pipeline.progress import progress
from pipeline.rank.train import renew_model
from pipeline.rank.versions import current_model, model_status
from pipeline.runs import Run, recording
from pipeline.store import models, scores, state
from pipeline.store.database import batches

BATCH = 2000
THREADS = 2  # NumPy and the database release the interpreter for about half of the work
SCORED_WITH = "all scored with"  # the model and the rules' revision, once no score is from any other


def score(home: Home) -> Run:
    """New votes wait for `train`, but a first model, or one for changed settings, is made here."""
    with recording(home, "score") as run, home.db.lock("scoring"):
        renew_model(home, for_new_votes=False)
        with home.db.read() as connection:
            if not (model := current_model(home, connection)):
                return run
            edition = [model.version, models.rules_revision(connection)]
            item_ids = scores.unscored_ids(connection)
            if changed := state.get(connection, SCORED_WITH) != edition:
                item_ids += scores.outdated_ids(connection, *edition)
        if changed:
            _mark(home, None)
        if item_ids:
            run.counts["scored"] = score_items(home, item_ids)
            if not model.trained:
                run.notes.append(model_status(home).note)
        if changed:
            _mark(home, edition)
    return run


def _mark(home: Home, edition: list[int] | None) -> None:
    with home.db.write() as connection:
        state.put(connection, SCORED_WITH, edition)


def score_items(home: Home, item_ids: Sequence[int]) -> int:
    """Stores these items' scores from the model in use, and returns how many."""
    from models.classifier.ranker import on_one_core

    done, threads = 0, ThreadPoolExecutor(THREADS, "scoring")
    try:
        with on_one_core, progress("Scoring", len(item_ids)) as advance:
            for scored in threads.map(partial(_scored, home), batches(item_ids, BATCH)):
                done += _save(home, scored) if scored else 0
                advance(len(scored))
    finally:
        threads.shutdown(cancel_futures=True)
    return done


def _scored(home: Home, item_ids: Sequence[int]) -> list[tuple[int, dict[str, Any]]]:
    """Each item's row of scores, after the reading that it was made from."""
    from pipeline.rank.inputs import load_items
    from pipeline.rank.steering import load_rules, steered_scores
    from pipeline.rank.stored import model_in_use

    with home.db.read() as connection:
        if not (model := model_in_use(home, connection)):
            return []
        rules, revision = load_rules(connection), models.rules_revision(connection)
        items = load_items(connection, item_ids, model.reads_vectors)
    values = steered_scores(model.ranker, items, rules).tolist()
    edition, threshold = {"model": model.version, "rules": revision}, model.ranker.threshold
    return [
        (reading, {"item_id": item_id, "score": value, "predicted": value >= threshold, **edition})
        for item_id, value, reading in zip(items.ids, values, items.readings, strict=True)
    ]


def _save(home: Home, scored: list[tuple[int, dict[str, Any]]]) -> int:
    """An item that was prepared again meanwhile is left."""
    with home.db.write() as connection:
        latest = scores.readings(connection, [row["item_id"] for _, row in scored])
        rows = [row for reading, row in scored if latest[row["item_id"]] == reading]
        scores.save(connection, rows)
    return len(rows)
