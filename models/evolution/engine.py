"""The loop that every kind of evolution shares."""

import random
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from deap import tools

from models.evolution.differential import Differential
from models.evolution.genetic import Genetic
from models.evolution.plan import Fitness, Guide, Plan

WINNERS_KEPT = 20

_random_in_use = threading.RLock()


@dataclass
class Evolution:
    best: np.ndarray  # the fittest individual of any generation
    fitness: float
    best_by_generation: list[float]
    mean_by_generation: list[float]
    winners: np.ndarray  # the best individual of each of the last generations, oldest first
    population: np.ndarray  # the last generation, best first


def scattered(centre: np.ndarray, spread: float, plan: Plan) -> np.ndarray:
    """A first generation: `centre` itself, and the others at random around it."""
    offsets = spread * np.random.default_rng(plan.seed).standard_normal((plan.population, len(centre)), np.float32)
    offsets[0] = 0
    return centre + offsets


def evolve(
    fitness: Fitness,
    population: np.ndarray,
    plan: Plan,
    bounds: tuple[float | np.ndarray, float | np.ndarray] | None = None,
    guide: Guide | None = None,
) -> Evolution:
    """Evolves a first generation, the same way every time. `bounds` are the lowest and highest value of each gene."""
    rng = np.random.default_rng(plan.seed)
    logbook = tools.Logbook()
    winners: deque[np.ndarray] = deque(maxlen=WINNERS_KEPT)

    def judged(individuals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if bounds:
            individuals = np.clip(individuals, *bounds).astype(individuals.dtype, copy=False)
        values = np.asarray(fitness(individuals), float)
        return individuals, np.where(np.isnan(values), -np.inf, values)

    with _seeded(plan.seed):
        breeder = (Genetic if plan.algorithm == "genetic" else Differential)(plan, population.shape[1], rng)
        population, values = judged(population)
        best, record, last_gain, mark = population[0], -np.inf, 0, -np.inf
        for generation in range(plan.generations + 1):
            if generation:
                children = breeder.breed(population, values)
                children, theirs = judged(guide(children, best, rng) if guide else children)
                population, values = breeder.survive(population, values, children, theirs)
            winners.append(population[values.argmax()].copy())
            viable = values[np.isfinite(values)]
            logbook.record(best=float(values.max()), mean=float(viable.mean()) if len(viable) else -np.inf)
            if values.max() > record:
                best, record = winners[-1], float(values.max())
            if record > mark + plan.tolerance:
                last_gain, mark = generation, record
            if plan.patience and generation - last_gain >= plan.patience:
                break
    last = population[np.argsort(-values, kind="stable")]
    return Evolution(best, record, logbook.select("best"), logbook.select("mean"), np.array(winners), last)


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """DEAP draws from the process's own generator."""
    with _random_in_use:
        before = random.getstate()
        random.seed(seed)
        try:
            yield
        finally:
            random.setstate(before)
