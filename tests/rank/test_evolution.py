import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.evolution import Plan, evolve, scattered

TARGET = np.linspace(-1, 1, 8)
PLANS = [
    *(Plan(selection=name) for name in ("truncation", "tournament", "rank", "roulette")),
    *(Plan(crossover=name) for name in ("one_point", "two_point")),
    *(
        Plan(algorithm="differential", strategy=strategy, recombination=recombination, differential_weight=0.7)
        for strategy in ("rand/1", "best/1")
        for recombination in ("binomial", "exponential")
    ),
]


def nearness(population):
    return -((population - TARGET) ** 2).sum(axis=1)


def run(plan, fitness=nearness, **options):
    return evolve(fitness, scattered(np.zeros(len(TARGET)), 1.0, plan), plan, **options)


@pytest.mark.parametrize("plan", PLANS)
def test_every_part_finds_the_optimum_and_never_loses_its_best(plan):
    result = run(replace(plan, generations=150, patience=0))
    assert np.abs(result.best - TARGET).max() < 0.15
    assert result.best_by_generation == sorted(result.best_by_generation)
    assert len(result.mean_by_generation) == 151
    assert np.array_equal(result.population[0], result.winners[-1])


@given(st.sampled_from(PLANS), st.integers(0, 1000))
def test_a_run_is_repeatable_and_stays_within_bounds(plan, seed):
    plan = replace(plan, seed=seed, generations=3)
    before = random.getstate()
    first, second = (run(plan, bounds=(0, 0.5)) for _ in range(2))
    assert np.array_equal(first.population, second.population)
    assert first.population.min() >= 0 and first.population.max() <= 0.5
    assert random.getstate() == before


def test_it_stops_on_convergence():
    result = run(Plan(generations=500, patience=7), lambda population: np.zeros(len(population)))
    assert len(result.best_by_generation) == 8


def test_a_guide_mutates_the_children():
    plan = Plan(generations=20, mutation_rate=0)
    assert run(plan, guide=lambda children, best, rng: (children + TARGET) / 2).fitness > -1e-4 > run(plan).fitness


@pytest.mark.parametrize("plan", PLANS)
def test_individuals_that_cannot_be_judged_die_out(plan):
    result = run(plan, lambda population: np.where(population[:, 0] > 0, np.nan, nearness(population)))
    assert result.best[0] <= 0
    assert np.isfinite(result.mean_by_generation).all()
