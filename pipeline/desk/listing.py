"""Ranked stories, filtered, a page at a time."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Literal

from pipeline.desk.reading import stories_for
from pipeline.home import Home
from pipeline.languages import base
from pipeline.periods import start_of
from pipeline.store import browsing
from pipeline.store.browsing import Criteria, Place
from pipeline.store.labels import Verdict
from pipeline.stories import MAILED, Story

PAGE_LENGTH = 30
NO_COMPETITOR = "-"
DAYS = {"3d": 3, "7d": 7, "30d": 30}

When = Literal["latest", "3d", "7d", "30d", "all", "dates"]
VoteFilter = Literal["unvoted", "relevant", "not_relevant", "already_knew", "wrong_company"]


@dataclass(frozen=True)
class Filters:
    period: When = "latest"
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


def list_stories(
    home: Home, user: str, filters: Filters, after: Place | None = None, limit: int = PAGE_LENGTH
) -> Listing:
    places, day = ranking(home, user, filters, after, limit + 1)
    shown = list(places)[:limit]
    hits = {place.item_id for place in places.values()} if filters.language or filters.source else ()
    return Listing(stories_for(home, user, shown, hits=hits), places[shown[-1]] if len(places) > limit else None, day)


def ranking(
    home: Home, user: str, filters: Filters, after: Place | None, limit: int
) -> tuple[dict[int, Place], date | None]:
    """Developments in their order, and the day that "latest" stands for."""
    criteria, day = _criteria(home, user, filters), None
    with home.db.read() as connection:
        # The last day that brought news. A home with nothing but imports has none, and shows them all.
        if filters.period == "latest" and (newest := browsing.newest_arrival(connection, MAILED)):
            day = newest.astimezone(home.settings.timezone).date()
            criteria = replace(criteria, arrived_since=start_of(day, home.settings.timezone), mailings=MAILED)
        return browsing.ranked(connection, criteria, after, limit), day


def known_languages(home: Home) -> set[str]:
    """Those of the settings, and of the recent items."""
    with home.db.read() as connection:
        return browsing.recent_languages(connection) | set(map(base, home.settings.languages))


def _criteria(home: Home, user: str, filters: Filters) -> Criteria:
    since, until = (filters.since, filters.until) if filters.period == "dates" else (None, None)
    if filters.period in DAYS:
        since = home.today() - timedelta(days=DAYS[filters.period] - 1)
    verdict = Verdict(filters.vote) if filters.vote and filters.vote != "unvoted" else None
    unmatched, zone = filters.competitor == NO_COMPETITOR, home.settings.timezone
    return Criteria(
        since=start_of(since, zone) if since else None,
        before=start_of(until, zone, days_later=1) if until else None,
        competitor=None if unmatched else filters.competitor,
        matched=False if unmatched else None if filters.competitor or filters.source or verdict else True,
        language=filters.language,
        source=filters.source,
        verdict=verdict,
        unvoted_by=user if filters.vote == "unvoted" else None,
    )
