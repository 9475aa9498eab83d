"""Feeds into vedette.toml from a reader's OPML file, and out again."""

import tomllib
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import tomlkit
from tomlkit.items import Array

from pipeline import settings
from pipeline.collect.opml import Outline, read_opml, write_opml
from pipeline.collect.roster import all_sources
from pipeline.collect.turns import own_state
from pipeline.errors import UsageError
from pipeline.files import read_text, replacing
from pipeline.home import Home
from pipeline.links import clean_link
from pipeline.store import sources as stored
from scrapers.source import Site, host_of, web_address

LIMIT_MB = 20
LONGEST_NAME = 80


@dataclass
class Imported:
    added: list[dict[str, str]] = field(default_factory=list)
    known: int = 0
    skipped: list[str] = field(default_factory=list)  # the titles of feeds with no web address


def import_opml(home: Home, path: Path) -> Imported:
    """A feed in a folder that is named after a competitor becomes that competitor's."""
    if not (outlines := read_opml(read_text(path, LIMIT_MB))):
        raise UsageError(f"{path} lists no feeds. It should be OPML, as a feed reader exports it.")
    sources = all_sources(home.settings)
    names = Counter(source.name.casefold() for source in sources)
    links = {clean_link(feed.url) for feed in _feeds(home)}
    links |= {clean_link(source.address) for source in sources if source.type == "feed"}
    competitors = {competitor.name.casefold(): competitor.name for competitor in home.settings.competitors}
    result = Imported()
    for outline in outlines:
        try:
            url = web_address(outline.url)
        except ValueError:
            result.skipped.append(outline.title or "a feed with no title")
            continue
        if (link := clean_link(url)) in links:
            result.known += 1
            continue
        links.add(link)
        # Names are shown in mails and logs, and an address may hold a secret.
        title = host_of(url) if not outline.title or "://" in outline.title else outline.title
        entry = {"name": _free_name(title[:LONGEST_NAME].strip(), names), "type": "feed", "url": url}
        competitor = competitors.get((outline.folder or "").casefold())
        result.added.append(entry | ({"competitor": competitor} if competitor else {}))
    if result.added:
        _add_sources(home.path / settings.FILE_NAME, result.added)
    return result


def export_opml(home: Home) -> tuple[bytes, int]:
    """The file, and how many sources it leaves out since they are not feeds."""
    feeds = _feeds(home)
    return write_opml(feeds), len(all_sources(home.settings)) - len(feeds)


def _feeds(home: Home) -> list[Outline]:
    """With those that were found on a website or a page."""
    feeds = []
    with home.db.read() as connection:
        states = stored.states(connection)
        for source in all_sources(home.settings):
            if isinstance(source, Site) and source.type in ("feed", "website"):
                memory = stored.remembered(connection, source.name).memory if own_state(source, states) else {}
                route = memory.get("route", {"type": source.type, "url": source.url})
                if route["type"] == "feed":
                    feeds.append(Outline(source.name, memory.get("feed", route["url"]), source.competitor))
    return feeds


def _free_name(title: str, uses: Counter[str]) -> str:
    name = title
    while uses[name.casefold()]:
        uses[title.casefold()] += 1
        name = f"{title} {uses[title.casefold()]}"
    uses[name.casefold()] += 1
    return name


def _add_sources(path: Path, entries: list[dict[str, str]]) -> None:
    """What the user wrote stays as it is, comments and line ends included."""
    before = read_text(path, settings.LIMIT_MB)
    text = before.replace("\r\n", "\n")
    document = tomlkit.parse(text)
    if isinstance(inline := document.get("sources"), Array):
        inline.multiline(True).extend(entries)
        text = document.as_string()
    else:  # at the end, where it parts no comment from the table that it introduces
        text = text.rstrip("\n") + "\n\n" + tomlkit.dumps({"sources": entries})
    settings.parse_settings(tomllib.loads(text))
    content = (text.replace("\n", "\r\n") if "\r\n" in before else text).encode()
    if len(content) > settings.LIMIT_MB * 2**20:
        raise UsageError(f"With these feeds, {path} would pass its limit of {settings.LIMIT_MB} MB. None were added.")
    with replacing(path) as file:
        file.write(content)
