"""The competitors whose day is far above their last two weeks, for the digest."""

from datetime import date, datetime, timedelta
from statistics import fmean, pstdev

from pipeline.home import Home
from pipeline.periods import DAY, Period
from pipeline.report.counting import Counted, by_competitor, carried, relevant_stories, verdicts
from pipeline.report.coverage import Coverage
from pipeline.store import reports

DAYS_BEFORE = 14
FEWEST = 4  # stories
TIMES = 2.5  # the usual number, at least
DEVIATIONS = 4  # above the usual number


def spikes(home: Home, since: datetime | None, now: datetime) -> dict[str, str]:
    """A sentence for each such competitor. The day is what arrived `since` the reader's last digest."""
    since, zone = since or now - DAY, home.settings.timezone
    last = since.astimezone(zone).date() - DAY
    usual_days = Period(last - timedelta(days=DAYS_BEFORE - 1), last)
    with home.db.read() as connection:
        steady = Coverage(home, connection, usual_days).active(usual_days)
        if not steady or now - since > timedelta(days=DAYS_BEFORE):
            return {}
        start = usual_days.moments(zone)[0]
        stories = carried(relevant_stories(home, connection, start, now + DAY, verdicts(connection)), steady)
        arrived = reports.first_seen_since(connection, since)
    # What a source brings late, after an outage, belongs to the day on which it came out.
    fresh = by_competitor(story for story in stories if story.development in arrived and story.dated >= since - DAY)
    by_day: dict[date, list[Counted]] = {day: [] for day in usual_days.days()}
    for story in stories:
        by_day.get(story.dated.astimezone(zone).date(), []).append(story)
    history, days = [by_competitor(each) for each in by_day.values()], max(1, round((now - since) / DAY))
    return {
        name: _sentence(name, count, fmean(usual), days)
        for name, count in fresh.most_common()
        if is_spike(count, usual := [day[name] for day in history], days)
    }


def is_spike(count: int, usual: list[int], days: int = 1) -> bool:
    """Counts vary by their square root even when nothing happens, however even the last two weeks were."""
    expected = fmean(usual) * days
    deviation = max(pstdev(usual) * days**0.5, expected**0.5)
    return count >= max(FEWEST, TIMES * expected, expected + DEVIATIONS * deviation)


def _sentence(name: str, count: int, mean: float, days: int) -> str:
    usual = "none" if not mean else "under one a day" if mean < 0.75 else f"about {mean:,.0f} a day"
    span = "a day" if days == 1 else f"{days} days"
    return f"{name} is unusually busy: {count:,} relevant stories in {span}, against {usual} in the two weeks before."
