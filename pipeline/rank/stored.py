"""Stored models, read back."""

from dataclasses import dataclass
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np
from sqlalchemy import Connection

from models.classifier import storage
from models.classifier.ranker import Ranker
from pipeline.home import Home
from pipeline.rank.versions import current_model
from pipeline.store import models

if TYPE_CHECKING:
    from models.classifier.outcome import Lineage


@dataclass
class Check:
    """The labels that a model learned from, each with the probability that it got while it was left out."""

    item_ids: np.ndarray
    relevant: np.ndarray
    unseen: np.ndarray
    languages: list[str]
    example_ids: np.ndarray  # the items that are the ranker's examples


@dataclass
class StoredModel:
    version: int
    ranker: Ranker
    check: Check

    @property
    def reads_vectors(self) -> bool:
        return len(self.ranker.space.centre) > 0


_last_used: WeakKeyDictionary[Home, StoredModel] = WeakKeyDictionary()


def load_model(connection: Connection, version: int) -> StoredModel | None:
    """None if it has expired."""
    ranker, check = (models.part(connection, version, name) for name in ("ranker", "check"))
    return StoredModel(version, storage.load(Ranker, ranker), storage.load(Check, check)) if ranker and check else None


def load_lineage(connection: Connection, version: int) -> "Lineage | None":
    """None if it has expired, or if the model was not evolved."""
    from models.classifier.outcome import Lineage

    data = models.part(connection, version, "lineage")
    return storage.load(Lineage, data) if data else None


def model_in_use(home: Home, connection: Connection) -> StoredModel | None:
    if not (row := current_model(home, connection)):
        return None
    model = _last_used.get(home)
    if (not model or model.version != row.version) and (model := load_model(connection, row.version)):
        _last_used[home] = model
    return model
