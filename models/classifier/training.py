"""Fits the classifier: evolves its weights, checks them on labels left out, and calibrates on that check."""

from dataclasses import replace

import numpy as np

from models import metrics
from models.classifier import classic
from models.classifier.calibration import MIDPOINT, SLOPE, best_threshold, calibrate
from models.classifier.genome import Genes, Genome
from models.classifier.inputs import Documents, Interests, Labels, Recipe
from models.classifier.objective import chance
from models.classifier.outcome import Lineage, Outcome, folds
from models.classifier.prior import prior_weights
from models.classifier.ranker import Ranker, on_one_core
from models.classifier.survey import Survey, survey
from models.classifier.weights import FIELDS, Weights, kept_fields
from models.evolution import Evolution, Plan, evolve, scattered

NEIGHBOURS = 0.35  # their share in a document's sum
NEIGHBOURS_FROM = 100  # documents; among fewer, the nearest are not near
PRESUMED = 0.1  # unlabelled documents taken as not relevant, for each label
PRESUMED_RATIO = 4  # or as many as give this many others for each relevant label
HALF_LIVES = (120.0, 14.0, 3.0)  # days; a shorter one is taken when the newest labels show that minds have changed
NEWEST = 50  # labels, at least, on which that is judged
EVEN = np.ones(len(FIELDS), np.float32)


@on_one_core
def fit(
    documents: Documents, labels: Labels, interests: Interests, recipe: Recipe, previous: Lineage | None = None
) -> Outcome:
    """`documents` are the labelled ones and a sample of the others. Evolution starts from `previous`."""
    if recipe.name == "classic":
        if classic.has_enough(labels):
            return classic.fit_classic(documents, labels, recipe, previous)
        interests = replace(interests, encode=None)
    found = survey(documents, interests, labels.rows, recipe)
    trainer = Trainer(Genes(found, prior_weights(found, interests)), labels, recipe)
    outcome = trainer.learned(previous) if len(labels) and recipe.name != "classic" else trainer.unlearned()
    outcome.ranker.interests = interests.sentences
    return outcome


