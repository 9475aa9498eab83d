"""The stories that a user is asked to vote on."""

from collections.abc import Collection

from pipeline.desk.reading import stories_for
from pipeline.home import Home
from pipeline.rank.teach import teach_queue
from pipeline.store import browsing
from pipeline.stories import Story

QUEUE_LENGTH = 10


def stories_to_teach(home: Home, user: str, seen: Collection[int]) -> list[Story]:
    item_ids = teach_queue(home, QUEUE_LENGTH + len(seen))
    with home.db.read() as connection:
        developments = browsing.developments_of(connection, item_ids)
    return stories_for(home, user, [each for each in developments if each not in seen][:QUEUE_LENGTH])
