"""The weights of a model, and the sum that they give."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from models.classifier.inputs import Recipe
from models.classifier.space import LANDMARKS, Features, Space, nothing

FIELDS = ("title", "lead", "body", "meaning", "source", "mention")


def kept_fields(recipe: Recipe) -> np.ndarray:
    """A gain for each of FIELDS: 1, or 0 where it is pruned."""
    return np.array([f"field:{name}" not in recipe.pruned for name in FIELDS], np.float32)


@dataclass
class Weights:
    keywords: np.ndarray
    meaning: np.ndarray
    landmarks: np.ndarray
    closeness: np.ndarray  # this and `passing` are one number each
    sources: np.ndarray
    passing: np.ndarray

    @classmethod
    def zero(cls, space: Space) -> Self:
        landmarks = min(LANDMARKS, len(space.example_meaning)) if len(space.centre) else 0
        sizes = len(space.vocabulary), len(space.centre), landmarks, 1, len(space.sources) + 1, 1
        return cls(*map(nothing, sizes))

    def plus(self, other: Self, times: float = 1.0) -> Self:
        names = (part.name for part in fields(self))
        return type(self)(*(getattr(self, name) + np.float32(times) * getattr(other, name) for name in names))

    def by_field(self, features: Features, nearness: np.ndarray) -> np.ndarray:
        """What each of FIELDS adds to each document's sum."""
        keywords, count = features.keywords, len(nearness)
        cells = np.repeat(np.arange(count) * 3, np.diff(keywords.indptr)) + features.places
        words = np.bincount(cells, keywords.data * self.keywords[keywords.indices], 3 * count).reshape(count, 3)
        meaning = features.meaning @ self.meaning + nearness @ self.landmarks + self.closeness * features.closest
        columns = words, meaning, self.sources[features.sources], self.passing * features.passing
        return np.column_stack(columns).astype(np.float32)
