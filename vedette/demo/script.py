"""Two days of the real stages, with an analyst's votes after the first and marks after the second."""

from collections.abc import Iterator
from datetime import timedelta
from urllib.parse import urlsplit

from pipeline import clock
from pipeline.daily import daily_job
from pipeline.desk.searching import search
from pipeline.desk.voting import label_link
from pipeline.digest.sent import sent_digest
from pipeline.exchange.exporting import exported_items
from pipeline.home import Home
from pipeline.leads.marks import mark
from pipeline.rank.score import score
from pipeline.rank.train import train
from pipeline.report.editing import PINNED, edit
from pipeline.runs import Run
from pipeline.store import deliveries
from pipeline.stories import Story, load_stories
from vedette.demo.news import EVENTS, OUTLETS, all_pieces
from vedette.demo.stage import ANALYST, second_day

SHOWN_SECTIONS = ("top", "changes")


def first_day(home: Home) -> Iterator[Run]:
    with clock.set_to(second_day(home) - timedelta(days=1)):
        yield from daily_job(home)
        yield _vote(home)
        yield train(home)
        yield score(home)


def next_day(home: Home) -> Iterator[Run]:
    yield from daily_job(home)
    yield _mark(home)


def _vote(home: Home) -> Run:
    """One vote on each story about a competitor."""
    pieces, run = all_pieces(second_day(home)), Run("scripted votes")
    for item in {item["story"]: item for item in exported_items(home) if item["competitors"]}.values():
        if piece := pieces.get(urlsplit(item["url"]).path):
            label_link(home, ANALYST, item["url"], piece.relevant)
            run.counts["relevant" if piece.relevant else "not_relevant"] += 1
    return run


def _mark(home: Home) -> Run:
    """The analyst looks each of these events up by its headline."""
    run = Run("scripted marks")
    for event in (event for event in EVENTS if "lead" in event or "pin" in event):
        headline = next(event[language][0] for language in OUTLETS if language in event)
        (story,) = search(home, ANALYST, headline, "words", 1)
        if "lead" in event:
            mark(home, ANALYST, story.development, **event["lead"])
            run.counts["leads"] += 1
        if "pin" in event:
            edit(home, ANALYST, story.development, PINNED, event["pin"])
            run.counts["pinned"] += 1
    return run


def mailed_today(home: Home) -> list[Story]:
    with home.db.read() as connection:
        today = deliveries.since(connection, home.today() - timedelta(days=1))[-1]
    sections = digest.sections if (digest := sent_digest(home, today.id)) else {}
    developments = [development for name in SHOWN_SECTIONS for development in sections.get(name, [])]
    return load_stories(home, developments, ["en"])
