"""The report as part of a page, as a file of its own, and as a mail."""

from collections import Counter
from collections.abc import Callable
from datetime import date
from functools import cache
from importlib.resources import files
from itertools import groupby
from typing import Any

from jinja2 import Environment
from markupsafe import Markup

from pipeline.digest.wording import Wording
from pipeline.formats import short_day
from pipeline.home import Home
from pipeline.periods import Period
from pipeline.report.building import Entry, Report
from pipeline.report.counting import by_competitor
from pipeline.report.coverage import listed
from pipeline.report.wording import change, comparison, tongue
from pipeline.templating import environment

MOST_COLUMNS = 62
# What the days of one column have in common, and how the column is named.
STEPS: dict[str, tuple[Callable[[date], object], Callable[[Period], str]]] = {
    "day": (lambda day: day, Period.spoken),
    "week": (lambda day: day.isocalendar()[:2], lambda week: short_day(week.first)),
    "month": (lambda day: (day.year, day.month), lambda month: f"{month.first:%b %Y}"),
    "year": (lambda day: day.year, lambda year: str(year.first.year)),
}


@cache
def style_sheet() -> str:
    return (files(__package__) / "templates" / "report.css").read_text(encoding="utf-8")


def page_body(home: Home, report: Report, controls: Callable[[Entry, str], str]) -> Markup:
    """`controls` gives the buttons for a story, and is told the id of the section that it is in."""
    return Markup(render("body.html", home, report, controls=controls))


def document(home: Home, report: Report) -> str:
    """One file, which loads nothing."""
    return render("document.html", home, report, controls=None, style=Markup(style_sheet()))


def summary(home: Home, report: Report) -> str:
    """For a terminal."""
    return render("summary.txt", home, report, most=None)


def render(template: str, home: Home, report: Report, **values: Any) -> str:
    step, spans = _columns(report.period)

    def over_time(by_day: Counter[date]) -> list[tuple[str, int]]:
        return [(name, sum(by_day.get(day, 0) for day in days)) for name, days in spans]

    values |= {"report": report, "say": Wording.of(home, []), "step": step, "over_time": over_time}
    return _templates().get_template(template).render(values)


def _columns(period: Period) -> tuple[str, list[tuple[str, list[date]]]]:
    step = next(
        (step for step, (common, _) in STEPS.items() if len({*map(common, period.days())}) <= MOST_COLUMNS), "year"
    )
    common, name = STEPS[step]
    spans = [list(days) for _, days in groupby(period.days(), common)]
    return step, [(name(Period(days[0], days[-1])), days) for days in spans]


@cache
def _templates() -> Environment:
    templates = environment("pipeline.report", "pipeline.digest")
    templates.globals["comparison"] = comparison
    templates.filters.update(change=change, tongue=tongue, listed=listed, by_competitor=by_competitor)
    return templates
