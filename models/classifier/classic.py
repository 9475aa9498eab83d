"""The classic recipe: one weight for each frequent word, and an item is relevant when their sum reaches 1."""

from collections import Counter
from itertools import chain

import numpy as np

from models.classifier.inputs import Documents, Labels, Recipe
from models.classifier.objective import Objective, chance
from models.classifier.outcome import Lineage, Outcome, folds
from models.classifier.ranker import PARTS, Ranker
from models.classifier.space import Space, nothing
from models.classifier.weights import Weights, kept_fields
from models.evolution import evolve

WORDS_A_CLASS = 150
THRESHOLD = 1.0
FEWEST_A_CLASS = 5


def has_enough(labels: Labels) -> bool:
    return min(labels.relevant.sum(), (~labels.relevant).sum()) >= FEWEST_A_CLASS


def fit_classic(documents: Documents, labels: Labels, recipe: Recipe, previous: Lineage | None) -> Outcome:
    fold_of, unseen = folds(labels, recipe.plan.seed), chance(np.full(len(labels), -THRESHOLD))
    for fold in np.unique(fold_of) if fold_of.any() else ():
        ranker, _ = evolve_filter(documents, labels.take(fold_of != fold), recipe)
        unseen[fold_of == fold] = ranker.probabilities(documents.take(labels.rows[fold_of == fold]))
    ranker, lineage = evolve_filter(documents, labels, recipe, previous)
    return Outcome(ranker, unseen, np.zeros(0, int), lineage)


def _word_filter(documents: Documents, labels: Labels, recipe: Recipe) -> Space:
    sides = (documents.take(labels.rows[labels.relevant == side]) for side in (True, False))
    counts = (Counter(chain.from_iterable(side.terms())) for side in sides)
    vocabulary = sorted({term for count in counts for term, _ in count.most_common(WORDS_A_CLASS)})
    vocabulary = [term for term in vocabulary if f"keyword:{term}" not in recipe.pruned]
    return Space(vocabulary, None, nothing(len(vocabulary), 0))


def evolve_filter(
    documents: Documents, labels: Labels, recipe: Recipe, previous: Lineage | None = None
) -> tuple[Ranker, Lineage]:
    space, count, plan = _word_filter(documents, labels, recipe), len(labels), recipe.plan
    gains = kept_fields(recipe)
    present = space.features(documents.take(labels.rows)).weighted(gains)
    offset = np.full(count, -THRESHOLD, np.float32)
    objective = Objective(present, nothing(count, 0), offset, labels.relevant, np.ones(count), recipe.fitness, 0)
    names = [f"keyword:{term}" for term in space.vocabulary]
    first = np.random.default_rng(plan.seed).uniform(-1, 1, (plan.population, len(names))).astype(np.float32)
    if previous:
        first[0] = previous.best_for(names)
    evolution = evolve(objective.fitness, first, plan, guide=objective.guide if recipe.guided else None)
    weights = Weights.zero(space)
    weights.keywords = evolution.best
    ranker = Ranker(space, weights, gains, nothing(0), nothing(len(PARTS)), -THRESHOLD, 0.5)
    return ranker, Lineage(names, evolution)
