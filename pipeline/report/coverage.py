"""Which sources were read on which days. A source that is added, or that breaks, must not pass for a trend."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date, timedelta
from itertools import pairwise

from sqlalchemy import Connection

from pipeline.formats import full_day, plural
from pipeline.home import Home
from pipeline.periods import DAY, Period, runs_of
from pipeline.store import reports

CAUGHT_UP = timedelta(days=7)  # a fetch still finds what came out since one that long ago
LEEWAY = timedelta(hours=1)  # an undated story bears the time of its fetch, which shifts from day to day
RUNS_NAMED, NAMES_SHOWN = 6, 12


class Coverage:
    def __init__(self, home: Home, connection: Connection, period: Period) -> None:
        zone = home.settings.timezone
        start, end = period.moments(zone)
        self.today = home.today()
        self.began = (first := reports.first_attempt(connection)) and first.astimezone(zone).date()
        self.tried: dict[str, set[date]] = defaultdict(set)
        self.read: dict[str, set[date]] = defaultdict(set)
        attempts = reports.attempts_between(connection, start - CAUGHT_UP, end + CAUGHT_UP)
        last_read = max((at for _, at, ok in attempts if ok), default=end)
        self.unread = max(end - last_read - LEEWAY, timedelta())  # the period's end, such as the rest of today
        for source, at, ok in attempts:
            self.tried[source].add(day := at.astimezone(zone).date())
            if ok:
                self.read[source].add(day)

    def active(self, period: Period) -> set[str]:
        """The sources that were watched on six days in seven."""
        days = set(period.days())
        return {source for source in self.tried if len(days - self._watched(source)) <= round(len(days) / 7)}

    def known(self, period: Period) -> set[str]:
        days = set(period.days())
        return {source for source, tried in self.tried.items() if not tried.isdisjoint(days)}

    def outages(self, period: Period) -> list[str]:
        """In plain words, the longest first."""
        if not self.began or self.began > period.last:
            return []
        days, lines = {day for day in period.days() if day >= self.began}, []
        if self.began > period.first:
            lines.append(f"Collection began on {full_day(self.began)}. Earlier days may look quiet.")
        if idle := days.difference([self.today], *self.tried.values()):
            lines.append(f"Nothing was collected on {_named(idle)}.")
        failed = {source: (tried - self.read[source]) & days for source, tried in self.tried.items()}
        together = defaultdict(list)  # a network's outage is one line, not one for each source
        for source in sorted(filter(failed.get, failed), key=lambda source: (-len(failed[source]), source)):
            together[frozenset(failed[source])].append(source)
        return lines + [f"{listed(names)} could not be read on {_named(when)}." for when, names in together.items()]

    def _watched(self, source: str) -> set[date]:
        read = self.read[source]
        gaps = (Period(last + DAY, later) for last, later in pairwise(sorted(read)) if later - last <= CAUGHT_UP)
        return {day for gap in gaps for day in gap.days()} - self.tried[source] | read


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - NAMES_SHOWN} more" if len(names) > NAMES_SHOWN else ""
    return ", ".join(names[:NAMES_SHOWN]) + more


def _named(days: Collection[date]) -> str:
    runs = runs_of(days)
    others = sum(map(len, runs[RUNS_NAMED:]))
    more = f" and {plural(others, 'more day')}" if others else ""
    return ", ".join(run.spoken() for run in runs[:RUNS_NAMED]) + more
