"""Gives each prepared item its story."""

from collections import Counter

from pipeline.home import Home
from pipeline.store import grouping, prepared


def group_stories(home: Home) -> Counter[str]:
    with home.db.lock("grouping stories"), home.db.write() as connection:
        ids = [row.item_id for row in grouping.ungrouped(connection)]
        first: dict[str, int] = {}
        titles = [" ".join(title + body[:20]) for title, body in prepared.load_words(connection, ids)]
        stories = [first.setdefault(title, key) for key, title in zip(ids, titles, strict=True)]
        if ids:
            grouping.save(connection, list(zip(ids, stories, stories, strict=True)))
    return Counter(stories=len(first))
