"""What counts: each relevant development once, in the period in which it broke, however often it was retold."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import Connection

from pipeline.home import Home
from pipeline.report.editing import DROPPED, PINNED
from pipeline.store import marks, reports, scores

SUBJECT = 0.5  # the prominence from which a story is about a competitor, and does not just mention them


@dataclass(slots=True)
class Counted:
    development: int
    dated: datetime
    vouched: bool  # by a vote or a pin
    score: float = 0.0
    sources: set[str] = field(default_factory=set)
    languages: set[str] = field(default_factory=set)
    prominences: dict[str, float] = field(default_factory=dict)

    @property
    def competitors(self) -> list[str]:
        """The most prominent first."""
        named = self.prominences
        if len(named) == 1:
            return list(named)
        enough = min(SUBJECT, max(named.values()))
        return sorted((name for name in named if named[name] >= enough), key=lambda name: (-named[name], name))

    @property
    def merit(self) -> tuple[bool, float, int, int]:
        """Among scores that are much the same, a story that more sources carried comes first."""
        return self.vouched, round(self.score, 1), len(self.sources), self.development


def verdicts(connection: Connection) -> dict[int, bool]:
    """Whether a development counts, wherever a person has said so. A pin or a drop outweighs the votes."""
    from pipeline.rank.inputs import judgements  # a digest with nothing to do never needs the classifier

    judged = judgements(connection)
    stories = scores.stories_of(connection, [judgement.item_id for judgement in judged])
    voted = {stories[judgement.item_id][1]: judgement.relevant for judgement in judged}
    placed = marks.by_development(connection, marks.report_marks)
    return voted | {key: row.place == PINNED for key, row in placed.items() if row.place in (PINNED, DROPPED)}


def relevant_stories(
    home: Home, connection: Connection, start: datetime, end: datetime, said: Mapping[int, bool]
) -> list[Counted]:
    """Those about a competitor. `said` are the verdicts, which outweigh the scores."""
    dates = reports.predicted_between(connection, start, end)
    dates |= reports.broke_between(connection, [key for key, counts in said.items() if counts], start, end)
    stories = {key: Counted(key, dated, key in said) for key, dated in dates.items() if said.get(key, True)}
    known = {competitor.name for competitor in home.settings.competitors}
    for rows in reports.tellings(connection, stories):
        for development, source, language, score, competitor, prominence in rows:
            story = stories[development]
            story.sources.add(source)
            story.languages.add(language or "")
            if score > story.score:
                story.score = score
            if competitor in known and prominence > story.prominences.get(competitor, -1):
                story.prominences[competitor] = prominence
    return [story for story in stories.values() if story.prominences]


def by_competitor(stories: Iterable[Counted], sources: Collection[str] | None = None) -> Counter[str]:
    """With `sources`, only the stories that one of them carried."""
    return Counter(name for story in carried(stories, sources) for name in story.competitors)


def carried(stories: Iterable[Counted], sources: Collection[str] | None) -> list[Counted]:
    return [story for story in stories if sources is None or not story.sources.isdisjoint(sources)]
