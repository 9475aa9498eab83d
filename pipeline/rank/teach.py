"""A short queue of the stories that would teach the model most."""

from collections import defaultdict

import numpy as np
from sqlalchemy import Row

from models.classifier.teaching import most_instructive
from pipeline.home import Home
from pipeline.store import mentions, scores
from pipeline.store.prepared import load_vectors

NEWEST = 5000  # items to choose among
SHORTLIST = 5  # for each place in the queue, and each language


def teach_queue(home: Home, length: int) -> list[int]:
    """Item ids, one for each story; none is of a development that anyone has voted on."""
    with home.db.read() as connection:
        by_story: dict[int, Row] = {}
        for row in scores.unvoted_by_doubt(connection, NEWEST):
            by_story.setdefault(row.story or row.item_id, row)
        by_language = defaultdict(list)
        for row in by_story.values():
            by_language[row.language].append(row)
        rows = [row for found in by_language.values() for row in found[: SHORTLIST * length]]
        item_ids = [row.item_id for row in rows]
        vectors, named = load_vectors(connection, item_ids), mentions.load(connection, item_ids)
    competitors = [max(found, key=found.__getitem__) if (found := named.get(key)) else "" for key in item_ids]
    kinds = [row.language or "" for row in rows], competitors
    return [item_ids[row] for row in most_instructive(np.array([row.score for row in rows]), vectors, kinds, length)]
