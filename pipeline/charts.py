"""Charts as inline SVG.

They use attributes alone, so they pass the content security policy, and they print, which backgrounds do not. Their
colour is that of the text around them. Widths are percentages, so a chart fits any page and its labels keep their size.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count
from math import ceil, log10

from markupsafe import Markup, escape

LEFT, TOP, BOTTOM = 6, 8, 22  # the axes' margins: a percentage, then pixels
MOST_LABELS = 5

Point = tuple[float, float]


def element(name: str, *children: str, **attributes: object) -> Markup:
    """Text is escaped. An underscore in an attribute's name stands for a hyphen."""
    pairs = "".join(f' {key.strip("_").replace("_", "-")}="{_written(value)}"' for key, value in attributes.items())
    return Markup(f"<{name}{pairs}>{''.join(map(escape, children))}</{name}>")


def _written(value: object) -> object:
    return escape(value) if isinstance(value, str) else round(value, 2) if isinstance(value, float) else value


def chart(description: str, height: int, parts: Iterable[Markup]) -> Markup:
    size = {"width": "100%", "height": height, "overflow": "visible"}
    return element("svg", *parts, class_="chart", role="img", aria_label=description, fill="currentColor", **size)


def _percent(value: float) -> str:
    return f"{value:.2f}%"


def label(text: str, x: float, y: float, anchor: str = "middle") -> Markup:
    return element("text", text, x=_percent(x), y=y, text_anchor=anchor, font_size=11)


def ticks(highest: float) -> range:
    """Up to five round numbers, from 0 to `highest` or just above."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if 4 * step >= highest)
    return range(0, step * max(1, ceil(highest / step)) + 1, step)


def gridline(text: str, y: float) -> Markup:
    line = element("line", x1=_percent(LEFT), x2="100%", y1=y, y2=y, stroke="currentColor", stroke_opacity=0.15)
    return line + label(text, LEFT - 1, y + 4, "end")


def columns(description: str, values: Sequence[tuple[str, int]], height: int = 150) -> Markup:
    """Named counts, on two axes."""
    levels, floor = ticks(max(value for _, value in values)), height - BOTTOM
    unit, slot = (floor - TOP) / levels[-1], (100 - LEFT) / len(values)
    grid = [gridline(f"{level:,}" if level < 1000 else f"{level / 1000:g}k", floor - level * unit) for level in levels]
    every = ceil(len(values) / MOST_LABELS)
    names = [label(values[n][0], LEFT + (n + 0.5) * slot, height - 5) for n in range(every // 2, len(values), every)]
    return chart(description, height, [*grid, *names, *_columns(values, LEFT, floor, unit)])


def spark(description: str, values: Sequence[tuple[str, int]], highest: int, height: int = 22) -> Markup:
    """Columns with no axes. Several that share `highest` can be compared."""
    base = element("rect", y=height - 1, width="100%", height=1, fill_opacity=0.2)
    return chart(description, height, [base, *_columns(values, 0, height, height / max(highest, 1))])


def bar(share: float, height: int = 8) -> Markup:
    track = element("rect", width="100%", height=height, rx=2, fill_opacity=0.12)
    return chart(f"{share:.0%}", height, [track, element("rect", width=_percent(100 * share), height=height, rx=2)])


def lines(
    description: str,
    series: Mapping[str, Sequence[Point]],
    across: Mapping[float, str],
    levels: Mapping[float, str],
    dots: Iterable[tuple[Point, str]] = (),
    height: int = 190,
) -> Markup:
    """Each series' name is its class. `across` and `levels` label the axes, and their ends are the chart's."""
    left, width, floor = min(across), max(across) - min(across), height - BOTTOM

    def x(value: float) -> float:
        return LEFT + (100 - LEFT) * ((value - left) / width if width else 0.5)

    def y(value: float) -> float:
        return floor - (floor - TOP) * (value - min(levels)) / (max(levels) - min(levels))

    # A line's points cannot be percentages, so it lies in a box that is stretched to the chart's width.
    pen = {"fill": "none", "stroke": "currentColor", "stroke_width": 2, "vector_effect": "non-scaling-stroke"}
    paths = [
        element("polyline", class_=name, points=" ".join(f"{x(a):.2f},{y(b):.1f}" for a, b in points), **pen)
        for name, points in series.items()
    ]
    box = element("svg", *paths, viewBox=f"0 0 100 {height}", preserveAspectRatio="none", overflow="visible")
    axes = [gridline(text, y(at)) for at, text in levels.items()]
    axes += [label(text, x(at), height - 5) for at, text in across.items()]
    marks = [element("circle", element("title", text), cx=_percent(x(a)), cy=y(b), r=4.5) for (a, b), text in dots]
    return chart(description, height, [*axes, box, *marks])


def round_levels(values: Sequence[float], name: Callable[[float], str]) -> dict[float, str]:
    """A few round numbers that enclose the values, for `lines`."""
    span = max(max(values) - min(values), 0.04)
    step = ticks(span * (scale := 10 ** ceil(2 - log10(span)))).step / scale
    lowest = int(min(values) // step)
    return {n * step: name(n * step) for n in range(lowest, max(ceil(max(values) / step), lowest + 1) + 1)}


def heat(description: str, cells: Sequence[tuple[str, float]], highest: float, height: int = 20) -> Markup:
    """One row of a heat map: named values, the darker the nearer to `highest`. Those below 0 are left blank."""
    slot = 100 / len(cells)
    squares = [
        element(
            "rect",
            element("title", name),
            x=_percent(n * slot),
            width=_percent(0.92 * slot),
            height=height,
            fill_opacity=0.06 + 0.94 * max(value, 0) / (highest or 1),
        )
        for n, (name, value) in enumerate(cells)
    ]
    return chart(description, height, squares)


def _columns(values: Sequence[tuple[str, int]], left: float, floor: float, unit: float) -> list[Markup]:
    slot = (100 - left) / len(values)
    width = min(0.74 * slot, 9)
    return [
        element(
            "rect",
            element("title", f"{name}: {value:,}"),
            x=_percent(left + (n + 0.5) * slot - width / 2),
            y=floor - value * unit,
            width=_percent(width),
            height=value * unit,
        )
        for n, (name, value) in enumerate(values)
        if value
    ]
