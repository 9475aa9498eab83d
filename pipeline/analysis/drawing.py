"""The report's charts."""

from collections.abc import Sequence
from datetime import tzinfo
from typing import Any

from markupsafe import Markup

from pipeline import charts
from pipeline.formats import short_day

SHARES = {share: f"{share:.0%}" for share in (0, 0.25, 0.5, 0.75, 1)}
MOST_DOTS = 30


def generations(model: dict[str, Any]) -> Markup:
    best, mean = model["best_by_generation"], model["mean_by_generation"]
    series = {"second": list(enumerate(mean)), "first": list(enumerate(best))}
    levels = charts.round_levels([*best, *mean], lambda value: f"{value:.2f}".replace("-", "−"))
    description = f"Best fitness went from {best[0]:.2f} to {best[-1]:.2f} in {len(best) - 1} generations"
    return charts.lines(description, series, {number: str(number) for number in charts.ticks(len(best) - 1)}, levels)


def history(versions: Sequence[dict[str, Any]], zone: tzinfo) -> Markup:
    """Beside each version's quality, what a random order would give: the share of the labels that are relevant."""
    days = [short_day(each["created"].astimezone(zone)) for each in versions]
    quality = [(number, each["average_precision"]) for number, each in enumerate(versions)]
    luck = [(number, each["relevant"] / each["labels"]) for number, each in enumerate(versions)]
    dots = [
        (point, f"Model {each['version']}, {day}: {point[1]:.0%} on {each['labels']:,} votes")
        for point, each, day in zip(quality, versions, days, strict=True)
    ]
    named: dict[float, str] = {number: days[number] for number in (0, len(days) // 2, len(days) - 1)}
    description = f"Ranking quality went from {quality[0][1]:.0%} to {quality[-1][1]:.0%}"
    shown = dots if len(dots) <= MOST_DOTS else dots[-1:]
    return charts.lines(description, {"second": luck, "first": quality}, named, SHARES, shown)


def curve(points: Sequence[Sequence[float]], model: dict[str, Any]) -> Markup:
    overall, line = model["overall"], [(recall, precision) for _, recall, precision in points]
    luck = overall["relevant"] / overall["labels"]
    series = {"second": [(0.0, luck), (1.0, luck)], "first": [(0.0, line[0][1]), *line]}
    spot = overall["recall"], overall["precision"]
    dots = [(spot, f"The threshold: a score of {100 * model['threshold']:.0f}")] if None not in spot else []
    return charts.lines("Precision by recall", series, SHARES, SHARES, dots)


def heat_rows(rows: Sequence[dict[str, Any]], weights: Sequence[float]) -> list[Markup]:
    """On one scale."""
    highest = max((row["best_fitness"] for row in rows), default=0)
    return [
        charts.heat(
            f"Best at a weight of {row['best_weight']:+g}",
            [
                (f"Weight {weight:+g}: {value:.1%}", value)
                for weight, value in zip(weights, row["fitness"], strict=True)
            ],
            highest,
        )
        for row in rows
    ]
