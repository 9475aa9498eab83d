"""The engine beside plain DEAP, on the same features, population and generations: `python -m benchmarks.evolution`."""

import argparse
import random
import time

import numpy as np
from deap import algorithms, base, creator, tools
from scipy import sparse
from threadpoolctl import threadpool_limits

from models import metrics
from models.classifier.objective import Objective
from models.evolution import Plan, evolve

PLAN = Plan(population=100, generations=100, patience=0, selection="tournament", elite=0)


def problem(labels: int, words: int) -> Objective:
    """Which of the words each item holds, and labels that follow from hidden weights."""
    rng = np.random.default_rng(0)
    present = sparse.csr_array((rng.random((labels, words)) < 30 / words).astype(np.float32))
    relevant = present @ rng.normal(size=words) > 4
    nothing, threshold = np.zeros((labels, 0), np.float32), np.full(labels, -1, np.float32)
    return Objective(present, nothing, threshold, relevant, np.ones(labels), "f1", 0)


def ours(objective: Objective, first: np.ndarray) -> float:
    return evolve(objective.fitness, first, PLAN).fitness


def plain(objective: Objective, first: np.ndarray) -> float:
    """eaSimple on lists. Each evaluation is one sparse product, so only the engine differs."""
    random.seed(0)
    toolbox = base.Toolbox()
    toolbox.register("evaluate", lambda one: (metrics.f1(objective.relevant, objective.thin @ np.array(one) >= 1),))
    toolbox.register("select", tools.selTournament, tournsize=PLAN.tournament_size)
    toolbox.register("mate", tools.cxUniform, indpb=0.5)
    toolbox.register("mutate", tools.mutGaussian, mu=0, sigma=PLAN.mutation_size, indpb=PLAN.mutation_rate)
    population, best = [creator.Individual(row) for row in first.tolist()], tools.HallOfFame(1)
    algorithms.eaSimple(population, toolbox, 1.0, 1.0, PLAN.generations, halloffame=best, verbose=False)
    return best[0].fitness.values[0]


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    creator.create("Merit", base.Fitness, weights=(1.0,))
    creator.create("Individual", list, fitness=creator.Merit)
    threadpool_limits(1)
    for labels, words in ((400, 300), (2000, 2000)):
        objective = problem(labels, words)
        first = np.random.default_rng(0).uniform(-1, 1, (PLAN.population, words)).astype(np.float32)
        seconds = []
        for engine in (ours, plain):
            start = time.process_time()
            f1 = engine(objective, first)
            seconds.append(time.process_time() - start)
            print(f"{labels} labels, {words} genes, {engine.__name__}: {seconds[-1]:.2f} s of CPU, F1 {f1:.3f}")
        print(f"{seconds[1] / seconds[0]:.1f} times as fast")
