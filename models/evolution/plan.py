"""The choices that make up one run of the engine."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

# A population has one row an individual and one column a gene.
# Judges a whole population at once: one number an individual, and higher is better.
Fitness = Callable[[np.ndarray], np.ndarray]
# A mutation that knows the problem: (children, the best individual so far, random numbers) -> mutated children.
Guide = Callable[[np.ndarray, np.ndarray, np.random.Generator], np.ndarray]


@dataclass(frozen=True)
class Plan:
    algorithm: Literal["genetic", "differential"] = "genetic"
    population: int = 24
    generations: int = 60
    patience: int = 10  # stop after this many generations that gain no more than `tolerance`; 0: never
    tolerance: float = 1e-5
    seed: int = 0

    # The genetic algorithm
    selection: Literal["truncation", "tournament", "rank", "roulette"] = "truncation"
    top_share: float = 0.25  # who may breed under truncation
    tournament_size: int = 3
    crossover: Literal["uniform", "one_point", "two_point"] = "uniform"
    elite: int = 1  # the best individuals, kept unchanged
    mutation_rate: float = 0.05  # the share of genes that blind mutation moves
    mutation_size: float = 0.3

    # Differential evolution, where a child replaces its parent only if it is as fit
    strategy: Literal["rand/1", "best/1"] = "best/1"
    recombination: Literal["binomial", "exponential"] = "binomial"
    differential_weight: float = 0.5
    recombination_rate: float = 0.9
