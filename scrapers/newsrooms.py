"""Links on a web page: those that lead to articles, and those that lead to a newsroom."""

import re
from typing import TYPE_CHECKING
from urllib.parse import unquote, urldefrag, urlsplit

from scrapers.bodies import decode
from scrapers.clutter import strip_clutter
from scrapers.errors import Failure
from scrapers.markup import absolute, lines_of, one_line, page_base, parse_page
from scrapers.messages import Entry
from scrapers.walls import is_wall

if TYPE_CHECKING:
    from lxml.html import HtmlElement

HEADINGS = ("h1", "h2", "h3", "h4", "h5")
NO_ARTICLE = re.compile(
    r"/(tags?|categor(y|ies)|topics?|authors?|page|search|share|sharer(\.php)?|intent|login)(/|$|\?)|[?&](paged?|sort)="
    r"|\.(jpe?g|png|gif|svg|webp|zip|mp[34]|xml|rss|ics)$",
    re.I,
)
# Best first: a newsroom says more than a blog.
NEWS_WORDS = [
    re.compile(words, re.I)
    for words in (
        r"\b(news-?room|press|presse\w*|prensa|imprensa|stampa|pers(berichten)?|пресс)\b|プレスリリース|보도자료",
        r"\b(news|aktuell\w*|neuigkeiten|actualit[eé]s?|not[ií]cias|notizie|nieuws|nyheter|uutiset|aktualno[sś]ci"
        r"|haberler|новости|(ال)?أخبار)\b|ニュース|お知らせ|新闻|新聞|뉴스",
        r"\b(blog|media|updates|announcements)\b|ブログ",
    )
]


def article_links(body: bytes, content_type: str, url: str, selector: str | None) -> list[Entry]:
    """With a selector, every link that it picks. Without, the links that look like headlines."""
    tree = parse_page(decode(body, content_type))
    base, tab = page_base(tree, url), tree.findtext("head/title") or ""
    parts = tree.cssselect(selector) if selector else [tree]
    if not selector:
        strip_clutter(tree, [])
    found: dict[str, Entry] = {}
    for anchor in (anchor for part in parts for anchor in _anchors(part)):
        link = absolute(anchor.get("href"), base)
        if not link or (link := urldefrag(link).url).rstrip("/") == url.rstrip("/"):
            continue
        label = _label(anchor)
        wanted = selector or _is_article(link, label, url, _is_in_prose(anchor))
        if wanted and (link not in found or len(label) > len(found[link].title)):
            found[link] = Entry(link, label if _is_headline(label) else title_from(link) or label, sketchy=True)
    if len(found) < 3 and is_wall(tab, "\n".join(lines_of(tree))):
        raise Failure("a consent or block page stands in its place")
    if not found:
        hint = "the selector finds no link" if selector else "it has no links to articles; a `selector` may find them"
        raise Failure(f"{hint}, unless a script draws the page")
    return list(found.values())


def _anchors(part: "HtmlElement") -> list["HtmlElement"]:
    return list(part.iter("a")) or list(part.iterancestors("a"))


def _label(anchor: "HtmlElement") -> str:
    """A card's heading, where the link wraps the card or only says "Read more"."""
    heading = next(anchor.iter(*HEADINGS), None)
    label = " ".join(lines_of(anchor if heading is None else heading)) or one_line(anchor.get("title", ""))
    card = anchor
    for _ in range(3):
        if _is_headline(label) or (card := card.getparent()) is None or len(card) > 10:
            break
        if len(headings := list(card.iter(*HEADINGS))) == 1 and len(set(card.xpath(".//a/@href"))) == 1:
            return one_line(headings[0].text_content())
    return label


def _is_headline(label: str, words: int = 3) -> bool:
    unspaced = len(re.findall("[\u0e00-\u0e7f\u3040-\u9fff]", label))
    return len(label.split()) + unspaced / 3 >= words


def _is_in_prose(anchor: "HtmlElement") -> bool:
    paragraph = next(anchor.iterancestors("p"), None)
    return paragraph is not None and len(paragraph.text_content()) > 2 * len(anchor.text_content())


def _is_article(link: str, label: str, page: str, in_prose: bool) -> bool:
    to, here = urlsplit(link), urlsplit(page)
    if NO_ARTICLE.search(link) or not (to.path.strip("/") or to.query):
        return False
    if to.netloc.removeprefix("www.") != here.netloc.removeprefix("www."):
        return _is_headline(label, words=5) and not in_prose
    below = here.path.strip("/") and to.path.startswith(here.path.rstrip("/") + "/")
    return bool(below) or _is_headline(label) or _is_headline(title_from(link))


def title_from(link: str) -> str:
    """The words of an address's last part, to stand in until the article gives its title."""
    slug = re.sub(r"\.\w{2,5}$", "", unquote(urlsplit(link).path).rstrip("/").rpartition("/")[2])
    words = one_line(re.sub(r"[-_+]", " ", slug))
    return words[:1].upper() + words[1:] if " " in words else ""


def newsroom_links(body: bytes, content_type: str, url: str) -> list[str]:
    """Where a company's site keeps its news, the likeliest first."""
    tree = parse_page(decode(body, content_type))
    base, site = page_base(tree, url), (urlsplit(url).hostname or "").removeprefix("www.")
    ranked = []
    for link, label in [(url, ""), *((a.get("href"), one_line(a.text_content())) for a in tree.iter("a"))]:
        if (link := absolute(link, base)) and f".{(to := urlsplit(link)).hostname}".endswith(f".{site}"):
            last = unquote(to.path).rstrip("/").rpartition("/")[2] or (to.hostname or "").removesuffix(site)
            names = [name for name in (last, label) if len(re.findall(r"\w+", name)) <= 3]
            ranks = [rank for rank, words in enumerate(NEWS_WORDS) if any(map(words.search, names))]
            if ranks and not re.search(r"kit|contact|kontakt", link, re.I):
                ranked.append((link != url, ranks[0], len(to.path), urldefrag(link).url))
    return list(dict.fromkeys(link for *_, link in sorted(ranked)))
