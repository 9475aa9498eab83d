"""Puts a report together, apart from the form in which it is read."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from heapq import nlargest

from pipeline.collect.roster import credit_lines
from pipeline.formats import plural
from pipeline.home import Home
from pipeline.languages import reads
from pipeline.periods import Period
from pipeline.report.counting import Counted, by_competitor, carried, relevant_stories, verdicts
from pipeline.report.coverage import Coverage
from pipeline.report.editing import DROPPED, PINNED, RANKED
from pipeline.report.themes import Theme, gather_themes
from pipeline.store import marks, reports
from pipeline.stories import Story, load_stories
from pipeline.translate import translated

THEME_EXAMPLES = 3


@dataclass(frozen=True)
class Entry:
    story: Story
    place: str
    note: str


@dataclass(frozen=True)
class Trend:
    """Stories from the sources that were active in both periods."""

    now: int
    before: int
    change: float | None  # in stories a day, since months differ in length; None if there were none before


@dataclass(frozen=True)
class Profile:
    """One competitor's period, or all competitors' together."""

    name: str
    stories: int
    share: float
    trend: Trend | None
    by_day: Counter[date]
    languages: list[tuple[str, int]]  # a story counts in each language that told it
    top: list[Entry]


@dataclass(frozen=True)
class Report:
    period: Period
    overall: Profile
    competitors: list[Profile]  # the busiest first
    themes: list[tuple[Theme, list[Entry]]]
    pinned: list[Entry]
    dropped: list[Entry]
    counted: list[Counted]
    compared_on: list[str]
    not_compared: list[str]
    outages: list[str]
    credits: list[str]
    untranslated: bool  # it shows a headline that the reader cannot read


def build_report(home: Home, period: Period, languages: Sequence[str] = (), translate: bool = True) -> Report:
    """`languages` are the reader's: they choose the headlines, and name the themes.

    Without `translate`, only stored translations are used, and the translator is not waited for.
    """
    zone, before, languages = home.settings.timezone, period.before(), languages or home.settings.languages[:1]
    start, end = period.moments(zone)
    with home.db.read() as connection:
        both = relevant_stories(home, connection, before.moments(zone)[0], end, verdicts(connection))
        counted, earlier = [each for each in both if each.dated >= start], [each for each in both if each.dated < start]
        coverage = Coverage(home, connection, Period(before.first, period.last))
        marked = marks.by_development(connection, marks.report_marks)
        marked = {key: marked[key] for key in sorted(reports.broke_between(connection, marked, start, end))}
        unranked = reports.unranked_between(connection, start, end)

    themes = gather_themes(home, counted, languages[0])
    fetched = coverage.known(period) | coverage.known(before)
    # Imports are not fetched, so they can be compared only where they are all there is.
    steady = coverage.active(period) & coverage.active(before) if fetched else _sources(counted) & _sources(earlier)
    # Set against whole days, a day that has only begun would pass for a fall.
    comparable = [story for story in earlier if story.dated < start - coverage.unread]
    now, then = by_competitor(counted, steady), by_competitor(comparable, steady)

    about: dict[str, list[Counted]] = defaultdict(list)
    for story in counted:
        for name in story.competitors:
            about[name].append(story)
    pins = [key for key, row in marked.items() if row.place == PINNED]
    drops = [key for key, row in marked.items() if row.place == DROPPED]
    noted = [key for key, row in marked.items() if row.place == RANKED]
    tops = {name: _top(stories, pins, home.settings.report.top_stories) for name, stories in about.items()}
    examples = [_examples(theme, languages) for theme in themes]
    shown = sorted({*marked}.union(*tops.values(), *examples))
    loaded = translated(home, load_stories(home, shown, languages), languages, fetch=translate)
    stories = {story.development: story for story in loaded}

    for key in noted:  # a note is always shown, even on a story that does not count
        for name in stories[key].competitors[:1] if key in stories else ():
            tops[name] = list(dict.fromkeys([*tops.get(name, ()), key]))

    def entries(developments: Iterable[int]) -> list[Entry]:
        return [
            Entry(stories[key], *((marked[key].place, marked[key].note) if key in marked else (RANKED, "")))
            for key in developments
            if key in stories  # or a `prepare` has just regrouped it
        ]

    def profile(name: str, own: Sequence[Counted], now: int, then: int, top: Iterable[int] = ()) -> Profile:
        trend = Trend(now, then, now * len(before) / (then * len(period)) - 1 if then else None)
        by_day = Counter(story.dated.astimezone(zone).date() for story in own)
        told_in = Counter(code for story in own for code in story.languages)
        ordered = sorted(told_in.items(), key=lambda pair: (-pair[1], pair[0]))
        share = len(own) / max(len(counted), 1)
        return Profile(name, len(own), share, trend if steady else None, by_day, ordered, entries(top))

    names = sorted((each.name for each in home.settings.competitors), key=lambda name: (-len(about[name]), name))
    waiting = [f"{plural(unranked, 'item is', 'items are')} not ranked yet, and so not counted."] if unranked else []
    return Report(
        period=period,
        overall=profile("All competitors", counted, len(carried(counted, steady)), len(carried(comparable, steady))),
        competitors=[profile(name, about[name], now[name], then[name], tops.get(name, ())) for name in names],
        themes=[(theme, entries(keys)) for theme, keys in zip(themes, examples, strict=True)],
        pinned=entries(pins),
        dropped=entries(drops),
        counted=counted,
        compared_on=sorted(steady),
        not_compared=sorted((fetched | _sources(counted) | _sources(earlier)) - steady),
        outages=coverage.outages(period) + waiting,
        credits=credit_lines(home.settings),
        untranslated=any(not (story.translated_title or reads(languages, story.language)) for story in loaded),
    )


def _sources(stories: Iterable[Counted]) -> set[str]:
    return {source for story in stories for source in story.sources}


def _examples(theme: Theme, languages: Sequence[str]) -> list[int]:
    """Among the most typical, those that the reader can read come first."""
    typical = theme.stories[: 4 * THEME_EXAMPLES]
    typical.sort(key=lambda story: not any(reads(languages, code) for code in story.languages))
    return [story.development for story in typical[:THEME_EXAMPLES]]


def _top(stories: Sequence[Counted], pins: Sequence[int], length: int) -> list[int]:
    """The pinned ones have a section of their own."""
    best = nlargest(length, (story for story in stories if story.development not in pins), key=lambda s: s.merit)
    return [story.development for story in best]
