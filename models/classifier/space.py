"""From documents to numbers."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

import numpy as np
from scipy import sparse

from models.classifier.inputs import Documents
from models.classifier.lexicon import Lexicon

TITLE, LEAD, BODY = range(3)
LEAD_TERMS = 25
LANDMARKS = 500
LANDMARK_REACH = 0.3
NEIGHBOUR_REACH = 0.05
NEIGHBOUR_TOPICS = 0.3  # their share in likeness, beside meaning; they do not cross languages
REPRINT = 0.97  # a likeness above which two documents are one


def nothing(*shape: int) -> np.ndarray:
    return np.zeros(shape, np.float32)


def unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1e-9)[:, None]


@dataclass
class Features:
    keywords: sparse.csr_array
    places: np.ndarray  # for each entry of `keywords`, where the term first stands: TITLE, LEAD or BODY
    topics: np.ndarray
    meaning: np.ndarray
    closeness: np.ndarray  # to each interest
    sources: np.ndarray  # 0 for an unknown one
    passing: np.ndarray

    def weighted(self, gains: np.ndarray) -> sparse.csr_array:
        """The keywords, with a gain for each of the three places."""
        known = self.keywords
        return sparse.csr_array((known.data * gains[self.places], known.indices, known.indptr), known.shape)

    @property
    def closest(self) -> np.ndarray:
        return self.closeness.max(axis=1) if self.closeness.shape[1] else nothing(len(self.passing))


@dataclass
class Space:
    """What is known without labels. Examples are stored documents; the first of them also serve as landmarks."""

    vocabulary: list[str]
    rarity: np.ndarray | None  # of each term; None: a term is just present or absent
    topics: np.ndarray  # terms by topics
    topic_centre: np.ndarray = field(default_factory=lambda: nothing(0))
    centre: np.ndarray = field(default_factory=lambda: nothing(0))  # the mean vector
    interests: np.ndarray = field(default_factory=lambda: nothing(0, 0))
    sources: list[str] = field(default_factory=list)
    example_meaning: np.ndarray = field(default_factory=lambda: nothing(0, 0))
    example_topics: np.ndarray = field(default_factory=lambda: nothing(0, 0))

    @cached_property
    def columns(self) -> dict[str, int]:
        return {term: column for column, term in enumerate(self.vocabulary)}

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(self.vocabulary)

    def features(self, documents: Documents) -> Features:
        pieces = [self._keywords(chunk) for chunk in documents.chunks()]
        keywords = sparse.vstack([piece for piece, _ in pieces], "csr") if len(pieces) > 1 else pieces[0][0]
        vectors = documents.vectors[:, : len(self.centre)]
        meaning = unit(vectors - self.centre) * vectors.any(axis=1, keepdims=True)
        source_numbers = {source: number for number, source in enumerate(self.sources, 1)}
        return Features(
            keywords,
            np.concatenate([places for _, places in pieces]),
            keywords @ self.topics - self.topic_centre,
            meaning,
            meaning @ self.interests.T,
            np.array([source_numbers.get(source, 0) for source in documents.sources], int),
            documents.passing,
        )

    def surroundings(self, features: Features) -> tuple[np.ndarray, np.ndarray]:
        """Each document's nearness to the landmarks, and each example's share in its neighbourhood."""
        alike = features.meaning @ self.example_meaning.T
        nearness = np.exp((alike[:, : LANDMARKS if len(self.centre) else 0] - 1) / np.float32(LANDMARK_REACH))
        share = NEIGHBOUR_TOPICS if len(self.centre) else 1.0
        alike *= (1 - share) / NEIGHBOUR_REACH
        alike += (share / NEIGHBOUR_REACH * unit(features.topics)) @ self.example_topics.T
        np.putmask(alike, alike > REPRINT / NEIGHBOUR_REACH, -1 / NEIGHBOUR_REACH)
        np.exp(alike, out=alike)
        alike /= np.maximum(alike.sum(axis=1, keepdims=True), 1e-30)
        return nearness, alike

    def _keywords(self, documents: Documents) -> tuple[sparse.csr_array, np.ndarray]:
        count, width = len(documents), len(self.vocabulary)
        pairs = zip(documents.titles, documents.bodies, strict=True)
        columns, lengths = self._lexicon.find(list(chain.from_iterable(pairs)))
        in_title, in_body = lengths.reshape(count, 2).T
        in_lead = np.minimum(in_body, LEAD_TERMS)
        spans = np.column_stack([in_title, in_lead, in_body - in_lead]).ravel()
        # One sort of (row, column, place), packed in a number, finds where each term first stands.
        bits = width.bit_length() + 2
        starts = (np.arange(count, dtype=np.int32)[:, None] << bits) + np.array([TITLE, LEAD, BODY], np.int32)
        keys = np.sort((np.repeat(starts.ravel(), spans) + (columns << 2))[columns >= 0])
        firsts = np.flatnonzero(np.diff(keys >> 2, prepend=np.int32(-1)))
        keys, times = keys[firsts], np.diff(firsts, append=len(keys))
        rows, columns = keys >> bits, (keys & ((1 << bits) - 1)) >> 2
        values = np.ones(len(keys), np.float32)
        if self.rarity is not None:
            values = self.rarity[columns] * (1 + np.log(times, dtype=np.float32))
            values /= np.sqrt(np.bincount(rows, values**2, count)).astype(np.float32)[rows]
        ends = np.searchsorted(rows, np.arange(count + 1, dtype=np.int32)).astype(np.int32)
        return sparse.csr_array((values, columns, ends), (count, width)), (keys & 3).astype(np.int8)
