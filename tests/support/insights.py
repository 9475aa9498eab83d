"""Homes with a past: dated stories, and the days on which sources were read."""

from datetime import UTC, date, datetime, time, timedelta

from pipeline import clock
from pipeline.periods import Period
from pipeline.report.building import build_report
from pipeline.store import labels
from pipeline.store.tables.collected import attempts

FEBRUARY, MARCH = Period.month_of(date(2027, 2, 1)), Period.month_of(date(2027, 3, 1))


def noon(day):
    """Day 1 is 1 March 2027, and day 0 is 28 February."""
    return datetime.combine(MARCH.first + timedelta(days=day - 1), time(12), UTC)


def on(day):
    return clock.set_to(noon(day))


def news(title, day, **columns):
    """A row for `publish`."""
    return {"title": title, "published": noon(day), "first_seen": noon(day)} | columns


def read(home, source, days, ok=True):
    with home.db.write() as connection:
        connection.execute(
            attempts.insert(), [{"source": source, "at": noon(day), "ok": ok, "new_items": 0} for day in days]
        )


def vote(home, item, verdict, author="ana@example.com"):
    with home.db.write() as connection:
        labels.add(connection, author, [(item, labels.Verdict(verdict))])


def march(home):
    return build_report(home, MARCH)


def counts(report):
    return {profile.name: profile.stories for profile in report.competitors}


def titles(entries):
    return [entry.story.title for entry in entries]
