"""Trains one new version, compares it with the last, and stores it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sqlalchemy import Connection

from models import metrics
from models.classifier import storage
from models.classifier.outcome import Outcome
from models.classifier.training import fit
from models.classifier.weights import FIELDS
from pipeline import clock
from pipeline.home import Home
from pipeline.rank.inputs import MOST_LABELS, Judgement, judgements, read_interests, recipe_of, training_set
from pipeline.rank.stored import Check, StoredModel, load_lineage, load_model
from pipeline.rank.versions import encoder_in_use, settings_hash
from pipeline.store import models, scores, state

FEWEST_TO_COMPARE, FEWEST_A_CLASS = 20, 3  # labels that the last model has not seen
KEPT = {"ranker": 30, "check": 30, "lineage": 3}  # versions; figures are kept for good


def fit_judgements(home: Home, judged: Sequence[Judgement], interests: Sequence[str]) -> Outcome:
    """The same classifier on any judgements of prepared items, such as lead marks. Nothing is stored."""
    with_vectors = bool(encoder_in_use(home))
    with home.db.read() as connection:
        items, labels = training_set(connection, judged[-MOST_LABELS:], with_vectors)
    return fit(items.documents, labels, read_interests(home, interests, with_vectors), recipe_of(home.settings.model))


def train_version(home: Home) -> dict[str, int]:
    encoder, recipe = encoder_in_use(home), recipe_of(home.settings.model)
    with home.db.read() as connection:
        settings = settings_hash(home, connection)
        recipe = replace(recipe, pruned=frozenset(state.get(connection, models.PRUNED) or ()))
        last_vote, votes = models.vote_marks(connection)
        row: dict[str, Any] = {"last_vote": last_vote, "votes": votes, "items": models.prepared_count(connection)}
        judged = judgements(connection)[-MOST_LABELS:]
        items, labels = training_set(connection, judged, bool(encoder))
        last = models.newest(connection, accepted=True)
        alike = last and (last.recipe, last.encoder) == (recipe.name, encoder)
        lineage = load_lineage(connection, last.version) if last and alike else None
        rival = load_model(connection, last.version) if last and last.settings == settings else None
        fresh = _new_to(connection, rival, judged) if rival else np.zeros(len(judged), bool)

    interests = read_interests(home, home.settings.interests, bool(encoder))
    outcome = fit(items.documents, labels, interests, recipe, lineage)
    ids = np.array(items.ids, int)
    check = Check(
        ids[labels.rows], labels.relevant, outcome.unseen, items.languages[: len(labels)], ids[outcome.examples]
    )
    figures = _figures(outcome, check, home.settings.digest.length)

    accepted = True
    if rival and last and last.trained and _enough_to_compare(relevant := labels.relevant[fresh]):
        ours, theirs = outcome.unseen[fresh], rival.ranker.probabilities(items.documents.take(labels.rows[fresh]))
        accepted = not metrics.clearly_worse(relevant, ours, theirs)
        new, old = metrics.average_precision(relevant, np.array([ours, theirs])).tolist()
        figures["comparison"] = {"with": last.version, "labels": len(relevant), "this": new, "that": old}

    row |= {"created": clock.now(), "recipe": recipe.name, "settings": settings, "encoder": encoder}
    row |= {"trained": bool(outcome.lineage), "labels": len(labels), "accepted": accepted, "figures": figures}
    parts = {"ranker": outcome.ranker, "check": check, "lineage": outcome.lineage}
    packed = {name: storage.dump(part) for name, part in parts.items() if part}
    with home.db.write() as connection:
        _expire(connection, models.add(connection, row, packed))
    return {"models": 1, "labels": len(labels)}


def _new_to(connection: Connection, model: StoredModel, judged: Sequence[Judgement]) -> np.ndarray:
    """Which are of developments that it has not learned from. On a repeated vote it would win by memory."""
    learned = model.check.item_ids.tolist()
    stories = scores.stories_of(connection, sorted({*learned, *(judgement.item_id for judgement in judged)}))
    known = {stories[item_id][1] for item_id in learned if item_id in stories}
    return np.array([stories[judgement.item_id][1] not in known for judgement in judged], bool)


def _enough_to_compare(relevant: np.ndarray) -> bool:
    return len(relevant) >= FEWEST_TO_COMPARE and min(relevant.sum(), (~relevant).sum()) >= FEWEST_A_CLASS


def _figures(outcome: Outcome, check: Check, length: int) -> dict[str, Any]:
    ranker, languages = outcome.ranker, np.array(check.languages)

    def among(rows: np.ndarray | slice) -> dict[str, float | None]:
        return metrics.figures(check.relevant[rows], check.unseen[rows], check.unseen[rows] >= ranker.threshold, length)

    return {
        "overall": among(slice(None)),
        "by_language": {language: among(languages == language) for language in sorted(set(check.languages))},
        "length": length,
        "threshold": ranker.threshold,
        "gains": dict(zip(FIELDS, ranker.gains.tolist(), strict=True)),
        "half_life_days": outcome.half_life,
        "wrong_label_rate": outcome.wrong_rate,
        "best_by_generation": outcome.lineage.evolution.best_by_generation if outcome.lineage else [],
        "mean_by_generation": outcome.lineage.evolution.mean_by_generation if outcome.lineage else [],
    }


def _expire(connection: Connection, newest: int) -> None:
    accepted = models.newest(connection, accepted=True)
    needed = [state.get(connection, models.PINNED) or newest, accepted.version if accepted else newest]
    for name, count in KEPT.items():
        models.drop_parts(connection, name, before=newest - count + 1, but=needed)
