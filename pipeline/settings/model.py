"""[model]"""

from pathlib import Path
from typing import Literal

from pydantic import Field

from pipeline.settings.section import Section


class Model(Section):
    meaning: bool = True
    encoder: Path | None = None  # a folder with the encoder's files, instead of the download
    recipe: Literal["default", "classic"] = "default"
    seed: int = Field(0, ge=0)

    # A key that is left out takes the recipe's own choice.
    fitness: Literal["loss", "f1", "average_precision", "ndcg"] | None = None
    guided: bool | None = None
    field_gains: bool | None = None
    algorithm: Literal["genetic", "differential"] | None = None
    population: int | None = Field(None, ge=4, le=500)
    generations: int | None = Field(None, ge=1, le=5000)
    patience: int | None = Field(None, ge=0)
    selection: Literal["truncation", "tournament", "rank", "roulette"] | None = None
    top_share: float | None = Field(None, gt=0, le=1)
    tournament_size: int | None = Field(None, ge=2, le=100)
    crossover: Literal["uniform", "one_point", "two_point"] | None = None
    elite: int | None = Field(None, ge=0)
    mutation_rate: float | None = Field(None, ge=0, le=1)
    mutation_size: float | None = Field(None, gt=0, le=100)
    strategy: Literal["rand/1", "best/1"] | None = None
    recombination: Literal["binomial", "exponential"] | None = None
    differential_weight: float | None = Field(None, gt=0, le=2)
    recombination_rate: float | None = Field(None, ge=0, le=1)
