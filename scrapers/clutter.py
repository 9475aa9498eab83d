"""The parts of a page that surround its content."""

import re
from collections import Counter
from typing import TYPE_CHECKING

from scrapers.markup import UNSEEN

if TYPE_CHECKING:
    from lxml.html import HtmlElement

FRAME = (
    "//nav | //dialog | //*[self::header or self::footer or self::aside][not(ancestor::main or ancestor::article"
    " or ancestor::section or ancestor::li)] | //*[@role='navigation' or @role='banner' or @role='contentinfo'"
    " or @role='dialog' or @role='alertdialog' or @role='alert']"
)
OVERLAY = re.compile(
    r"cookie|consent|gdpr|onetrust|didomi|banner|pop-?up|modal|toast|newsletter|countdown|breadcrumb"
    r"|(announcement|promo|notification|top|nav)[-_]?bar|(^|\s)((site|main|global)[-_])?(footer|menu|nav)($|\s)",
    re.I,
)
CONTENT = re.compile("hero|pric|plan|product", re.I)
NEVER_ARTICLE = (*UNSEEN, "head", "nav", "footer", "aside", "select", "button", "input", "img", "picture", "video")
LINK_LISTS = "//ul[not(.//text()[normalize-space()][not(ancestor::a)])]"
PROSE_LINE = 60  # characters
LEAST_PROSE = 600
PROSE_SHARE = 0.8
PAGE_SHARE = 0.4


def strip_clutter(tree: "HtmlElement", keep: list["HtmlElement"]) -> None:
    """Takes out scripts, menus and banners, but nothing around what is to be kept."""
    for element in list(tree.iter(*UNSEEN, "head")):
        element.drop_tree()
    spared = {outer for element in (*keep, *tree.iter("main", "body")) for outer in (element, *element.iterancestors())}
    names = {part: f"{part.get('id', '')} {part.get('class', '')}" for part in tree.xpath("//*[@id or @class]")}
    overlays = (part for part, name in names.items() if OVERLAY.search(name) and not CONTENT.search(name))
    # A wrapper may be named for the banner that it makes room for.
    for element in (*tree.xpath(FRAME), *(part for part in overlays if part.find(".//h1") is None)):
        if element not in spared and element.getparent() is not None:
            element.drop_tree()


def narrow_to_article(tree: "HtmlElement") -> None:
    """Cuts a page down to the part with most of its prose. Extraction costs by the element, and most are menus."""
    from lxml.etree import strip_elements

    strip_elements(tree, *NEVER_ARTICLE, with_tail=False)
    for links in tree.xpath(LINK_LISTS):
        links.drop_tree()
    own: Counter[HtmlElement] = Counter()
    for paragraph in tree.iter("p"):
        if (length := len(paragraph.text_content().strip())) >= PROSE_LINE:
            own[paragraph.getparent()] += length
    if (prose := own.total()) < LEAST_PROSE:
        return
    within: Counter[HtmlElement] = Counter()
    for parent, length in own.items():
        for outer in (parent, *parent.iterancestors()):
            within[outer] += length
    part = max(own, key=own.__getitem__)
    while within[part] < PROSE_SHARE * prose:
        part = part.getparent()
    # An article may be written without <p>, beside comments or a notice that have them.
    if _length(part) < PAGE_SHARE * _length(tree):
        return
    for outer in list(part.iterancestors()):  # they stay, since their names guide the extraction
        outer.text = part.tail = None
        outer[:] = [part]
        part = outer


def _length(element: "HtmlElement") -> float:
    return element.xpath("string-length(normalize-space())")
