"""The stories that analysts have marked. A mark is no vote: it leaves the story's relevance alone."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pipeline.errors import UsageError
from pipeline.home import Home
from pipeline.marks import items_of, typed
from pipeline.store import marks
from pipeline.stories import Story, load_stories
from pipeline.translate import translated

DISMISSED = "dismissed"
STATUSES = {
    "new": "New",
    "contacted": "Contacted",
    "qualified": "Qualified",
    "won": "Won",
    "lost": "Lost",
    DISMISSED: "Not a lead",
}
LONGEST_PARTY = 300


@dataclass(frozen=True)
class Lead:
    story: Story
    party: str
    note: str
    status: str
    author: str
    at: datetime


def mark(
    home: Home,
    author: str,
    development: int,
    party: str | None = None,
    note: str | None = None,
    status: str | None = None,
) -> None:
    """Marks a story, or changes its mark. What is not given stays as it is."""
    given = {"status": None if status is None else _known(status)}
    given["party"] = party and " ".join(typed(party, "name", LONGEST_PARTY).split())
    given["note"] = note and typed(note, "note")
    item_ids = items_of(home, development)
    with home.db.write() as connection:
        before = marks.by_development(connection, marks.leads, development).get(development)
        kept = {name: getattr(before, name, "") for name in given}
        values = kept | {name: value for name, value in given.items() if value is not None}
        if not status and values["status"] in ("", DISMISSED):
            values["status"] = "new"
        marks.save(connection, marks.leads, before.item_id if before else item_ids[0], author, **values)


def unmark(home: Home, development: int) -> None:
    item_ids = items_of(home, development)
    with home.db.write() as connection:
        marks.remove(connection, marks.leads, item_ids)


def lead_of(home: Home, story: Story) -> Lead | None:
    with home.db.read() as connection:
        row = marks.by_development(connection, marks.leads, story.development).get(story.development)
    return _lead(story, row) if row else None


def status_counts(home: Home) -> Counter[str]:
    with home.db.read() as connection:
        return Counter(row.status for row in marks.by_development(connection, marks.leads).values())


def list_leads(
    home: Home, languages: Sequence[str], status: str | None = None, part: slice = slice(None), translate: bool = False
) -> list[Lead]:
    """The latest change first. With no status, all but the dismissed. `translate` waits for the translator."""
    wanted = [_known(status)] if status else [name for name in STATUSES if name != DISMISSED]
    with home.db.read() as connection:
        rows = marks.by_development(connection, marks.leads)
    developments = [development for development, row in reversed(rows.items()) if row.status in wanted][part]
    stories = translated(home, load_stories(home, developments, languages), languages, fetch=translate)
    return [_lead(story, rows[story.development]) for story in stories]


def _lead(story: Story, row: Any) -> Lead:
    return Lead(story, row.party, row.note, row.status, row.author, row.at)


def _known(status: str) -> str:
    if (name := status.strip().lower()) not in STATUSES:
        raise UsageError(f"{status!r} is not a status. Choose from {', '.join(STATUSES)}.")
    return name
