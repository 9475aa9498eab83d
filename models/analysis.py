"""What a model's weights are worth: each tried alone, each left out, and how far evolution agrees on them."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import entr, softmax

WEIGHTS_TRIED = np.linspace(-4, 4, 17)  # in log odds: for holding a word, or for one standard deviation of a field
BINS = 9
LAST_WINNERS = 8
SETTLED = 0.6  # an entropy impact; at this, most individuals share one or two bins


def entropy_impact(shares: np.ndarray, outcomes: int) -> np.ndarray:
    """For each row, 1 minus its normalised entropy: 0 where it is spread evenly, and 1 where it is all in one place."""
    return np.clip(1 - entr(shares).sum(axis=1) / np.log(max(outcomes, 2)), 0, 1)


def class_weights(relevant: np.ndarray) -> np.ndarray:
    """Both classes count alike, and together as many as the balanced labels that would tell as much."""
    return 2 * np.where(relevant, 1 - relevant.mean(), relevant.mean())


@dataclass
class Trials:
    """Features that were each varied alone over WEIGHTS_TRIED, with all others at 0. A row is a feature."""

    evidence: np.ndarray  # the log likelihood of the labels, less that under a coin toss
    whole: float  # the evidence of a perfect model

    @property
    def fitness(self) -> np.ndarray:
        """0 is a coin toss and 1 is perfect."""
        return self.evidence / self.whole

    @property
    def impact(self) -> np.ndarray:
        """How narrowly the labels pin each weight down."""
        return entropy_impact(softmax(self.evidence, axis=1), len(WEIGHTS_TRIED))


def vary_numbers(values: np.ndarray, relevant: np.ndarray) -> Trials:
    """For features that are a number for each label, one to a column."""
    weights = class_weights(relevant)
    centred = values.T - (values.T @ weights / weights.sum())[:, None]
    standard = centred / np.maximum(np.sqrt(centred**2 @ weights / weights.sum()), 1e-6)[:, None]
    return _vary(standard, weights * relevant, weights * ~relevant, weights.sum())


def vary_presence(held: sparse.csr_array, relevant: np.ndarray) -> Trials:
    """For features that a label has or lacks. Those that have one are all alike, so counting them is enough."""
    weights = class_weights(relevant)
    yes, no, half = held.T @ (weights * relevant), held.T @ (weights * ~relevant), weights.sum() / 2
    share = (yes + no) / weights.sum()
    levels = np.column_stack([1 - share, -share])
    return _vary(levels, np.column_stack([yes, half - yes]), np.column_stack([no, half - no]), weights.sum())


def _vary(levels: np.ndarray, yes: np.ndarray, no: np.ndarray, total: float) -> Trials:
    losses = [_loss(weight * levels, yes, no).sum(axis=1) for weight in WEIGHTS_TRIED]
    return Trials(total * np.log(2) - np.column_stack(losses), total * np.log(2))


def _loss(logits: np.ndarray, yes: np.ndarray, no: np.ndarray) -> np.ndarray:
    return yes * np.logaddexp(0, -logits) + no * np.logaddexp(0, logits)


def cost_of_dropping(shares: sparse.csr_array, logits: np.ndarray, relevant: np.ndarray) -> np.ndarray:
    """The log likelihood that the model loses without each column of `shares`: what a feature adds to the logits."""
    entries, weights = shares.tocoo(), class_weights(relevant)
    # The model's odds allow for how rare relevant stories are, and the weights make them as common as the others.
    balanced = (logits - np.log(relevant.mean() / (1 - relevant.mean())))[entries.row]
    sides = (weights * relevant)[entries.row], (weights * ~relevant)[entries.row]
    return np.bincount(entries.col, _loss(balanced - entries.data, *sides) - _loss(balanced, *sides), shares.shape[1])


def settledness(individuals: np.ndarray) -> np.ndarray:
    """Each gene's entropy impact over these individuals, in bins that run from minus to plus its largest value."""
    reach = np.maximum(np.abs(individuals).max(axis=0), 1e-12)
    bins = np.minimum((individuals / reach + 1) / 2 * BINS, BINS - 1).astype(int)
    shares = np.column_stack([(bins == number).mean(axis=0) for number in range(BINS)])
    return entropy_impact(shares, min(BINS, len(individuals)))


def last_winners(winners: np.ndarray) -> np.ndarray:
    """Never the first half of a short run, in which every weight is still on its way."""
    return winners[-max(2, min(LAST_WINNERS, len(winners) // 2)) :]


def precision_recall(relevant: np.ndarray, scores: np.ndarray, most: int = 120) -> list[tuple[float, float, float]]:
    """(threshold, recall, precision) at up to `most` thresholds, the highest first."""
    order = np.argsort(-scores, kind="stable")
    ranked, hits = scores[order], relevant[order].cumsum()
    ends = np.flatnonzero(np.diff(ranked, append=-np.inf))  # a threshold cannot part equal scores
    if len(ends) > most:  # evenly in recall, as it is drawn
        ends = np.union1d(ends[np.searchsorted(hits[ends], np.linspace(0, hits[-1], most - 1))], ends[-1:])
    return [(float(ranked[end]), float(hits[end] / hits[-1]), float(hits[end] / (end + 1))) for end in ends]
