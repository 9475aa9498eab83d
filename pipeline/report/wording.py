"""The report's figures in words, for every form of it."""

from pipeline.formats import plural
from pipeline.languages import language_name
from pipeline.report.building import Report, Trend
from pipeline.report.coverage import listed


def change(trend: Trend | None) -> str:
    if not trend or not (trend.now or trend.before):
        return "–"
    if trend.change is None:
        return "▲ from none"
    rounded = round(100 * trend.change)
    return f"{'▲' if rounded > 0 else '▼'} {abs(rounded):,}%" if rounded else "level"


def comparison(report: Report) -> str:
    before, steady, others = report.period.before(), report.compared_on, report.not_compared
    if not steady:
        return f"There is no trend: no source was read throughout both this period and the one before ({before})."
    sources = plural(len(steady), "source that was", "sources that were")
    left_out = f" Left out of it: {listed(others)}." if others else ""
    return f"The trend compares stories a day with {before}, on the {sources} active in both periods.{left_out}"


def tongue(code: str) -> str:
    return language_name(code) or "Unknown"
