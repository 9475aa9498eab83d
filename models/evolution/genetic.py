"""The genetic algorithm: DEAP's selection, crossover and mutation, applied to a whole population at once."""

from functools import partial

import numpy as np
from deap import base, tools
from numpy.lib.stride_tricks import sliding_window_view

from models.evolution.plan import Plan

STRIP_WINDOWS = 8192


class Merit(base.Fitness):
    weights = (1.0,)


class Candidate:
    """What DEAP selects: a row of the population, with its fitness."""

    def __init__(self, row: int, fitness: float) -> None:
        self.row, self.fitness = row, Merit((fitness,))


def select(plan: Plan, fitness: np.ndarray, count: int) -> np.ndarray:
    """The rows of `count` parents."""
    if plan.selection == "rank":
        fitness = fitness.argsort().argsort() + 1.0
    elif plan.selection == "roulette":  # the wheel needs slices of a positive size
        floor = fitness[np.isfinite(fitness)].min(initial=np.finfo(np.float32).max)
        fitness = np.maximum(fitness - floor, 0) + 1e-12
    candidates = [Candidate(row, value) for row, value in enumerate(fitness.tolist())]
    if plan.selection == "truncation":
        chosen = tools.selRandom(tools.selBest(candidates, max(1, round(plan.top_share * len(candidates)))), count)
    elif plan.selection == "tournament":
        chosen = tools.selTournament(candidates, count, plan.tournament_size)
    else:
        chosen = tools.selRoulette(candidates, count)
    return np.resize([candidate.row for candidate in chosen], count)


class Genetic:
    """DEAP's uniform crossover and Gaussian mutation take a Python step for every gene of every child.

    So each runs once, over a strip longer than a genome, and a child takes a random window of the strip.
    """

    def __init__(self, plan: Plan, genes: int, rng: np.random.Generator) -> None:
        self.plan, self.genes, self.rng = plan, genes, rng
        length = genes + STRIP_WINDOWS - 1
        if plan.crossover == "uniform":
            self.swaps = sliding_window_view(_swapped(partial(tools.cxUniform, indpb=0.5), length), genes)
        if plan.mutation_rate:
            (noise,) = tools.mutGaussian([0.0] * length, 0.0, plan.mutation_size, plan.mutation_rate)
            self.noise = sliding_window_view(np.array(noise, np.float32), genes)

    def breed(self, population: np.ndarray, fitness: np.ndarray) -> np.ndarray:
        count = max(1, len(population) - self.plan.elite)
        mothers, fathers = select(self.plan, fitness, 2 * count).reshape(2, count)
        children = population[mothers]
        if self.genes > 1:
            children += self._from_father(count) * (population[fathers] - children)  # faster than np.where
        if self.plan.mutation_rate:
            children += self.noise[self.rng.integers(STRIP_WINDOWS, size=count)]
        return children

    def survive(
        self, population: np.ndarray, fitness: np.ndarray, children: np.ndarray, theirs: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        elite = np.argsort(-fitness, kind="stable")[: len(population) - len(children)]
        return np.concatenate([population[elite], children]), np.concatenate([fitness[elite], theirs])

    def _from_father(self, count: int) -> np.ndarray:
        if self.plan.crossover == "uniform":
            return self.swaps[self.rng.integers(STRIP_WINDOWS, size=count)]
        cross = tools.cxOnePoint if self.plan.crossover == "one_point" else tools.cxTwoPoint
        return np.array([_swapped(cross, self.genes) for _ in range(count)])


def _swapped(cross: partial, length: int) -> np.ndarray:
    """Which genes a DEAP crossover exchanges: it is run on a genome of zeros and one of ones."""
    child, _ = cross(bytearray(length), bytearray(b"\1" * length))
    return np.frombuffer(child, bool)
