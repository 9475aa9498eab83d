"""Which documents a label would teach the model most about."""

from collections.abc import Sequence

import numpy as np

from models.classifier.space import unit

LIKENESS = 0.5  # what a document loses for being like one that is chosen, beside 1 for the greatest doubt
SAME_KIND = 0.6  # and, spread over the queue, for each one chosen with its language or competitor


def doubt(probabilities: np.ndarray) -> np.ndarray:
    return 4 * probabilities * (1 - probabilities)


def most_instructive(
    probabilities: np.ndarray, vectors: np.ndarray, kinds: Sequence[Sequence[str]], length: int
) -> list[int]:
    """The rows of doubtful documents that differ from each other. `kinds` are columns, such as their languages."""
    if not len(probabilities):
        return []
    meaning = unit(vectors - vectors.mean(axis=0))
    worth, likeness = doubt(probabilities), np.zeros(len(probabilities))
    columns = [np.array(column) for column in kinds]
    chosen: list[int] = []
    for _ in range(min(length, len(probabilities))):
        chosen.append(row := int((worth - LIKENESS * likeness).argmax()))
        likeness = np.maximum(likeness, meaning @ meaning[row])
        worth -= SAME_KIND / length * sum(column == column[row] for column in columns)
        worth[row] = -np.inf
    return chosen
