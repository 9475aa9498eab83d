"""What training gives back."""

from dataclasses import dataclass

import numpy as np

from models.classifier.inputs import Labels
from models.classifier.ranker import Ranker
from models.evolution import Evolution

FOLDS = 4


@dataclass
class Lineage:
    """How a model's weights came about."""

    genes: list[str]  # each as "kind:name"; the kinds are keyword, source, meaning, topic, landmark, interests, ...
    evolution: Evolution

    def best_for(self, genes: list[str]) -> np.ndarray:
        """The best individual, carried over to other genes. Topics and landmarks are new in each training."""
        known = dict(zip(self.genes, self.evolution.best.tolist(), strict=True))
        return np.array([0 if gene.startswith(("topic:", "landmark:")) else known.get(gene, 0) for gene in genes], "f4")


@dataclass
class Outcome:
    ranker: Ranker
    unseen: np.ndarray  # each label's probability from a model that was trained without it
    examples: np.ndarray  # the rows of the documents that are the ranker's examples
    lineage: Lineage | None = None  # None when the labels were too few to learn from
    half_life: float | None = None  # days after which a label counts half
    wrong_rate: float | None = None  # the share of the labels that seem to be mistakes


def folds(labels: Labels, seed: int) -> np.ndarray:
    """Each label's fold. A group stays together, and the groups with a relevant label are dealt out evenly."""
    groups, group_of = np.unique(labels.groups, return_inverse=True)
    shuffled = np.random.default_rng(seed).permutation(len(groups))
    any_relevant = np.bincount(group_of, labels.relevant, len(groups)) > 0
    dealt = shuffled[np.argsort(any_relevant[shuffled], kind="stable")]
    return (dealt.argsort() % FOLDS)[group_of]
