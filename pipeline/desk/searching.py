"""Search, with its hits gathered into stories."""

from collections.abc import Callable
from typing import Literal

from pipeline.desk.reading import stories_for
from pipeline.errors import UsageError
from pipeline.home import Home
from pipeline.search import by_meaning, by_words, more_like
from pipeline.store import browsing
from pipeline.stories import Story

MOST_RESULTS = 200
MOST_HITS = 5000

By = Literal["words", "meaning"]


class MeaningIsOff(UsageError):
    pass


def search(home: Home, user: str, query: str, by: By, limit: int) -> list[Story]:
    if by == "meaning" and not home.settings.model.meaning:
        raise MeaningIsOff("Search by meaning needs `meaning = true` under [model] in vedette.toml.")
    if not query.strip():
        return []
    find = by_meaning if by == "meaning" else by_words
    found, hits = _developments(home, lambda count: find(home, query, count), limit)
    return stories_for(home, user, found, hits=hits if by == "words" else ())


def similar(home: Home, user: str, story: Story, limit: int) -> list[Story]:
    found, _ = _developments(home, lambda count: more_like(home, story.item_id, count), limit + 1)
    return stories_for(home, user, [each for each in found if each != story.development][:limit])


def _developments(home: Home, find: Callable[[int], list[int]], limit: int) -> tuple[list[int], set[int]]:
    """With the items that were found."""
    hits = limit * 5  # reprints share a development
    while True:
        item_ids = find(hits)
        with home.db.read() as connection:
            developments = browsing.developments_of(connection, item_ids)
        if len(developments) >= limit or len(item_ids) < hits or hits >= MOST_HITS:
            return developments[:limit], set(item_ids)
        hits = min(hits * 5, MOST_HITS)
