"""Search by words and by meaning. Each function gives item ids, best first."""

import threading
from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from pipeline.errors import UsageError
from pipeline.home import Home
from pipeline.meaning import encode
from pipeline.prepare.reading import competitor_term
from pipeline.store import prepared, search
from pipeline.store.database import Database
from pipeline.text import COMPETITOR, Matcher
from pipeline.text.characters import clean
from pipeline.text.words import terms_around

LONGEST_QUERY = 500  # characters
TERMS_TO_COMPARE = 12  # for "more like this" without vectors
INT8_SCALE = 400  # a unit vector's 384 components stay within 127/400 of zero


def by_words(home: Home, query: str, limit: int) -> list[int]:
    """Items that hold every word, in any of its forms. A competitor is found under all of its names."""
    query = _checked(query)
    matches = Matcher([one.model_copy(update={"exclude": [], "require": []}) for one in home.settings.competitors])
    named = matches.find(query).matches
    with home.db.read() as connection:
        index = search.WordIndex(connection)
        found = []
        for language in index.languages():  # the query's own is unknown, so it is read as each
            found.append(_holding_all(index, terms_around(query, language, ()), language))
            if named:
                rest = [term for term in terms_around(query, language, named) if term != COMPETITOR]
                found.append(_holding_all(index, [competitor_term(m.competitor) for m in named] + rest, language))
    if not found:
        return []
    item_ids, scores = map(np.concatenate, zip(*found, strict=True))
    return list(dict.fromkeys(_best(item_ids, scores, 2 * limit)))[:limit]


def by_meaning(home: Home, query: str, limit: int) -> list[int]:
    """The nearest items, in any language."""
    if not home.settings.model.meaning:
        raise UsageError("Search by meaning needs `meaning = true` under [model]. Search by words instead.")
    query = _checked(query)
    return _vectors(home).nearest(home.db, encode(home, [query], remember=False)[0], limit) if query else []


def more_like(home: Home, item_id: int, limit: int) -> list[int]:
    """Other items that mean the same; without vectors, those that share its rarer words."""
    with home.db.read() as connection:
        (vector,) = prepared.load_vectors(connection, [item_id])
    if home.settings.model.meaning and vector.any():
        found = _vectors(home).nearest(home.db, vector, limit + 1)
    else:
        found = _sharing_words(home, item_id, limit + 1)
    return [other for other in found if other != item_id][:limit]


def _checked(query: str) -> str:
    if len(query) > LONGEST_QUERY:
        raise UsageError(f"A search can be {LONGEST_QUERY} characters long at most.")
    return clean(query).strip()


def _holding_all(index: search.WordIndex, terms: Sequence[str], language: str) -> tuple[np.ndarray, np.ndarray]:
    item_ids, scores = np.zeros(0, int), np.zeros(0)
    for number, term in enumerate(dict.fromkeys(terms)):
        holders, weights = index.find(term, language)
        gains = weights / (weights + 2.0)  # repeats count for less and less
        if number:
            item_ids, old, new = np.intersect1d(item_ids, holders, return_indices=True)
            scores = scores[old] + gains[new]
        else:
            item_ids, scores = holders, gains
        if not len(item_ids):
            break
    # Coarse, so that among matches that are about as good the newest comes first.
    return item_ids, np.round(5 * scores / max(1, len(set(terms))))


def _sharing_words(home: Home, item_id: int, limit: int) -> list[int]:
    with home.db.read() as connection:
        ((title, body),) = prepared.load_words(connection, [item_id])
        language, index = prepared.language_of(connection, item_id) or "", search.WordIndex(connection)
        terms = [term for term in dict.fromkeys(title + body) if term != COMPETITOR][:TERMS_TO_COMPARE]
        holders = [index.find(term, language)[0] for term in terms]
    if not holders:
        return []
    sizes = np.array([len(ids) for ids in holders])
    item_ids, places = np.unique(np.concatenate(holders), return_inverse=True)
    return _best(item_ids, np.bincount(places, np.repeat(1 / np.log(2 + sizes), sizes)), limit)


def _best(item_ids: np.ndarray, scores: np.ndarray, limit: int) -> list[int]:
    if 0 < limit < len(scores):
        enough = scores >= np.partition(scores, -limit)[-limit]
        item_ids, scores = item_ids[enough], scores[enough]
    return item_ids[np.lexsort((-item_ids, -scores))[:limit]].tolist()


class _Vectors:
    """The archive's vectors, a byte a component. Only blocks that have changed are read again."""

    def __init__(self) -> None:
        self._blocks: dict[int, tuple[int, np.ndarray, np.ndarray]] = {}
        self._guard = threading.Lock()

    def nearest(self, db: Database, vector: np.ndarray, limit: int) -> list[int]:
        with self._guard, db.read() as connection:
            for block, version in search.block_versions(connection).items():
                if block not in self._blocks or self._blocks[block][0] != version:
                    item_ids, matrix = search.block_vectors(connection, block)
                    small = np.rint(matrix * INT8_SCALE).clip(-127, 127).astype(np.int8)
                    self._blocks[block] = version, np.array(item_ids, int), small
            blocks = list(self._blocks.values())
        if not blocks:
            return []
        closeness = np.concatenate([small.astype(np.float32) @ vector for _, _, small in blocks])
        return _best(np.concatenate([item_ids for _, item_ids, _ in blocks]), closeness, limit)


_in_memory: WeakKeyDictionary[Database, _Vectors] = WeakKeyDictionary()


def _vectors(home: Home) -> _Vectors:
    return _in_memory.setdefault(home.db, _Vectors())
