"""An article's text, from its web page or its PDF."""

import io
import re
from datetime import datetime, tzinfo
from typing import TYPE_CHECKING

from scrapers.bodies import decode
from scrapers.clutter import narrow_to_article
from scrapers.dates import parse_date
from scrapers.entries import LONGEST_TEXT, LONGEST_TITLE, opening
from scrapers.errors import Failure, Refused
from scrapers.markup import one_line, paragraphs, parse_page
from scrapers.messages import Article, ArticleOrder
from scrapers.walls import WORD, is_detour, is_notice, is_wall

if TYPE_CHECKING:
    from lxml.html import HtmlElement

NO_PAGE = re.compile(r"image/|audio/|video/|application/(zip|json|vnd\.(?!wap))")
PDF_PAGES = 50
SURE_LENGTH = 300  # less than this from the quick reading, and the whole page gets the thorough one
DATES = (
    "//meta[@property='article:published_time' or @itemprop='datePublished' or @name='date']/@content",
    "//*[@itemprop='datePublished']/@datetime",
    "(//article//time | //main//time)[1]/@datetime",
)


def read_article(body: bytes, content_type: str, url: str, order: ArticleOrder, zone: tzinfo) -> Article:
    if is_detour(order.url, url):
        raise Failure("it redirects to a consent, sign-in or front page")
    if b"%PDF-" in body[:1024]:
        article = _pdf(body)
    elif NO_PAGE.match(content_type) or "\0" in (page := decode(body, content_type))[:200]:
        raise Refused("it is not a web page or a PDF")
    else:
        article = _page(page, order, zone)
    if not article.text:
        raise Failure("it holds no text")
    return article


def _page(page: str, order: ArticleOrder, zone: tzinfo) -> Article:
    tree = parse_page(page)
    tab = one_line(tree.findtext("head/title") or "")
    title, published = (_title(tree) or tab, _published(tree, page, zone)) if order.sketchy else ("", None)
    narrow_to_article(tree)
    text = _extract(tree, fast=True)
    if len(text) < SURE_LENGTH:
        text = max(text, _extract(parse_page(page), fast=False), key=len)
    # A sketchy entry's headline may be a mere piece of its address, which no article bears out.
    headline = title if order.sketchy and len(WORD.findall(order.headline)) < 2 else order.headline
    # A paywall's notice may stand under the real headline.
    if is_wall(tab, text) or is_notice(tab, text.removeprefix(headline), headline):
        raise Failure("a consent or block page stands in its place")
    return Article(text, title[:LONGEST_TITLE], published)


def _extract(tree: "HtmlElement", fast: bool) -> str:
    import trafilatura

    return paragraphs((trafilatura.extract(tree, fast=fast, include_comments=False) or "")[:LONGEST_TEXT])


def _title(tree: "HtmlElement") -> str:
    """The heading that the page's own names bear out: a first <h1> is often the site's logo."""
    shared = one_line(tree.xpath("string(//meta[@property='og:title']/@content)"))
    names = f"{shared} {one_line(tree.findtext('head/title') or '')}"
    headings = [one_line(heading.text_content()) for heading in tree.iter("h1")]
    borne_out = max((heading for heading in headings if heading in names), key=len, default="")
    return borne_out if len(borne_out) * 2 > len(shared or names) else shared or max(headings, key=len, default="")


def _published(tree: "HtmlElement", page: str, zone: tzinfo) -> datetime | None:
    stated = [*tree.xpath(DATES[0]), *re.findall(r'"datePublished"\s*:\s*"([^"]+)"', page)[:1]]
    stated += [date for path in DATES[1:] for date in tree.xpath(path)]
    return next(filter(None, (parse_date(date, zone, tree.get("lang")) for date in stated)), None)


def _pdf(body: bytes) -> Article:
    import pypdf

    pages = pypdf.PdfReader(io.BytesIO(body)).pages[:PDF_PAGES]
    text = paragraphs("\n".join(page.extract_text() for page in pages)[:LONGEST_TEXT])
    # A PDF breaks its lines at the margin: join those that end no sentence and run on in lower case.
    return Article(re.sub(r"(?<![.!?:])\n(?=[a-zà-ÿа-я])", " ", text), opening(text.partition("\n")[0]))
