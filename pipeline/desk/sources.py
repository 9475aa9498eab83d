"""Each source's health, beside what it is worth."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import timedelta

from pipeline import clock
from pipeline.collect.health import SourceState, source_states
from pipeline.collect.roster import all_sources
from pipeline.formats import short_day
from pipeline.home import Home
from pipeline.store import yields

DAYS = 14


@dataclass(frozen=True)
class SourceReport:
    source: SourceState
    daily: list[tuple[str, int]]  # days and their new items, up to today
    items_a_day: float
    relevant: int
    voted: int

    @property
    def needs_attention(self) -> bool:
        return self.source.state in ("failing", "blocked") or self.source.silent


def source_names(home: Home) -> list[str]:
    return [*sorted((source.name for source in all_sources(home.settings)), key=str.casefold), "import", "pasted"]


def source_reports(home: Home) -> list[SourceReport]:
    """Those that need attention come first."""
    today = home.today()
    by_age: dict[str, Counter[int]] = defaultdict(Counter)
    with home.db.read() as connection:
        for source, at, new_items in yields.attempts_since(connection, clock.now() - timedelta(days=DAYS)):
            by_age[source][(today - at.astimezone(home.settings.timezone).date()).days] += new_items
        votes = yields.voted_stories(connection)

    def report(state: SourceState) -> SourceReport:
        daily = [(short_day(today - timedelta(days=age)), by_age[state.name][age]) for age in reversed(range(DAYS))]
        days_watched = min(max([0, *by_age[state.name]]) + 1, DAYS)
        return SourceReport(
            state, daily, sum(count for _, count in daily) / days_watched, *votes.get(state.name, (0, 0))
        )

    reports = map(report, source_states(home))
    return sorted(reports, key=lambda each: (not each.needs_attention, each.source.name.casefold()))
