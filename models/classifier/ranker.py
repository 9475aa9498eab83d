"""A finished model."""

from dataclasses import dataclass, field

import numpy as np
from threadpoolctl import threadpool_limits

from models.classifier.inputs import Documents
from models.classifier.objective import chance
from models.classifier.space import Features, Space
from models.classifier.weights import FIELDS, Weights

PARTS = (*FIELDS, "neighbours")

# The products are small, and threads that wait for each other on a busy machine make them ten times slower.
on_one_core = threadpool_limits.wrap(limits=1, user_api="blas")


@dataclass
class Ranker:
    """A document's log odds are the sum of its PARTS, less what is usual for each, plus `bias`."""

    space: Space
    weights: Weights
    gains: np.ndarray  # of each of FIELDS
    example_sums: np.ndarray  # what each example gives to a document whose only neighbour it is
    usual: np.ndarray  # the mean of each of PARTS
    bias: float
    threshold: float
    interests: list[str] = field(default_factory=list)

    def parts(self, features: Features, nearness: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
        own = self.weights.by_field(features, nearness) * self.gains
        return np.column_stack([own, neighbours @ self.example_sums]) - self.usual

    @on_one_core
    def logits(self, documents: Documents) -> np.ndarray:
        features = map(self.space.features, documents.chunks())
        sums = [self.parts(chunk, *self.space.surroundings(chunk)).sum(axis=1, dtype=float) for chunk in features]
        return np.concatenate(sums) + self.bias

    def probabilities(self, documents: Documents) -> np.ndarray:
        return chance(self.logits(documents))
