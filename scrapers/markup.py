"""From HTML to plain text. Libraries load on first use, since source types import this."""

import html
import re
from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin, urlsplit

if TYPE_CHECKING:
    from lxml.html import HtmlElement

BLOCKS = {
    "address", "article", "aside", "blockquote", "br", "dd", "details", "div", "dl", "dt", "figcaption", "figure",
    "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li", "main", "nav", "ol", "p", "pre",
    "section", "summary", "table", "tr", "ul",
}  # fmt: skip
UNSEEN = ("script", "style", "template", "svg", "iframe", "noscript")
UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff\ufeff\ufffe\uffff]")
ENTITY = re.compile(r"&#?\w{1,32};")
# lxml parses these, and then refuses to move any text that holds one.
CONTROLS_AS_SPACES = bytes(32 if byte < 32 and chr(byte) not in "\t\n\r" else byte for byte in range(256))
CONTROL_REFERENCE = re.compile(
    rb"&#(?:x0*+(?:1?[\da-f]|fff[ef])(?![\da-f])|0*+(?:[12]?\d|3[01]|6553[45])(?!\d));?", re.I
)


def unescape(text: str) -> str:
    """Only entities with their semicolon: ?a=1&copy=2 holds no ©."""
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def one_line(text: str) -> str:
    return " ".join(UNPRINTABLE.sub("", text).split())


def paragraphs(text: str) -> str:
    return "\n".join(filter(None, map(one_line, text.splitlines())))


def html_to_text(snippet: str | None) -> str:
    """One line a paragraph."""
    if "<" not in (snippet := snippet or ""):
        return paragraphs(unescape(snippet))
    from bs4 import BeautifulSoup, NavigableString, Tag

    pieces: list[str] = []
    waiting: list[Any] = [BeautifulSoup(UNPRINTABLE.sub("", snippet), "lxml")]
    while waiting:  # not recursive: unclosed tags nest without limit
        node = waiting.pop()
        if isinstance(node, Tag):
            if node.name not in UNSEEN:
                edge = "\n" if node.name in BLOCKS else " " if node.name in ("td", "th") else ""
                waiting += [edge, *reversed(node.contents), edge]
        elif type(node) in (str, NavigableString):
            pieces.append(node if type(node) is str else node.replace("\n", " "))
    return paragraphs("".join(pieces))


def parse_page(page: str) -> "HtmlElement":
    from lxml import etree, html

    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, collect_ids=False)
    # lxml.html's own parser calls into Python for each element that is touched.
    parser.set_element_class_lookup(etree.ElementDefaultClassLookup(element=html.HtmlElement))
    content = page.replace("\ufffe", "").replace("\uffff", "").encode("utf-8", "ignore").translate(CONTROLS_AS_SPACES)
    tree = etree.fromstring(CONTROL_REFERENCE.sub(b" ", content), parser) if content.strip() else None
    return parser.makeelement("html") if tree is None else tree


def lines_of(element: "HtmlElement") -> list[str]:
    """The text that a reader sees, one line a block or table row."""
    from lxml.etree import iterwalk

    pieces = []
    for event, node in iterwalk(element, events=("start", "end")):
        pieces.append("\n" if node.tag in BLOCKS else " " if node.tag in ("td", "th") else "")
        if (event == "start" and node.tag not in UNSEEN) or (event == "end" and node is not element):
            pieces.append(((node.text if event == "start" else node.tail) or "").replace("\n", " "))
    return paragraphs("".join(pieces)).splitlines()


def page_base(tree: "HtmlElement", url: str) -> str:
    return absolute(tree.xpath("string(//base/@href)"), url) or url


def absolute(link: str | None, base: str = "") -> str | None:
    """The link as an http(s) address without a password, if it is one."""
    if not (link := one_line(link or "")):
        return None
    link = f"https://{link}" if link.startswith("www.") else link
    try:
        url = urljoin(base, link) if not link.startswith(("http://", "https://")) else link
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            return None
    except ValueError:
        return None
    return url.replace(parts.netloc, parts.netloc.rpartition("@")[2], 1)
