"""One evolution engine over vectors of real numbers, with interchangeable parts.

result = evolve(lambda population: -(population**2).sum(axis=1), first_generation, Plan(generations=50))
"""

from models.evolution.engine import Evolution, evolve, scattered
from models.evolution.plan import Fitness, Guide, Plan

__all__ = ["Evolution", "Fitness", "Guide", "Plan", "evolve", "scattered"]
