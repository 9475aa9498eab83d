"""The parts of a page that surround its content."""

import re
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
    r"cookie|consent|gdpr|onetrust|didomi|(?<!hero[-_])banner|pop-?up|modal|toast|newsletter|countdown|breadcrumb"
    r"|(announcement|promo|notification|top|nav)[-_]?bar|(^|\s)((site|main|global)[-_])?(footer|menu|nav)($|\s)",
    re.I,
)


def strip_clutter(tree: "HtmlElement", keep: list["HtmlElement"]) -> None:
    """Takes out scripts, menus and banners, but nothing around what is to be kept."""
    for element in list(tree.iter(*UNSEEN, "head")):
        element.drop_tree()
    spared = {outer for element in (*keep, *tree.iter("main", "body")) for outer in (element, *element.iterancestors())}
    named = tree.xpath("//*[@id or @class]")
    overlays = (part for part in named if OVERLAY.search(f"{part.get('id', '')} {part.get('class', '')}"))
    # A wrapper may be named for the banner that it makes room for.
    for element in (*tree.xpath(FRAME), *(part for part in overlays if part.find(".//h1") is None)):
        if element not in spared and element.getparent() is not None:
            element.drop_tree()
