"""Numbers and days, as people read them."""

from datetime import date


def plural(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def percent(share: float | None, digits: int = 0) -> str:
    if share is None:
        return "–"
    return "<1%" if not digits and 0 < share < 0.005 else f"{share:.{digits}%}"


def short_day(day: date) -> str:
    return f"{day.day} {day:%b}"


def full_day(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def long_day(day: date) -> str:
    return f"{day:%A}, {full_day(day)}"
