"""XML as sites write it: with bare ampersands, HTML's entities, and sections that are never closed."""

import html.entities
import re
from collections.abc import Iterator
from xml.sax.saxutils import escape

from scrapers.markup import UNPRINTABLE

SECTION = re.compile(r"<!\[CDATA\[|<!--")
SECTION_ENDS = {"<![CDATA[": "]]>", "<!--": "-->"}
OVERRUN = re.compile(r"</(?:item|entry)>.*<!\[CDATA\[", re.S)
DOCTYPE = re.compile(r"<!DOCTYPE[^>\[]*+(?:\[.*?\]\s*)?>", re.S)
OWN_ENTITY = re.compile(r'<!ENTITY\s+(\w+)\s+"([^"&<]{0,80})"')  # only plain and short ones, which cannot multiply
NUMBER = r"&#(?:[xX]([\da-fA-F]{1,12})|(\d{1,12}));"
REFERENCE = re.compile(rf"(?:{NUMBER})+|&(?!(?:amp|lt|gt|quot|apos);)(?:(?P<name>\w+);)?")


def mended(text: str) -> str:
    """The same document without comments or CDATA, so that every `<` opens a tag, and with only valid references."""
    text = "".join(_without_sections(UNPRINTABLE.sub("", text)))
    own: dict[str, str] = {}
    if doctype := DOCTYPE.search(text[:10_000]):
        own, text = dict(OWN_ENTITY.findall(doctype[0])), text.replace(doctype[0], "", 1)

    def resolved(reference: re.Match[str]) -> str:
        if name := reference["name"]:
            meant = own.get(name) or html.entities.html5.get(f"{name};", reference[0])
        else:
            meant = "&" if reference[0] == "&" else _characters(reference[0])
        return escape(UNPRINTABLE.sub("", meant), {'"': "&quot;", "'": "&apos;"})

    return REFERENCE.sub(resolved, text)


def _without_sections(text: str) -> Iterator[str]:
    position, ends = 0, dict(SECTION_ENDS)
    while opener := SECTION.search(text, position):
        yield text[position : opener.start()]
        position = opener.end()
        end = text.find(ends[opener[0]], position) if opener[0] in ends else -1
        if end < 0:
            ends.pop(opener[0], None)  # not to be looked for again
        elif opener[0] == "<!--":
            position = end + 3
        elif not OVERRUN.search(text, position, end):  # or that end is a later section's
            yield escape(text[position:end])
            position = end + 3
    yield text[position:]


def _characters(references: str) -> str:
    """Java and JavaScript write an emoji as its two UTF-16 halves."""
    numbers = (int(base16, 16) if base16 else int(base10) for base16, base10 in re.findall(NUMBER, references))
    units = "".join(chr(n) if 0xD800 <= n <= 0xDFFF else html.unescape(f"&#{n};") for n in numbers)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "ignore").replace("\ufffd", "")
