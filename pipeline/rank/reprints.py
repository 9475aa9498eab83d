"""Which items are copies of one text. Other reports of the same development still have words of their own to teach."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection

from pipeline.store import scores

SHARED = 0.8  # of the shorter one's terms, so that an extract is a reprint of its article


def originals(connection: Connection, item_ids: Sequence[int]) -> dict[int, int]:
    """For each item that is prepared, the first of these items that it reprints, or else itself."""
    stories, members = scores.stories_of(connection, item_ids), defaultdict(list)
    for item_id in filter(stories.__contains__, item_ids):
        members[stories[item_id][1]].append(item_id)
    retold = [item_id for group in members.values() if len(group) > 1 for item_id in group]
    found = {item_id: item_id for item_id in stories}
    texts: dict[int, dict[int, set[str]]] = defaultdict(dict)
    for item_id, title, body, *_ in scores.load_inputs(connection, retold, with_vectors=False):
        terms, earlier = set(f"{title} {body}".split()), texts[stories[item_id][1]]
        copied = (key for key, other in earlier.items() if len(terms & other) >= SHARED * min(len(terms), len(other)))
        found[item_id] = next(copied, item_id)
        earlier.setdefault(found[item_id], terms)
    return found
