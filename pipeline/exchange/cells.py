"""What a cell of an imported table means. A cell that cannot be read raises ValueError with the fix."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pipeline.exchange.sheets import undefused

# Spreadsheets write TRUE and FALSE in their own language.
YES = (
    "1 1.0 1,0 x + ✓ ✔ y yes t true relevant ja j wahr oui vrai sí si sì verdadero vero sim verdadeiro waar tak prawda"
)
YES += " sant kyllä tosi да истина evet doğru نعم 是 はい 예"
NO = "0 0.0 0,0 n no f false irrelevant not_relevant nein falsch non faux falso não nao nee onwaar nie fałsz nej falskt"
NO += " ei epätosi нет ложь hayır yanlış لا 否 いいえ 아니요"
LABELS = dict.fromkeys(YES.split(), True) | dict.fromkeys(NO.split(), False)
NOTHING = {"-", "–", "—", "?", "n/a", "#n/a", "na", "nan", "null", "none"}

DAY_AND_MONTH = re.compile(r"(\d{1,2})([/.-]) ?(\d{1,2})\2 ?(\d{4}|\d{2})\b,?(.*)")
SPREADSHEET_EPOCH = date(1899, 12, 30)
UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")
LONGEST_URL = 8000


def is_nothing(cell: Any) -> bool:
    return cell is None or str(cell).strip().casefold() in NOTHING


def text(cell: Any) -> str:
    if isinstance(cell, dict | list):
        raise ValueError("title and text must be text, not a list or an object")
    written = "" if cell is None else UNSTORABLE.sub(" ", str(cell))
    return undefused(written.replace("\r\n", "\n").replace("\r", "\n").strip())


def url(cell: Any) -> str:
    if not (address := text(cell)):
        raise ValueError("the url is missing")
    if re.match(r"[\w-]+(\.[\w-]+)*\.[^\W\d_]{2,}(/|$)", address):
        address = f"https://{address}"
    with suppress(ValueError):
        parts = urlsplit(address)
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        if (is_web or parts.scheme == "urn") and len(address) <= LONGEST_URL and "\n" not in address:
            return address
    raise ValueError(f"{address[:80]!r} is not a web address. The cell must show the address itself")


def label(cell: Any) -> bool | None:
    if is_nothing(cell):
        return None
    if (word := str(cell).strip().casefold().replace(" ", "_")) not in LABELS:
        raise ValueError(f"relevant is {str(cell)[:40]!r}. Write yes or no, or leave it empty")
    return LABELS[word]


def language(cell: Any) -> str | None:
    if is_nothing(cell):
        return None
    word = str(cell).strip().casefold()
    if code := re.fullmatch(r"([a-z]{2,3})([-_][a-z0-9]{2,4})*", word):
        return code[1]
    if word not in _language_names():
        raise ValueError(f"language is {str(cell)[:40]!r}. Write a code such as en or de, or leave it empty")
    return _language_names()[word]


@cache
def _language_names() -> dict[str, str]:
    from babel import Locale, localedata

    english = {str(code): str(name) for code, name in Locale("en").languages.items()}
    own = {code: Locale(code).display_name for code in english if len(code) == 2 and localedata.exists(code)}
    return {name.casefold(): code for code, name in (*english.items(), *own.items()) if name and len(code) == 2}


def day_comes_first(cells: Iterable[Any]) -> bool | None:
    """What a column's unambiguous dates, such as 25/03/2026, say about the others."""
    matches = (DAY_AND_MONTH.fullmatch(cell.strip()) for cell in cells if isinstance(cell, str))
    orders = {int(m[1]) > 12 for m in matches if m and m[2] != "." and max(int(m[1]), int(m[3])) > 12}
    return orders.pop() if len(orders) == 1 else None


def moment(cell: Any, zone: ZoneInfo, day_first: bool | None) -> datetime | None:
    if is_nothing(cell):
        return None
    with suppress(OverflowError, OSError):
        if found := _written_moment(str(cell).strip(), zone, day_first):
            return (found if found.tzinfo else found.replace(tzinfo=zone)).astimezone(UTC)
    raise ValueError(f"published is {str(cell)[:40]!r}, which is not a date. Write it as 2026-03-25")


def _written_moment(written: str, zone: ZoneInfo, day_first: bool | None) -> datetime | None:
    if re.fullmatch(r"\d{5}([.,]\d+)?", written):  # a date cell that has lost its format
        seconds = round(float(written.replace(",", ".")) * 86400)
        return datetime.combine(SPREADSHEET_EPOCH, time()) + timedelta(seconds=seconds)
    if re.fullmatch(r"\d{10}(\d{3})?(\.\d+)?", written):  # Unix time, in seconds or milliseconds
        return datetime.fromtimestamp(int(written[:10]), UTC)
    if match := DAY_AND_MONTH.fullmatch(written):
        written = _year_first(match, day_first)
    with suppress(ValueError):
        return datetime.fromisoformat(written)
    from scrapers.dates import parse_date

    return parse_date(written, zone)


def _year_first(match: re.Match[str], day_first: bool | None) -> str:
    first, mark, second, year = int(match[1]), match[2], int(match[3]), int(match[4])
    if max(first, second) > 12 or first == second:
        day_first = first > 12
    elif mark == ".":
        day_first = True
    if day_first is None:
        raise ValueError(f"published is {match[0]!r}, which may be day or month first. Add --dates dmy or --dates mdy")
    day, month = (first, second) if day_first else (second, first)
    year += 0 if year >= 100 else 2000 if year < 70 else 1900
    try:
        return f"{date(year, month, day)}{match[5]}"
    except ValueError:
        raise ValueError(f"published is {match[0]!r}, which is not a day of the calendar") from None
