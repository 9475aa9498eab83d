"""What the documents tell before any label: their vocabulary, topics and neighbours."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from models.classifier.inputs import Documents, Interests, Recipe
from models.classifier.space import LANDMARKS, Features, Space, nothing, unit

MOST_TERMS = 30_000
FEW_DOCUMENTS = 200  # among so few, a term that is seen once still counts
TOPICS = 50
EXAMPLES = 1500
MOST_SOURCES = 1000


@dataclass
class Survey:
    """A space, and the documents that it was made from as they lie in it."""

    space: Space
    features: Features
    examples: np.ndarray  # rows of the documents
    nearness: np.ndarray
    neighbours: np.ndarray

    def __len__(self) -> int:
        return len(self.features.passing)

    @classmethod
    def of(cls, space: Space, documents: Documents, examples: np.ndarray) -> "Survey":
        features = space.features(documents)
        space.example_meaning, space.example_topics = features.meaning[examples], unit(features.topics[examples])
        return cls(space, features, examples, *space.surroundings(features))


def survey(documents: Documents, interests: Interests, labelled: np.ndarray, recipe: Recipe) -> Survey:
    rng = np.random.default_rng(recipe.plan.seed)
    holders = term_counts(documents)
    common = [term for term, count in holders.most_common(MOST_TERMS) if count > 1 or len(documents) < FEW_DOCUMENTS]
    kept = [term for term in common if f"keyword:{term}" not in recipe.pruned]
    vocabulary = list(dict.fromkeys([*kept, *interests.terms]))
    rarity = 1 + np.log((1 + len(documents)) / (1 + np.array([holders[term] for term in vocabulary], np.float32)))
    space = Space(vocabulary, rarity, nothing(len(vocabulary), 0))
    space.topics, space.topic_centre = _topics(space.features(documents).keywords, rng)
    if len(sources := Counter(documents.sources)) > 1:
        space.sources = [
            source for source, _ in sources.most_common(MOST_SOURCES) if f"source:{source}" not in recipe.pruned
        ]
    if interests.encode:
        # Shrunk, or a handful of documents about one subject would lose that subject.
        space.centre = documents.vectors.sum(axis=0) / np.float32(len(documents) + 10)
        space.interests = unit(interests.encode(interests.sentences) - space.centre)
    landmarks = rng.permutation(labelled)[:LANDMARKS]
    others = rng.permutation(np.setdiff1d(np.arange(len(documents)), landmarks))
    return Survey.of(space, documents, np.concatenate([landmarks, others])[:EXAMPLES].astype(int))


def term_counts(documents: Documents) -> Counter[str]:
    """How many documents hold each term."""
    holders: Counter[str] = Counter()
    for terms in documents.terms():
        holders.update(dict.fromkeys(terms).keys())  # not a set, whose order differs from run to run
    return holders


def _topics(keywords: sparse.csr_array, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Latent semantic analysis by a randomised decomposition, scaled to give documents a length near 1."""
    count = min(TOPICS, keywords.shape[0] // 10, keywords.shape[1] // 10)
    if count < 2 or not keywords.nnz:
        return nothing(keywords.shape[1], 0), nothing(0)
    basis = rng.standard_normal((keywords.shape[0], 2 * count), np.float32)
    for _ in range(4):
        basis = np.linalg.qr(keywords @ (keywords.T @ basis))[0]
    spanned = keywords.T @ basis
    topics = unit((spanned @ np.linalg.eigh(spanned.T @ spanned)[1][:, -count:]).T).T
    located = keywords @ topics
    scale = np.float32(1 / max(np.sqrt(located.var(axis=0).sum()), 0.05))
    return np.ascontiguousarray(topics * scale), located.mean(axis=0) * scale