class Trainer:
    def __init__(self, genes: Genes, labels: Labels, recipe: Recipe) -> None:
        self.genes, self.survey, self.labels, self.recipe = genes, genes.survey, labels, recipe
        self.unlabelled = np.setdiff1d(np.arange(len(self.survey)), labels.rows)
        # Scores are standardised on documents whose labels, if they have any, cannot have swollen them.
        self.typical = self.unlabelled if len(self.unlabelled) >= 100 else np.arange(len(self.survey))
        self.presumed = self._presumed_negatives()
        self.share = NEIGHBOURS if len(self.survey) >= NEIGHBOURS_FROM else 0.0

    def unlearned(self) -> Outcome:
        ranker, probabilities = self._ranker(self.genes.start, EVEN, SLOPE, MIDPOINT)
        return Outcome(ranker, probabilities[self.labels.rows], self.survey.examples)

    def learned(self, previous: Lineage | None) -> Outcome:
        labels = self.labels
        half_life, unseen = self._best_half_life()
        counts = _recency(labels.ages, half_life)
        kept = kept_fields(self.recipe)
        gains = kept * (self._gains(unseen * kept, counts) if self.recipe.field_gains else EVEN)
        genome, evolution = self._evolved(labels, counts, previous)
        sums = unseen @ gains
        slope, midpoint, wrong = calibrate(sums[labels.rows], labels.relevant, counts, sums[self.presumed])
        ranker, probabilities = self._ranker(genome.weights(evolution.best), gains, slope, midpoint)
        checked, lineage = chance(slope * (sums[labels.rows] - midpoint)), Lineage(genome.names(), evolution)
        # Votes take the best stories out of the unlabelled ones, but tomorrow's news will hold such stories again.
        probabilities[labels.rows] = checked
        ranker.threshold = best_threshold(probabilities)
        return Outcome(ranker, checked, self.survey.examples, lineage, half_life, wrong)

    def _presumed_negatives(self) -> np.ndarray:
        """Votes fall on the top of the ranking, so the bottom would otherwise never be seen.

        They come from the half of the unlabelled documents that is least like the relevant ones, old or new.
        """
        labels, features = self.labels, self.survey.features
        relevant, count = labels.relevant, int(PRESUMED * len(labels))
        count = max(count, int(PRESUMED_RATIO * relevant.sum() - (~relevant).sum()))
        likeness = self.genes.offset
        if relevant.any():
            ages, rows = labels.ages[relevant], labels.rows[relevant]
            counts = np.array([_recency(ages, half_life) for half_life in HALF_LIVES], np.float32)
            alike = sum(block @ (counts @ block[rows]).T for block in (features.meaning, features.topics))
            alike += features.keywords @ (counts @ features.keywords[rows]).T
            likeness = likeness + ((alike - alike.mean(axis=0)) / (alike.std(axis=0) + 1e-9)).max(axis=1)
        lower = self.unlabelled[np.argsort(likeness[self.unlabelled], kind="stable")][: len(self.unlabelled) // 2]
        return np.random.default_rng(self.recipe.plan.seed).permutation(lower)[:count]

    def _evolved(
        self, labels: Labels, counts: np.ndarray, previous: Lineage | None = None, presumed: np.ndarray | None = None
    ) -> tuple[Genome, Evolution]:
        presumed = self.presumed if presumed is None else presumed
        genome = Genome(
            self.genes,
            np.concatenate([labels.rows, presumed]),
            np.concatenate([labels.relevant, np.zeros(len(presumed), bool)]),
            np.concatenate([counts, np.full(len(presumed), counts.mean())]),
            self.recipe.fitness,
        )
        objective, plan, guided = genome.objective, self.recipe.plan, self.recipe.guided
        first = scattered(np.zeros(objective.genes, np.float32), 0.001 if guided else 0.1, plan)
        if previous:
            first[1::2] += previous.best_for(genome.names())
        return genome, evolve(objective.fitness, first, plan, guide=objective.guide if guided else None)

    def _out_of_fold(self, counts: np.ndarray) -> np.ndarray:
        """For each labelled or presumed document, its standardised sum by field from a model that did not see it."""
        fold_of = folds(self.labels, self.recipe.plan.seed)
        presumed_fold = np.arange(len(self.presumed)) % (fold_of.max() + 1)
        unseen = np.zeros((len(self.survey), len(FIELDS)), np.float32)
        for fold in range(fold_of.max() + 1):
            kept, weights = fold_of != fold, self.genes.start
            if kept.any():
                presumed = self.presumed[presumed_fold != fold]
                genome, evolution = self._evolved(self.labels.take(kept), counts[kept], presumed=presumed)
                weights = genome.weights(evolution.best)
            own = weights.by_field(self.survey.features, self.survey.nearness)
            blended = (1 - self.share) * own + self.share * (self.survey.neighbours @ own[self.survey.examples])
            blended -= blended[self.typical].mean(axis=0)
            rows = np.concatenate([self.labels.rows[~kept], self.presumed[presumed_fold == fold]])
            unseen[rows] = blended[rows] / _spread(blended[self.typical].sum(axis=1))
        return unseen

    def _best_half_life(self) -> tuple[float, np.ndarray]:
        """The longest, unless it does clearly worse on the newest labels than a shorter one."""
        labels = self.labels
        newest = labels.ages <= np.sort(labels.ages)[:NEWEST][-1]
        tried = HALF_LIVES if np.ptp(labels.ages) > HALF_LIVES[-1] and not newest.all() else HALF_LIVES[:1]
        unseen = np.array([self._out_of_fold(_recency(labels.ages, half_life)) for half_life in tried])
        relevant, sums = labels.relevant[newest], unseen[:, labels.rows[newest]].sum(axis=2)
        best = int(metrics.average_precision(relevant, sums).argmax())
        if best and not metrics.clearly_worse(relevant, sums[0], sums[best], margin=0):
            best = 0
        return tried[best], unseen[best]

    def _gains(self, unseen: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """The gains of whole fields that rank the unseen labels best, held near 1 while labels are few."""
        by_field, relevant = unseen[self.labels.rows], self.labels.relevant
        doubt = 1 / max(counts[relevant].sum(), 1)

        def fitness(gains: np.ndarray) -> np.ndarray:
            return metrics.average_precision(relevant, gains @ by_field.T) - doubt * (np.log(gains) ** 2).sum(axis=1)

        plan = Plan(algorithm="differential", generations=25, seed=self.recipe.plan.seed)
        return evolve(fitness, scattered(EVEN, 0.3, plan), plan, bounds=(0.25, 3.0)).best

    def _ranker(self, weights: Weights, gains: np.ndarray, slope: float, midpoint: float) -> tuple[Ranker, np.ndarray]:
        """The finished model, and its probability for each document."""
        found: Survey = self.survey
        own = weights.by_field(found.features, found.nearness) * gains
        examples = self.share * own[found.examples].sum(axis=1)
        parts = np.column_stack([(1 - self.share) * own, found.neighbours @ examples])
        usual = parts[self.typical].sum(axis=0) / max(len(self.typical), 1)
        sums = (parts - usual).sum(axis=1)
        scale = slope / _spread(sums[self.typical])
        probabilities = chance(scale * sums - slope * midpoint)
        scaled = Weights.zero(found.space).plus(weights, scale * (1 - self.share))
        threshold = best_threshold(probabilities)
        ranker = Ranker(found.space, scaled, gains, scale * examples, scale * usual, -slope * midpoint, threshold)
        return ranker, probabilities


def _spread(sums: np.ndarray) -> float:
    return max(float(sums.std()), 0.2) if len(sums) else 1.0


def _recency(ages: np.ndarray, half_life: float) -> np.ndarray:
    """How much each label counts. The newest counts 1, so a pause in voting forgets nothing."""
    return np.maximum(0.5 ** ((ages - ages.min()) / half_life), half_life / HALF_LIVES[0] / 10)
