"""Dates in any language and zone."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

LONGEST = 100
EARLIEST_YEAR = 1971  # before it come the placeholders: year 1, 1900 and the epoch
BUDDHIST_ERA = 543
MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]

# Hours east of UTC. Where a name has two meanings, the source's own zone is asked first.
ZONES = {
    name: hours
    for hours, names in {
        -10: "HST", -9: "AKST", -8: "PST AKDT", -7: "MST PDT", -6: "CST MDT", -5: "EST CDT COT PET", -4: "EDT AST",
        -3.5: "NST", -3: "BRT ART ADT", 0: "Z UT UTC GMT WET", 1: "CET MEZ BST WEST WAT", 2: "CEST MESZ EET SAST CAT",
        3: "EEST MSK TRT EAT IDT", 3.5: "IRST", 4: "GST", 5: "PKT", 5.5: "IST", 5.75: "NPT", 7: "ICT WIB",
        8: "HKT SGT AWST PHT MYT WITA", 9: "JST KST WIT", 9.5: "ACST", 10: "AEST", 10.5: "ACDT", 11: "AEDT",
        12: "NZST", 13: "NZDT",
    }.items()
    for name in names.split()
}  # fmt: skip

REGIONS = {"ET": "America/New_York", "CT": "America/Chicago", "MT": "America/Denver", "PT": "America/Los_Angeles"}

ZONE = re.compile(
    r"(?P<rest>.*\d:\d\d(?:[.,]\d+)?(?: ?[AaPp]\.?[Mm]\.?)?|\d{4}-\d\d-\d\d) ?"
    r"(?:(?:GMT|UTC)? ?(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?(?: \(.*\)| [A-Z]+|\[.*\])?"
    r"|\(?(?P<name>(?![AP]M\b)[A-Z]{1,4}|[A-Z][a-z]+(?:/[A-Z][\w-]+)+)\)?)"
)
RESPELLINGS = {
    r"(\d\d:\d\d:\d\d (?:[+-]\d{4}|[A-Z]{3,4})) (\d{4})$": r"\2 \1",  # the year last
    r"(:\d\d:\d\d) (0\d|1[0-4]):?(00|30|45)$": r"\1 +\2\3",  # a plus that was taken for a space
    r"(\d{4} \d\d?)\.(\d\d)\.(\d\d)\b": r"\1:\2:\3",
    r"(\d:\d\d):60\b": r"\1:59",
    r"(?<![\d:])24:00(:00)?\b": "23:59:59",
    r"(?<![\d:])((?:1[3-9]|2\d):\d\d(?::\d\d)?) ?[Pp][Mm]\b": r"\1",
    r"^(\d{8})(\d{6})$": r"\1T\2",
}
REIWA = re.compile(r"令和 ?(\d\d?) ?年")  # Japan's era, whose year 1 was 2019
WEEKDAY = re.compile(r"^[^\d, ]+, ?(?=\d\d?\.?[ -][^\W\d])")  # "mar," is a Tuesday in three languages
MAIL_DATE = re.compile(r"(\d\d?) ([A-Za-z]{3}) (\d{4}) (\d\d?):(\d\d)(?::(\d\d))?")
YEAR_FIRST = re.compile(r"\d{4}\D")


def parse_date(text: str, zone: tzinfo, language: str | None = None) -> datetime | None:
    """The moment in UTC. `zone` serves where the text names none; `language` settles the order in 01/02/2024."""
    text = " ".join(text.replace("\u2212", "-").split())
    if len(text) > LONGEST or not any(map(str.isdigit, text)):
        return None
    for pattern, spelling in RESPELLINGS.items():
        text = re.sub(pattern, spelling, text)
    text = REIWA.sub(lambda year: f"{2018 + int(year[1])}年", text)
    with suppress(ValueError, OverflowError):
        parts = ZONE.fullmatch(text)
        if moment := _read(parts["rest"] if parts else text, language):
            if moment.year > 2400:
                moment = moment.replace(year=moment.year - BUDDHIST_ERA)
            if not moment.tzinfo:
                moment = moment.replace(tzinfo=_stated_zone(parts, moment, zone, language) if parts else zone)
            return moment.astimezone(UTC) if moment.year >= EARLIEST_YEAR else None
    return None


def _stated_zone(parts: re.Match[str], moment: datetime, zone: tzinfo, language: str | None) -> tzinfo:
    if parts["sign"]:
        offset = timedelta(hours=int(parts["hours"]), minutes=int(parts["minutes"] or 0))
        return timezone(-offset if parts["sign"] == "-" else offset)
    if zone.tzname(moment) == (name := parts["name"]):
        return zone
    if name == "CST" and (language or "").lower().startswith("zh"):
        return ZoneInfo("Asia/Shanghai")
    if name in ZONES:
        return timezone(timedelta(hours=ZONES[name]))
    with suppress(LookupError, OSError):
        return ZoneInfo(REGIONS.get(name, name))
    return zone  # with no date at all, an old entry would pass for news


def _read(text: str, language: str | None) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    if re.fullmatch(r"\d{10}(\d{3})?", text):
        return datetime.fromtimestamp(int(text[:10]), UTC)
    text = WEEKDAY.sub("", text)
    if (mail := MAIL_DATE.fullmatch(text)) and mail[2].lower() in MONTHS:
        day, month, year, hour, minute, second = mail.groups("0")
        numbers = year, MONTHS.index(month.lower()) + 1, day, hour, minute, second
        return datetime(*map(int, numbers))  # type: ignore[arg-type]  # noqa: DTZ001
    return _read_in_any_language(text, language)


def _read_in_any_language(text: str, language: str | None) -> datetime | None:
    import dateparser
    from dateparser.data.languages_info import language_order

    settings: dict[str, Any] = {"PARSERS": ["absolute-time"], "REQUIRE_PARTS": ["day", "month", "year"]}
    code, _, region = (language or "").lower().replace("_", "-").partition("-")
    if YEAR_FIRST.match(text):
        settings["DATE_ORDER"] = "YMD"
    elif re.match(r"\d\d?\.", text) or (code == "en" and region not in ("", "us")):
        settings["DATE_ORDER"] = "DMY"
    hinted = dateparser.parse(text, languages=[code], settings=settings) if code in language_order else None
    return hinted or dateparser.parse(text, settings=settings)
