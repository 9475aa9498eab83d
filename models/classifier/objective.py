"""What evolution is judged by, and the mutation that knows which labels an individual gets wrong."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from models import metrics

PENALTY = 0.25  # on the square of each gene, against the loss summed over the labels
RANKING_PENALTY = 0.1  # of that, for the measures that do not reward certainty


def chance(logits: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-np.clip(logits, -30, 30)))


@dataclass
class Objective:
    """A genome's sums are `offset + thin @ its first genes + dense @ the rest`, and relevant from 0 upwards."""

    thin: sparse.csr_array
    dense: np.ndarray
    offset: np.ndarray
    relevant: np.ndarray
    weights: np.ndarray
    measure: str = "loss"
    penalty: float = PENALTY

    def __post_init__(self) -> None:
        self.signs = np.where(self.relevant, 1, -1).astype(np.float32)
        self.weights = self.weights.astype(np.float32)
        self._transposed = self.thin.T
        self._last_best: np.ndarray | None = None

    @property
    def genes(self) -> int:
        return self.thin.shape[1] + self.dense.shape[1]

    def sums(self, population: np.ndarray) -> np.ndarray:
        """For a whole population, in one sparse and one dense product."""
        split = self.thin.shape[1]
        return (self.thin @ population[..., :split].T + self.dense @ population[..., split:].T).T + self.offset

    def fitness(self, population: np.ndarray) -> np.ndarray:
        sums = self.sums(population)
        size = self.penalty * np.einsum("ij,ij->i", population, population) / self.weights.sum()
        if self.measure == "loss":
            margins = self.signs * sums
            losses = np.maximum(-margins, 0) + np.log1p(np.exp(-np.abs(margins)))
            return -losses @ self.weights / self.weights.sum() - size
        if self.measure == "f1":
            return metrics.f1(self.relevant, sums >= 0, self.weights) - RANKING_PENALTY * size
        measure = metrics.ndcg if self.measure == "ndcg" else metrics.average_precision
        return measure(self.relevant, sums) - RANKING_PENALTY * size

    def guide(self, children: np.ndarray, best: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Moves the genes of the items that the best gets wrong, and repeats its last move, each by a random step."""
        wrong = chance(-self.signs * self.sums(best))
        errors = self.weights * self.signs * wrong
        pull = np.concatenate([self._transposed @ errors, errors @ self.dense]) - 2 * self.penalty * best
        bend = (self.weights * wrong * (1 - wrong)) @ (self.sums(pull) - self.offset) ** 2
        step = pull @ pull / max(bend + 2 * self.penalty * (pull @ pull), 1e-12)
        last_move = best - (best if self._last_best is None else self._last_best)
        self._last_best = best
        steps = np.column_stack([step * rng.lognormal(0, 0.5, len(children)), rng.uniform(0, 1.2, len(children))])
        return children + steps.astype(np.float32) @ np.array([pull, last_move])
