"""How today's ranking would move under a keyword rule."""

from dataclasses import dataclass
from typing import NamedTuple

from pipeline.desk.listing import Filters, ranking
from pipeline.desk.reading import stories_for
from pipeline.home import Home
from pipeline.rank.keywords import preview_rule
from pipeline.store import stories
from pipeline.stories import Story

STORIES_COMPARED = 300
MOVES_SHOWN = 12
NOTICEABLE = 0.005  # a smaller change of score does not show on a page


class Move(NamedTuple):
    story: Story
    place: int
    new_place: int
    new_score: float


@dataclass(frozen=True)
class Preview:
    compared: int
    changed: int
    moves: list[Move]  # those nearest the top, before or after

    @property
    def cut_short(self) -> bool:
        return self.compared == STORIES_COMPARED


def preview(home: Home, user: str, word: str, language: str | None, rule: str | None) -> Preview:
    places, _ = ranking(home, user, Filters(), None, STORIES_COMPARED)
    with home.db.read() as connection:
        members = stories.members(connection, list(places))
    scores = preview_rule(home, word, language, rule, [row.id for rows in members.values() for row in rows])
    old = {development: max(row.score or 0 for row in members[development]) for development in places}
    new = {development: max(scores.get(row.id, 0) for row in members[development]) for development in places}
    before = {development: place for place, development in enumerate(places, 1)}
    after = {development: place for place, development in enumerate(sorted(places, key=lambda key: -new[key]), 1)}
    changed = [development for development in places if abs(new[development] - old[development]) >= NOTICEABLE]
    shown = sorted(changed, key=lambda development: min(before[development], after[development]))[:MOVES_SHOWN]
    moves = [
        Move(story, before[story.development], after[story.development], new[story.development])
        for story in stories_for(home, user, shown)
    ]
    return Preview(len(places), len(changed), moves)
