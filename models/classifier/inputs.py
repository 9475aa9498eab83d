"""What the classifier is given."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from typing import Literal, Self

import numpy as np

from models.evolution.plan import Plan

CHUNK = 500  # documents; their terms and likenesses then stay in the processor's cache


@dataclass
class Documents:
    titles: list[str]  # terms, separated by spaces
    bodies: list[str]
    vectors: np.ndarray  # one row each; no columns when meaning is off
    sources: list[str]
    passing: np.ndarray  # 0 for a story about a competitor, near 1 for a passing mention

    def __len__(self) -> int:
        return len(self.titles)

    def take(self, rows: Sequence[int] | np.ndarray) -> Self:
        columns = (getattr(self, column.name) for column in fields(self))
        return type(self)(*(c[rows] if isinstance(c, np.ndarray) else [c[row] for row in rows] for c in columns))  # type: ignore[arg-type]

    def chunks(self) -> Iterator[Self]:
        """At least one, though it may be empty."""
        for start in range(0, max(len(self), 1), CHUNK):
            yield self.take(np.arange(start, min(start + CHUNK, len(self))))

    def terms(self) -> Iterator[list[str]]:
        return (f"{title} {body}".split() for title, body in zip(self.titles, self.bodies, strict=True))


@dataclass
class Labels:
    rows: np.ndarray  # of the documents
    relevant: np.ndarray
    groups: np.ndarray  # labels of one group are never split between training and checking
    ages: np.ndarray  # in days

    @classmethod
    def of(cls, rows: Sequence[int] | np.ndarray, relevant: Sequence[bool] | np.ndarray) -> Self:
        """Labels of one age, on unrelated documents."""
        return cls(np.array(rows, int), np.array(relevant, bool), np.array(rows, int), np.zeros(len(rows)))

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, which: np.ndarray) -> Self:
        return type(self)(self.rows[which], self.relevant[which], self.groups[which], self.ages[which])


@dataclass
class Interests:
    sentences: list[str]
    terms: list[str]
    words: list[str]  # the terms as they are written
    encode: Callable[[Sequence[str]], np.ndarray] | None = None  # texts to unit vectors; None when meaning is off


@dataclass(frozen=True)
class Recipe:
    name: Literal["default", "classic"] = "default"
    plan: Plan = field(default_factory=lambda: Plan(population=16, mutation_rate=0, patience=5, tolerance=1e-4))
    fitness: Literal["loss", "f1", "average_precision", "ndcg"] = "loss"
    guided: bool = True
    field_gains: bool = False
    pruned: frozenset[str] = frozenset()  # what to leave out, as "keyword:term", "source:name" or "field:title"


CLASSIC = Recipe("classic", Plan(population=100, generations=100, patience=0, top_share=0.2), "f1", guided=False)
