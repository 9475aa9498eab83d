"""The genes of the default recipe: what each stands for, and how they become weights."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from models.classifier.objective import Objective
from models.classifier.survey import Survey
from models.classifier.weights import Weights

# How far one unit of a gene moves a sum. Genes are penalised alike, so this is how readily each kind learns.
KEYWORD, MEANING, TOPIC, LANDMARK, INTERESTS, SOURCE, MENTION, BIAS = 0.8, 1.0, 0.8, 1.7, 0.2, 0.3, 0.3, 1.0
PRIOR = 0.3  # the interests' weight when all genes are 0
PASSING = -1.0  # and that of a passing mention
SMOOTHING = 8  # imagined labels, at the usual rate, for each keyword


@dataclass
class Genes:
    """The dense genes' values for every surveyed document, which all folds share."""

    survey: Survey
    prior: Weights

    def __post_init__(self) -> None:
        features, nearness = self.survey.features, self.survey.nearness
        # Landmarks overlap; their genes are the independent directions among them (Nyström's method).
        sizes, directions = np.linalg.eigh(nearness[self.survey.examples[: nearness.shape[1]]])
        self.untangle = LANDMARK * directions[:, sizes > 1e-2] / np.sqrt(sizes[sizes > 1e-2])
        closeness = self.prior.by_field(features, nearness).sum(axis=1, keepdims=True)
        self.start = Weights.zero(self.survey.space).plus(self.prior, PRIOR)
        self.start.passing += PASSING
        blocks = {
            "meaning": MEANING * features.meaning,
            "topic": TOPIC * features.topics,
            "landmark": nearness @ self.untangle,
            "interests": INTERESTS * closeness,
            "mention": MENTION * features.passing[:, None],
        }
        self.sizes = {kind: block.shape[1] for kind, block in blocks.items()} | {"bias": 1}
        dense = np.hstack(list(blocks.values()))
        centre = dense.sum(axis=0) / max(len(dense), 1)
        self.dense = np.column_stack([dense - centre, np.full(len(dense), BIAS)]).astype(np.float32)
        self.offset = self.start.by_field(features, nearness).sum(axis=1)
        self.offset -= self.offset.sum() / max(len(dense), 1)


class Genome:
    """The genes for one set of labels: one for each keyword and source that they hold, then the dense ones."""

    def __init__(self, genes: Genes, rows: np.ndarray, relevant: np.ndarray, weights: np.ndarray, measure: str) -> None:
        self.genes, features = genes, genes.survey.features
        keywords = features.keywords[rows]
        self.keywords = np.flatnonzero(np.bincount(keywords.indices, minlength=keywords.shape[1]))
        keywords = keywords[:, self.keywords]
        rate = np.clip(weights[relevant].sum() / weights.sum(), 0.01, 0.99)
        # A keyword learns the faster, the more telling it is: by its smoothed log odds.
        held = (keywords > 0).T @ np.column_stack([weights * relevant, weights * ~relevant])
        odds = (held[:, 0] / rate + SMOOTHING) / (held[:, 1] / (1 - rate) + SMOOTHING)
        self.scale = (KEYWORD * (1 + np.abs(np.log(odds)))).astype(np.float32)
        keywords.data *= self.scale[keywords.indices]
        self.sources = genes.survey.space.sources
        sources = SOURCE * sparse.eye_array(len(self.sources) + 1, dtype=np.float32, format="csr")[:, 1:]
        thin = sparse.hstack([keywords, sources[features.sources[rows]]], "csr")
        balanced = weights * np.where(relevant, 0.5 / rate, 0.5 / (1 - rate))
        self.objective = Objective(thin, genes.dense[rows], genes.offset[rows], relevant, balanced, measure)

    def names(self) -> list[str]:
        """Each gene as "kind:name", such as "keyword:merger" or "meaning:17"."""
        vocabulary = self.genes.survey.space.vocabulary
        return [
            *(f"keyword:{vocabulary[column]}" for column in self.keywords),
            *(f"source:{source}" for source in self.sources),
            *(f"{kind}:{number}" for kind, size in self.genes.sizes.items() for number in range(size)),
        ]

    def weights(self, individual: np.ndarray) -> Weights:
        """Topics and interests are folded into the keywords, so a score stays a plain sum. The bias is left out."""
        genes = self.genes
        cuts = np.cumsum([len(self.keywords), len(self.sources), *genes.sizes.values()])[:-1]
        keywords, sources, meaning, topics, landmarks, interests, mention, _ = np.split(individual, cuts)
        weights = genes.start.plus(genes.prior, INTERESTS * interests[0])
        weights.keywords += TOPIC * (genes.survey.space.topics @ topics)
        weights.keywords[self.keywords] += self.scale * keywords
        weights.sources[1:] += SOURCE * sources
        weights.meaning += MEANING * meaning
        weights.landmarks += genes.untangle @ landmarks
        weights.passing = np.minimum(weights.passing + MENTION * mention, PASSING / 2)
        return weights
