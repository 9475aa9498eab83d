"""A learning curve on the user's own labels."""

from typing import Any

import numpy as np

from models import metrics
from models.classifier.outcome import FOLDS, folds
from models.classifier.training import fit
from pipeline.errors import VedetteError
from pipeline.home import Home
from pipeline.progress import progress
from pipeline.rank.inputs import MOST_LABELS, judgements, read_interests, recipe_of, training_set
from pipeline.rank.versions import encoder_in_use

SIZES = (0, 25, 50, 100, 200, 400, 1000, 3000)
ENOUGH_TO_JUDGE = 500  # labels; with more, fewer folds are needed


def learning_curve(home: Home) -> list[dict[str, Any]]:
    """The figures of models that learn from more and more labels, each judged on stories that it has not seen."""
    with_vectors, recipe = bool(encoder_in_use(home)), recipe_of(home.settings.model)
    with home.db.read() as connection:
        items, labels = training_set(connection, judgements(connection)[-MOST_LABELS:], with_vectors)
    relevant, others = int(labels.relevant.sum()), int((~labels.relevant).sum())
    if min(relevant, others) < FOLDS:
        raise VedetteError(
            f"A learning curve needs {FOLDS} relevant stories and {FOLDS} others; there are {relevant} and {others}. "
            "Vote on more, or import labels and run `vedette prepare`."
        )
    interests = read_interests(home, home.settings.interests, with_vectors)
    fold_of = folds(labels, recipe.plan.seed)
    tested = np.unique(fold_of)[: -(-FOLDS * ENOUGH_TO_JUDGE // len(labels))]
    most = min(int((fold_of != fold).sum()) for fold in tested)
    sizes, judged = [*(size for size in SIZES if size < most), most], np.isin(fold_of, tested)
    shuffled = np.random.default_rng(recipe.plan.seed).permutation(len(labels))
    curve = []
    with progress("Evaluating", len(sizes) * len(tested)) as advance:
        for size in sizes:
            scores, predicted = np.zeros(len(labels)), np.zeros(len(labels), bool)
            for fold in tested:
                learned, held = shuffled[fold_of[shuffled] != fold][:size], fold_of == fold
                ranker = fit(items.documents, labels.take(learned), interests, recipe).ranker
                scores[held] = ranker.probabilities(items.documents.take(labels.rows[held]))
                predicted[held] = scores[held] >= ranker.threshold
                advance(1)
            length = home.settings.digest.length
            figures = metrics.figures(labels.relevant[judged], scores[judged], predicted[judged], length)
            curve.append({"learned_from": size, **figures})
    return curve
