"""Gives each prepared item its story, by comparing it with the items of the days around it."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from datetime import timedelta

import numpy as np
from sqlalchemy import Connection, Row

from pipeline import clock
from pipeline.home import Home
from pipeline.progress import progress
from pipeline.store import grouping, mentions, prepared
from pipeline.store.database import batches

WINDOW = timedelta(days=14)
MOST_COMPARED = 60_000  # of the window's items, the newest; this bounds the memory
MOST_COMPARED_IN_THE_PAST = 5_000  # so that a few old articles do not make a daily run read the archive
MOST_AT_ONCE = 20_000


def group_stories(home: Home) -> Counter[str]:
    """One process at a time does this, since each story depends on those before it."""
    counts: Counter[str] = Counter()
    with home.db.lock("grouping stories"):
        with home.db.read() as connection:
            waiting = grouping.ungrouped(connection)
        with progress("Grouping", len(waiting)) as advance:
            while waiting:
                size = min(MOST_AT_ONCE, bisect_right(waiting, waiting[0].dated + WINDOW, key=lambda row: row.dated))
                now, waiting = waiting[:size], waiting[size:]
                with home.db.read() as connection:
                    places = _places(connection, now, home.settings.model.meaning)
                with home.db.write() as connection:
                    grouping.save(connection, places)
                counts["stories"] += sum(item_id == story for item_id, (story, _) in places.items())
                counts["updates"] += sum(item_id == turn != story for item_id, (story, turn) in places.items())
                advance(size)
    return counts


def _places(connection: Connection, waiting: Sequence[Row], meaning: bool) -> dict[int, tuple[int, int]]:
    from models.stories.grouping import group  # SciPy, which a run with nothing to do never needs
    from models.stories.likeness import Reports

    alone = {row.item_id: (row.item_id, row.item_id) for row in waiting}
    if not (new := grouping.reports(connection, list(alone))):
        return alone
    recent = new[-1].dated > clock.now() - WINDOW
    limit = MOST_COMPARED if recent else max(MOST_COMPARED_IN_THE_PAST, len(new))
    old = grouping.grouped_reports(connection, new[0].dated - WINDOW, new[-1].dated + WINDOW, limit)
    rows = old + new
    item_ids = [row.item_id for row in rows]
    vectors = np.zeros((len(rows), prepared.DIMENSIONS), np.float32) if meaning else None
    if vectors is not None:
        for part in batches(range(len(rows))):
            vectors[part[0] : part[-1] + 1] = prepared.load_vectors(connection, item_ids[part[0] : part[-1] + 1])
    competitors = mentions.load(connection, item_ids)
    reports = Reports(
        terms=[row.terms for row in rows],
        vectors=vectors,
        competitors=[competitors.get(item_id, {}) for item_id in item_ids],
        languages=[row.language or "" for row in rows],
        days=np.array([row.dated.timestamp() / 86_400 for row in rows]),
        headlines=np.array([row.headline for row in rows]),
        frames=np.array([row.frame for row in rows]),
        stages=np.array([row.stage for row in rows]),
        aggregated=np.array([row.aggregated for row in rows]),
    )
    found = group(reports, item_ids, [(row.story, row.development) for row in old])
    return alone | dict(zip(item_ids[len(old) :], found, strict=True))
