"""OPML, the list of feeds that readers exchange."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from xml.etree import ElementTree

from scrapers.markup import one_line, unescape

# Readers write bare quotes, ampersands and HTML into attributes, and an XML parser that recovers drops those feeds.
# So a value ends only at a quote before the next attribute or the tag's end.
COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
OUTLINE = re.compile(r"<(/?)outline\b", re.I)
ATTRIBUTE = re.compile(
    r"""(?<=\s)([\w:.-]++)\s*+=\s*+(["'])(.*?)(?:\2(?=\s++[\w:.-]++\s*+=\s*+["']|\s*+/?>)|\Z)""", re.S
)


@dataclass(frozen=True)
class Outline:
    title: str
    url: str
    folder: str | None = None


def read_opml(text: str) -> list[Outline]:
    """Every feed, at any depth."""
    found, folders = [], list[str]()
    _, *pieces = OUTLINE.split(COMMENT.sub("", text))
    for closes, rest in zip(pieces[::2], pieces[1::2], strict=True):
        if closes:
            del folders[-1:]
            continue
        values, end = dict[str, str](), 0
        for match in ATTRIBUTE.finditer(rest):
            value = unescape(match[3] if match.end(3) < len(rest) else "")
            values.setdefault(match[1].lower(), one_line(value))
            end = match.end()
        title = values.get("title") or values.get("text", "")
        if "xmlurl" in values:
            found.append(Outline(title, values["xmlurl"], folders[-1] if folders else None))
        if not rest[end:].lstrip().startswith("/>"):
            folders.append(title)
    return found


def write_opml(outlines: Iterable[Outline]) -> bytes:
    root = ElementTree.Element("opml", version="2.0")
    ElementTree.SubElement(ElementTree.SubElement(root, "head"), "title").text = "Vedette"
    body, folders = ElementTree.SubElement(root, "body"), defaultdict(list)
    for outline in outlines:
        folders[one_line(outline.folder or "")].append(outline)
    for folder, feeds in folders.items():
        parent = ElementTree.SubElement(body, "outline", text=folder, title=folder) if folder else body
        for feed in feeds:
            title = one_line(feed.title)
            ElementTree.SubElement(parent, "outline", type="rss", text=title, title=title, xmlUrl=one_line(feed.url))
    ElementTree.indent(root)
    return ElementTree.tostring(root, "utf-8", xml_declaration=True) + b"\n"
