"""Differential evolution, for which DEAP has no operators."""

import numpy as np

from models.evolution.plan import Plan


class Differential:
    def __init__(self, plan: Plan, genes: int, rng: np.random.Generator) -> None:
        self.plan, self.genes, self.rng = plan, genes, rng

    def breed(self, population: np.ndarray, fitness: np.ndarray) -> np.ndarray:
        size = len(population)
        if size < 4:
            raise ValueError("differential evolution needs a population of at least 4")
        # Three different individuals for each target, none of them the target itself.
        offsets = 1 + self.rng.random((size, size - 1)).argsort(axis=1)[:, :3].T
        first, second, third = (np.arange(size) + offsets) % size
        origin = population[fitness.argmax() if self.plan.strategy == "best/1" else first]
        donors = origin + self.plan.differential_weight * (population[second] - population[third])
        return np.where(self._from_donor(size), donors, population)

    def survive(
        self, population: np.ndarray, fitness: np.ndarray, children: np.ndarray, theirs: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        return np.where((theirs >= fitness)[:, None], children, population), np.maximum(theirs, fitness)

    def _from_donor(self, size: int) -> np.ndarray:
        """At least one gene always comes from the donor."""
        rate = self.plan.recombination_rate
        past_start = (np.arange(self.genes) - self.rng.integers(self.genes, size=(size, 1))) % self.genes
        if self.plan.recombination == "binomial":
            return (self.rng.random((size, self.genes), np.float32) < rate) | (past_start == 0)
        return past_start < self.rng.geometric(max(1 - rate, 1e-12), (size, 1))
