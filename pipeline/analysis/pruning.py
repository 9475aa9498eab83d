"""Leaves out what adds nothing, once a second run has shown that the ranking is no worse for it."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from models import metrics
from models.classifier.training import fit
from pipeline.analysis.report import FEWEST_A_CLASS, KINDS, PRUNING, model_report
from pipeline.errors import UsageError
from pipeline.home import Home
from pipeline.rank.inputs import MOST_LABELS, judgements, read_interests, recipe_of, training_set
from pipeline.rank.training import train_version
from pipeline.rank.versions import encoder_in_use
from pipeline.store import models, state

TOLERANCE = 0.002  # of average precision


def prune(home: Home, kinds: Collection[str] = KINDS, version: int | None = None) -> dict[str, Any]:
    """Returns the check's result. `version` is the model whose report the user was reading."""
    with home.db.lock("training"):
        report = model_report(home)
        if not report.model or not report.can_check:
            raise UsageError(f"Checking a pruning takes a model with {FEWEST_A_CLASS} votes of each kind.")
        if version not in (None, report.model["version"]):
            raise UsageError("The model has changed since that report. Read the new one first.")
        before = {f"{kind}:{name}": label for kind in KINDS for name, label in report.pruned[kind].items()}
        proposed = {f"{kind}:{name}": label for kind in kinds for name, label in report.idle[kind].items()}
        if not proposed:
            raise UsageError("There is nothing of that kind to prune." if kinds else "Choose what to prune.")
        result = check(home, before, before | proposed) | {"tried": len(proposed), "version": report.model["version"]}
        labels = before | proposed if result["kept"] else before
        with home.db.write() as connection:
            state.put(connection, models.PRUNED, sorted(labels))
            state.put(connection, PRUNING, result | {"labels": labels})
        if result["kept"]:
            train_version(home)
    return result


def check(home: Home, before: Collection[str], after: Collection[str]) -> dict[str, Any]:
    """Trains twice from scratch, on the same folds, and compares the two on the labels that each left out."""
    with_vectors, recipe = bool(encoder_in_use(home)), recipe_of(home.settings.model)
    with home.db.read() as connection:
        items, labels = training_set(connection, judgements(connection)[-MOST_LABELS:], with_vectors)
    interests = read_interests(home, home.settings.interests, with_vectors)

    def quality(pruned: Collection[str]) -> float:
        outcome = fit(items.documents, labels, interests, replace(recipe, pruned=frozenset(pruned)))
        return float(metrics.average_precision(labels.relevant, outcome.unseen))

    old, new = quality(before), quality(after)
    return {"before": old, "after": new, "kept": new >= old - TOLERANCE}


def restore(home: Home) -> int:
    """Undoes every pruning, and returns how many things are back."""
    with home.db.lock("training"):
        with home.db.write() as connection:
            names = state.get(connection, models.PRUNED) or []
            state.put(connection, models.PRUNED, [])
            state.put(connection, PRUNING, None)
        if names:
            train_version(home)
    return len(names)
