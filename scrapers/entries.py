"""Makes any source's entry safe to store."""

import re
from datetime import datetime, timedelta

from scrapers.markup import absolute, one_line, paragraphs
from scrapers.messages import Entry

LONGEST_TEXT = 200_000
LONGEST_TITLE = 1000
LONGEST_URL = 8000
MADE_TITLE = 120
CLOCK_ERROR = timedelta(days=2)


def tidy(entry: Entry, now: datetime) -> Entry | None:
    """None for an entry with nothing in it."""
    entry.url = absolute(entry.url) if len(entry.url or "") <= LONGEST_URL else None
    entry.text = paragraphs((entry.text or "")[:LONGEST_TEXT])
    entry.title = one_line(entry.title or "")[:LONGEST_TITLE]
    if not entry.title:
        entry.title, entry.sketchy = opening(entry.text) or entry.url or "", not entry.text
    entry.guid = one_line(str(entry.guid or ""))[:LONGEST_URL] or None
    entry.publisher = one_line(entry.publisher or "")[:LONGEST_TITLE] or None
    code = re.fullmatch(r"([a-z]{2,3})([-_].*)?", (entry.language or "").strip().lower())
    entry.language = code[1] if code and code[1] not in ("und", "zxx", "mul") else None
    if entry.published and entry.published > now + CLOCK_ERROR:
        entry.published = None
    return entry if entry.title else None


def opening(text: str) -> str:
    """A headline for a text that has none."""
    line = one_line(text[: MADE_TITLE * 2])
    if len(line) <= MADE_TITLE:
        return line
    cut = line.rfind(" ", MADE_TITLE // 2, MADE_TITLE)
    return line[: cut if cut > 0 else MADE_TITLE] + "…"
