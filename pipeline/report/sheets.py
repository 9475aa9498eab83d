"""The report as tables: for a workbook, and for scripts."""

from collections.abc import Iterator
from typing import IO, Any

from pipeline.exchange.sheets import write_xlsx
from pipeline.home import Home
from pipeline.report.building import Profile, Report
from pipeline.report.counting import by_competitor
from pipeline.report.wording import comparison, tongue
from pipeline.store.database import batches
from pipeline.store.unsent import headlines

Table = tuple[list[str], list[list[Any]]]
STORY = ["story", "date", "competitors", "title", "url"]


def tables(home: Home, report: Report) -> dict[str, Table]:
    profiles, zone = report.competitors, home.settings.timezone
    entries = [("Pinned", report.pinned), *((profile.name, profile.top) for profile in profiles)]
    top = [
        [
            *(section, story.development, story.date.astimezone(zone).date(), story.competitors, story.title),
            *(story.url, story.translated_title, story.publisher, story.language, story.extract, entry.note),
        ]
        for section, listed in entries
        for entry in listed
        for story in [entry.story]
    ]
    themes = [
        [theme.name, len(theme.stories), [name for name, _ in by_competitor(theme.stories).most_common()]]
        for theme, _ in report.themes
    ]
    notes = [f"Relevant stories, {report.period}.", comparison(report), *report.outages, *report.credits]
    return {
        "Competitors": (
            ["competitor", "stories", "share_percent", "compared_now", "compared_before", "change_percent"],
            [_figures(profile) for profile in (*profiles, report.overall)],
        ),
        "Top stories": (["section", *STORY, "translation", "publisher", "language", "extract", "note"], top),
        "Themes": (["theme", "stories", "competitors"], themes),
        "Languages": (
            ["competitor", "language", "stories"],
            [[each.name, tongue(code), n] for each in (*profiles, report.overall) for code, n in each.languages],
        ),
        "Days": (
            ["day", "competitor", "stories"],
            sorted([day, each.name, n] for each in profiles for day, n in each.by_day.items()),
        ),
        "Notes": (["note"], [[note] for note in notes]),
    }


def as_data(home: Home, report: Report) -> dict[str, Any]:
    return {"since": report.period.first, "until": report.period.last} | {
        name.lower().replace(" ", "_"): [dict(zip(headers, row, strict=True)) for row in rows]
        for name, (headers, rows) in tables(home, report).items()
    }


def write_workbook(home: Home, report: Report, file: IO[bytes]) -> None:
    every_story = [*STORY, "theme", "languages", "sources", "score", "voted_or_pinned"], _every_story(home, report)
    write_xlsx(file, {**tables(home, report), "All stories": every_story})


def _figures(profile: Profile) -> list[Any]:
    trend = profile.trend
    change = None if not trend or trend.change is None else round(100 * trend.change, 1)
    compared = [trend.now, trend.before] if trend else [None, None]
    return [profile.name, profile.stories, round(100 * profile.share, 1), *compared, change]


def _every_story(home: Home, report: Report) -> Iterator[list[Any]]:
    """Each under the headline that first told it."""
    theme_of = {story.development: theme.name for theme, _ in report.themes for story in theme.stories}
    for batch in batches(sorted(report.counted, key=lambda story: (story.dated, story.development))):
        with home.db.read() as connection:
            first = headlines(connection, [story.development for story in batch])
        for story in batch:
            key, day = story.development, story.dated.astimezone(home.settings.timezone).date()
            facts = sorted(filter(None, story.languages)), len(story.sources), round(story.score, 3), story.vouched
            yield [key, day, story.competitors, first[key].title, first[key].url, theme_of.get(key), *facts]
