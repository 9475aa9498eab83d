"""Ranked stories, filtered, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import Literal

from pipeline.errors import UsageError
from pipeline.home import Home
from pipeline.readers import reader
from pipeline.store import browsing
from pipeline.store.browsing import Criteria, Place
from pipeline.store.labels import Verdict
from pipeline.stories import MAILED, Story, load_stories
from pipeline.translate import translated

PAGE_LENGTH = 30
NO_COMPETITOR = "-"
LARGEST_ID = 2**31 - 1
DAYS = {"3d": 3, "7d": 7, "30d": 30}

Period = Literal["latest", "3d", "7d", "30d", "all", "dates"]
VoteFilter = Literal["unvoted", "relevant", "not_relevant", "already_knew", "wrong_company"]


class NotFound(UsageError):
    pass


@dataclass(frozen=True)
class Filters:
    period: Period = "latest"
    since: date | None = None  # with `until`, the first and last day of the period "dates"
    until: date | None = None
    competitor: str | None = None
    language: str | None = None
    source: str | None = None
    vote: VoteFilter | None = None


@dataclass(frozen=True)
class Listing:
    stories: list[Story]
    next: Place | None
    day: date | None  # of the period "latest"


def languages_of(home: Home, user: str) -> list[str]:
    found = reader(home, user)
    return found.languages if found else home.settings.languages[:1]


def stories_for(home: Home, user: str, developments: Sequence[int], mailed_only: bool = False) -> list[Story]:
    """With the translations that are stored. Fetching more would hold up the page."""
    languages = languages_of(home, user)
    return translated(home, load_stories(home, developments, languages, mailed_only), languages, fetch=False)


def stories_of_items(home: Home, user: str, item_ids: Sequence[int], limit: int = PAGE_LENGTH) -> list[Story]:
    with home.db.read() as connection:
        developments = browsing.developments_of(connection, item_ids)
    return stories_for(home, user, developments[:limit])


def story_for(home: Home, user: str, development: int, mailed_only: bool = False) -> Story:
    if 0 < development <= LARGEST_ID and (found := stories_for(home, user, [development], mailed_only)):
        return found[0]
    raise NotFound("There is no such story.")


def with_translation(home: Home, user: str, story: Story) -> Story:
    return translated(home, [story], languages_of(home, user), fetch=True)[0]


def other_developments(home: Home, user: str, story: Story) -> list[Story]:
    with home.db.read() as connection:
        developments = browsing.developments_in(connection, story.story, PAGE_LENGTH)
    return stories_for(home, user, [each for each in developments if each != story.development])


def list_stories(
    home: Home, user: str, filters: Filters, after: Place | None = None, limit: int = PAGE_LENGTH
) -> Listing:
    places, day = ranking(home, user, filters, after, limit + 1)
    shown = list(places)[:limit]
    return Listing(stories_for(home, user, shown), places[shown[-1]] if len(places) > limit else None, day)


def ranking(
    home: Home, user: str, filters: Filters, after: Place | None, limit: int
) -> tuple[dict[int, Place], date | None]:
    """Developments in their order, and the day that "latest" stands for."""
    criteria, day = _criteria(home, user, filters), None
    with home.db.read() as connection:
        # The last day that brought news. A home with nothing but imports has none, and shows them all.
        if filters.period == "latest" and (newest := browsing.newest_arrival(connection, MAILED)):
            day = newest.astimezone(home.settings.timezone).date()
            criteria = replace(criteria, arrived_since=_start(home, day), mailings=MAILED)
        return browsing.ranked(connection, criteria, after, limit), day


def seen_languages(home: Home) -> set[str]:
    with home.db.read() as connection:
        return browsing.recent_languages(connection)


def _criteria(home: Home, user: str, filters: Filters) -> Criteria:
    since, until = (filters.since, filters.until) if filters.period == "dates" else (None, None)
    if filters.period in DAYS:
        since = home.today() - timedelta(days=DAYS[filters.period] - 1)
    verdict = Verdict(filters.vote) if filters.vote and filters.vote != "unvoted" else None
    unmatched = filters.competitor == NO_COMPETITOR
    return Criteria(
        since=_start(home, since) if since else None,
        before=_start(home, until, days_later=1) if until else None,
        competitor=None if unmatched else filters.competitor,
        matched=False if unmatched else None if filters.competitor or filters.source or verdict else True,
        language=filters.language,
        source=filters.source,
        verdict=verdict,
        unvoted_by=user if filters.vote == "unvoted" else None,
    )


def _start(home: Home, day: date, days_later: int = 0) -> datetime:
    day = min(max(day, date(1000, 1, 1)), date(9000, 1, 1))  # the calendar's ends overflow between time zones
    return datetime.combine(day + timedelta(days=days_later), time(), home.settings.timezone)
