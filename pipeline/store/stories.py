"""The items of a development, as readers are shown them."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection, Row, func, select

from pipeline.store.database import batches
from pipeline.store.tables.collected import items, texts
from pipeline.store.tables.prepared import mentions, prepared
from pipeline.store.tables.ranked import scores

OPENING_CHARACTERS = 6000
LARGEST_ID = 2**31 - 1  # the databases refuse to compare an id with a larger number


def members(connection: Connection, developments: Sequence[int]) -> dict[int, list[Row]]:
    query = select(
        items, prepared.c.language, prepared.c.story, prepared.c.development, scores.c.score, scores.c.predicted
    ).select_from(prepared.join(items).outerjoin(scores))
    found = defaultdict(list)
    for batch in batches([each for each in developments if 0 < each <= LARGEST_ID]):
        for row in connection.execute(query.where(prepared.c.development.in_(batch))):
            found[row.development].append(row)
    return found


def openings(connection: Connection, item_ids: Sequence[int]) -> dict[int, str]:
    query = select(texts.c.item_id, func.substr(texts.c.text, 1, OPENING_CHARACTERS))
    return {
        item_id: text
        for batch in batches(item_ids)
        for item_id, text in connection.execute(query.where(texts.c.item_id.in_(batch)))
    }


def prominences(connection: Connection, item_ids: Sequence[int]) -> dict[int, dict[str, float]]:
    found: dict[int, dict[str, float]] = defaultdict(dict)
    for batch in batches(item_ids):
        for row in connection.execute(select(mentions).where(mentions.c.item_id.in_(batch))):
            found[row.item_id][row.competitor] = row.prominence
    return found
