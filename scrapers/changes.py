"""What a watched page says, and how that differs from last time."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache
from itertools import takewhile

from scrapers.bodies import decode
from scrapers.clutter import strip_clutter
from scrapers.errors import Failure
from scrapers.markup import lines_of, one_line, parse_page
from scrapers.walls import is_wall

SHELL_CHARACTERS = 80
SHORT_LINE = 30  # characters; it is clearer whole
WORDS_AROUND = 5
# What changes with the clock or with each request. Prices and version numbers must not match.
CLOCKWORK = (
    r"\d{4}-\d\d-\d\d(T[\d:.]+(Z|[+-][\d:]+)?)?|\b\d{4}[./] ?\d\d?[./] ?\d\d?\b|\b\d\d?[./-] ?\d\d?[./-] ?\d{4}\b"
    r"|\b\d\d?/\d\d?/\d\d\b|(\d{4} ?[年년] ?)?\d\d? ?[月월] ?\d\d? ?[日일]"
    r"|\b\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[ap]\.?m\b\.?)?"
    r"|(©|\(c\)|copyright) ?(\d{4} ?[-–] ?)?\d{4}|\b(?=[a-f-]*\d)(?=[\d-]*[a-f])[0-9a-f-]{16,}\b"
    r"|\b(\d+|an?) (second|minute|hour|day|week|month)s? (ago|left)|\b(today|yesterday|just now)\b"
    r"|\b(vor|il y a|hace|há) \d+ (sekund|second|segund|minut|stund|heure|hora|tag|jour|d[ií]a)\w*"
    r"|\d+ ?(秒|分钟?|時間|小时|日|天)前"
)


@dataclass(frozen=True)
class Snapshot:
    title: str
    language: str
    lines: list[str]
    headings: list[str]  # but for those that only repeat the title


def snapshot(body: bytes, content_type: str, url: str, selector: str | None, ignore: str | None) -> Snapshot:
    tree = parse_page(decode(body, content_type))
    title, scripted = one_line(tree.findtext("head/title") or ""), tree.find(".//script") is not None
    parts = tree.cssselect(selector) if selector else []
    for element in tree.cssselect(f"{ignore}, time" if ignore else "time"):
        if element.getparent() is not None:
            element.drop_tree()
    strip_clutter(tree, parts)
    if is_wall(title, "\n".join(lines_of(tree))):
        raise Failure("a consent or block page stands in its place")
    if selector and not parts:
        raise Failure("the selector matches nothing; the page has been redesigned, or a script draws it")
    lines = [line for part in parts or [tree] for line in lines_of(part)]
    text = " ".join(lines)
    placeholder = len(text) < SHELL_CHARACTERS and not re.search(r"\d", text)
    if not text or (scripted and placeholder and (not selector or text.endswith(("...", "…")))):
        raise Failure("the page is an empty shell that a script fills, so its changes cannot be seen")
    headings = (one_line(heading.text_content()) for heading in tree.iter("h1", "h2", "h3", "h4", "dt"))
    sections = [heading for heading in headings if heading.casefold() not in title.casefold()]
    return Snapshot(title, tree.get("lang", ""), lines, sections)


def difference(before: list[str], now: Snapshot, languages: list[str]) -> list[str]:
    """One line a change, under the heading where it happened."""
    noise = _noise(frozenset(code[:2].lower() for code in ("en", now.language, *languages)))
    old, new = ([re.sub(r"(§\W*)+", "§", noise.sub("§", line)) for line in lines] for lines in (before, now.lines))
    steps = [step for step in SequenceMatcher(None, old, new).get_opcodes() if step[0] != "equal"]
    gone = [line for _, start, end, _, _ in steps for line in old[start:end]]
    come = [line for _, _, _, start, end in steps for line in new[start:end]]
    # Rotating quotes and logos only change places. Prices that change places are news.
    if sorted(gone) == sorted(come) and not re.search(r"\d", "".join(gone)):
        return []
    changes, headings = [], set(now.headings)
    for _, old_start, old_end, start, end in steps:
        removed, added = before[old_start:old_end], now.lines[start:end]
        above = (f"{now.lines[n]}: " for n in reversed(range(start)) if now.lines[n] in headings)
        heading = "" if added and added[0] in headings else next(above, "")
        if len(removed) == len(added):
            changes += [heading + _replaced(was, has) for was, has in zip(removed, added, strict=True)]
        else:
            changes += [f"{heading}Removed: {' / '.join(removed)}"] * bool(removed)
            changes += [f"{heading}Added: {' / '.join(added)}"] * bool(added)
    return changes


def _replaced(was: str, has: str) -> str:
    """What two long lines share is said once, and only near the change."""
    if len(has) <= SHORT_LINE:
        return f"{was} → {has}"
    old, new = was.split(), has.split()
    start = _alike(old[:-1], new[:-1])
    end = _alike(old[:start:-1], new[:start:-1])
    skipped = max(0, start - WORDS_AROUND)
    return " ".join([*["…"] * bool(skipped), *old[skipped : len(old) - end], "→", *new[start:]])


def _alike(old: list[str], new: list[str]) -> int:
    """How many words both start with."""
    return sum(takewhile(bool, map(str.__eq__, old, new)))


@cache
def _noise(languages: frozenset[str]) -> re.Pattern[str]:
    from babel import Locale, localedata

    def names(calendar: str) -> str:
        tables = (getattr(Locale(code), calendar) for code in languages if code and localedata.exists(code))
        forms = (table[use][width] for table in tables for use in table for width in ("wide", "abbreviated"))
        words = {name.rstrip(".") for form in forms for name in form.values()}
        return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))

    day, month = r"\d\d?(st|nd|rd|th|er|\.)?", rf"({names('months')})\b\.?"
    written = rf"\b({day} (de |of )?{month}(,? (de )?\d{{4}})?|{month} ({day}\b(,? \d{{4}})?|\d{{4}}))"
    return re.compile(rf"(\b({names('days')})\b\.?,? (den |le )?)?({written}|{CLOCKWORK})", re.I)
