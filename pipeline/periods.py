"""Runs of local days."""

from calendar import monthrange
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from pipeline.errors import UsageError

DAY = timedelta(days=1)
EARLIEST = date(1970, 1, 1)
USUAL_DAYS = 30


@dataclass(frozen=True)
class Period:
    first: date
    last: date

    @classmethod
    def month_of(cls, day: date) -> "Period":
        return cls(day.replace(day=1), day.replace(day=monthrange(day.year, day.month)[1]))

    def __len__(self) -> int:
        return (self.last - self.first).days + 1

    def days(self) -> list[date]:
        return [self.first + number * DAY for number in range(len(self))]

    def moments(self, zone: ZoneInfo) -> tuple[datetime, datetime]:
        """Its start, and the start of the day after it."""
        return start_of(self.first, zone), start_of(self.last, zone, days_later=1)

    @property
    def months(self) -> int:
        """How many it has, if it is made of whole calendar months; else 0."""
        whole = self.first.day == 1 and (self.last + DAY).day == 1
        return whole * (12 * (self.last.year - self.first.year) + self.last.month - self.first.month + 1)

    def before(self) -> "Period":
        """As many calendar months, or else as many days."""
        if self.months:
            year, month = divmod(12 * self.first.year + self.first.month - 1 - self.months, 12)
            return Period(date(year, month + 1, 1), self.first - DAY)
        return Period(self.first - len(self) * DAY, self.first - DAY)

    def __str__(self) -> str:
        return f"{self.first:%B %Y}" if self.months == 1 else f"{self.spoken('%B')} {self.last.year}"

    def spoken(self, month: str = "%b") -> str:
        first, last = (f"{day.day} {day:{month}}" for day in (self.first, self.last))
        if self.first.year != self.last.year:
            return f"{first} {self.first.year} – {last}"
        if self.first.month != self.last.month:
            return f"{first} – {last}"
        return last if self.first == self.last else f"{self.first.day}–{last}"


def start_of(day: date, zone: ZoneInfo, days_later: int = 0) -> datetime:
    day = min(max(day, date(1000, 1, 1)), date(9000, 1, 1))  # the calendar's ends overflow between time zones
    return datetime.combine(day + days_later * DAY, time(), zone)


def choose_period(
    today: date, since: date | None = None, until: date | None = None, month: str | None = None, days: int | None = None
) -> Period:
    """By default the last 30 days. No period reaches past today, since days to come would pass for quiet ones."""
    if (month and (since or until or days)) or (since and days):
        raise UsageError("Give a month, a number of days or a first day, but only one of them.")
    if month:
        named = _month(month, today)
        since, until = named.first, named.last
    last = min(until or today, today)
    first = since or date.fromordinal(max(1, last.toordinal() + 1 - (days or USUAL_DAYS)))
    if first > last:
        raise UsageError(f"The period starts on {first}, which is after {'today' if first > today else 'its end'}.")
    if first < EARLIEST:
        raise UsageError(f"A period cannot start before {EARLIEST}.")
    return Period(first, last)


def _month(name: str, today: date) -> Period:
    this = Period.month_of(today)
    try:
        return {"this": this, "last": this.before()}.get(name.strip().lower()) or Period.month_of(
            date(*map(int, name.split("-")), 1)  # type: ignore[call-arg]
        )
    except (TypeError, ValueError, OverflowError):
        raise UsageError(f"{name!r} is not a month. Write {today:%Y-%m}, this or last.") from None


def runs_of(days: Iterable[date]) -> list[Period]:
    """Consecutive days, joined."""
    runs: list[Period] = []
    for day in sorted(days):
        first = runs.pop().first if runs and runs[-1].last == day - DAY else day
        runs.append(Period(first, day))
    return runs
