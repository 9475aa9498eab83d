"""RSS, Atom and JSON Feed."""

import io
import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import tzinfo
from functools import partial
from typing import Any
from urllib.parse import parse_qs, urlsplit

from scrapers.bodies import decode
from scrapers.dates import parse_date
from scrapers.errors import Failure
from scrapers.markup import UNPRINTABLE, absolute, html_to_text, page_base, parse_page, unescape
from scrapers.mending import mended
from scrapers.messages import Entry
from scrapers.source import host_of

FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/feed+json", "application/rdf+xml")
ACCEPT = f"{', '.join(FEED_TYPES)}, application/xml;q=0.9, */*;q=0.8"  # one address may serve a page and a feed
WEB_PAGE = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+<(?:!doctype html|html)", re.I | re.S)
FRAME = re.compile(r"<((?:\w+:)?(?:rss|channel|feed|rdf))(?:\s[^<>]*)?>", re.I)
FEED_END = re.compile(r"</(?:\w+:)?(?:rss|channel|feed|rdf)\s*>", re.I)
# Parts that feedparser takes for the entry's own title, link or text, or that make it raise.
MISLEADING = re.compile(
    r"<(image|(?:georss|gml):\w+)(?:\s[^<>]*)?(?<!/)>.*?</\1>|<(?:georss|gml):[^<>]*>|<link\s*/>|<link>\s*</link>", re.S
)
CAPTION = re.compile(r"<media:description\b[^<>]*(?<!/)>.*?</media:description>", re.S)
OWN_TEXT = re.compile(r"<(description|summary|content|content:encoded)\b[^<>]*>\s*[^<\s]")
STILL_HTML = re.compile(r"\s*<(p|div|a|img|br|span|table|ul|h\d|figure|strong)\b[^<>]*>", re.I)
ESCAPED_CDATA = re.compile(r"\s*<!\[CDATA\[(.*)\]\]>\s*", re.S)


class CutOff(Failure):
    """The feed ends too early, though no transfer failed: a proxy or its own server gave up half-way."""

    entries: list[Entry]  # those that can be used


def not_a_feed(url: str) -> Failure:
    return Failure(f"{host_of(url)} sent something other than a feed, such as a web page or a challenge")


def read_feed(body: bytes, content_type: str, url: str, zone: tzinfo) -> list[Entry] | None:
    """None when it is no feed."""
    text = UNPRINTABLE.sub("", decode(body, content_type)).lstrip()
    if WEB_PAGE.match(text):
        return None
    return _json_feed(text, url, zone) if text.startswith("{") else _xml_feed(mended(text), url, zone)


def feed_links(body: bytes, content_type: str, url: str) -> list[str]:
    """The feeds that a page announces, but for those of its comments."""
    tree = parse_page(decode(body, content_type))
    base = page_base(tree, url)
    links = (
        absolute(link.get("href"), base)
        for link in tree.iter("link")
        if link.get("type", "").partition(";")[0].strip().lower() in FEED_TYPES
        and not re.search(r"\bcomments?\b", link.get("href", ""), re.I)
    )
    return list(dict.fromkeys(filter(None, links)))


def _xml_feed(text: str, url: str, zone: tzinfo) -> list[Entry] | None:
    head, pieces, tail = _cut_up(text)
    about = _parse(_pruned(head + tail))
    if not about.get("version") and not pieces:
        return None
    read = partial(_xml_entry, base=_base(about, url), zone=zone, language=about.feed.get("language"))
    items = _items(head, list(map(_pruned, pieces)))
    if FEED_END.search(tail or "".join(pieces[-1:]) or head) or not (pieces or about.bozo):
        return _each(read, items)
    error = CutOff("the feed is cut off")
    error.entries = _each(read, items if tail else items[:-1])
    with suppress(Exception):  # half an entry is kept only if it will be known again once it is whole
        if not tail and (half := read(items[-1])).url not in (None, half.guid) and half.title and half.published:
            error.entries.append(half)
    raise error


def _cut_up(text: str) -> tuple[str, list[str], str]:
    """What comes before the entries, each of them, and what follows the last one's end, where it has one."""
    root = FRAME.search(text)
    prefix = root[1].rpartition(":")[0] if root else ""
    name = rf"(?:{prefix}:|rss:|atom:)?(?:item|entry)"
    text = re.sub(r"<[^<>]*$", "", text)  # half a tag
    head, *pieces = re.split(rf"(?=<{name}[\s>])", text, flags=re.I)
    ended = pieces and re.fullmatch(rf"(.*</{name}\s*>)(.*)", pieces[-1], re.I | re.S)
    return (head, [*pieces[:-1], ended[1]], ended[2] or " ") if ended else (head, pieces, "")


def _pruned(piece: str) -> str:
    return MISLEADING.sub("", CAPTION.sub("", piece) if OWN_TEXT.search(piece) else piece)


def _items(head: str, pieces: list[str]) -> list[Any]:
    """One a piece, or None. After a fault each is parsed alone, so that one cannot spoil the others."""
    outer = list(FRAME.finditer(head))[:2]
    document = [*(tag[0] for tag in outer), *pieces, *(f"</{tag[1]}>" for tag in reversed(outer))]
    with suppress(Exception):
        feed = _parse("".join(document))
        if len(feed.entries) == len(pieces) and (len(pieces) == 1 or not feed.bozo):
            return feed.entries
    frame = "".join(tag[0] for tag in outer)
    return [None] if len(pieces) == 1 else [_items(frame, [piece])[0] for piece in pieces]


def _parse(text: str) -> Any:
    import feedparser

    return feedparser.parse(
        io.BytesIO(text.encode()),  # bare bytes would be tried as a file's name
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )


def _base(about: Any, url: str) -> str:
    """An RSS feed that another host serves, such as a feed service, means its publisher's site by a relative link."""
    site = absolute(about.feed.get("link")) if about.get("version", "").startswith("rss") else None
    return site if site and urlsplit(site).hostname not in (urlsplit(url).hostname, "localhost") else url


def _xml_entry(item: Any, base: str, zone: tzinfo, language: str | None) -> Entry:
    dates = (dict.get(item, name) or "" for name in ("published", "created", "updated"))
    texts = [part for part in item.get("content") or [] if re.search("text|html", part.get("type", ""))]
    texts.append(item.get("summary_detail") or {"value": "" if "content" in item else item.get("summary", "")})
    text = max(map(_plain, texts), key=len)
    return Entry(
        url=_xml_link(item, base),
        title=_plain(item.get("title_detail") or {"value": item.get("title", "")}),
        text=html_to_text(text) if STILL_HTML.match(text) else text,  # escaped once too often
        published=next(filter(None, (parse_date(date, zone, language) for date in dates)), None),
        language=item.get("language"),  # the feed's own is too often a template's default
        guid=item.get("id"),
        publisher=item.get("source", {}).get("title"),
    )


def _xml_link(item: Any, base: str) -> str | None:
    pages = [link for link in item.get("links", []) if link.get("rel") == "alternate" and link.get("href")]
    pages.sort(key=lambda link: "html" not in link.get("type", ""))
    link = item.get("feedburner_origlink") or (pages[0]["href"] if pages else None)
    # A GUID stands in for the link only when it is a whole address.
    found = absolute(link, base) or absolute(item.get("link"))
    if found and re.match(r"https?://www\.google\.com/url\?", found):  # Google Alerts
        return absolute(parse_qs(urlsplit(found).query).get("url", [found])[0])
    return found


def _plain(detail: Any) -> str:
    value = detail.get("value", "")
    value = wrapped[1] if (wrapped := ESCAPED_CDATA.fullmatch(value)) else value
    return unescape(value) if detail.get("type") == "text/plain" else html_to_text(value)


def _json_feed(text: str, url: str, zone: tzinfo) -> list[Entry] | None:
    try:
        feed = json.loads(text, strict=False)
    except ValueError:
        raise Failure("the feed is broken JSON") from None
    if not isinstance(feed.get("items"), list) or "jsonfeed" not in str(feed.get("version")):
        return None

    def read(item: dict[str, Any]) -> Entry:
        field = {name: str(value) for name, value in item.items() if value is not None}.get
        return Entry(
            url=absolute(field("url") or field("external_url"), url) or absolute(field("id")),
            title=unescape(field("title", "")),
            text=html_to_text(field("content_html")) or field("content_text") or field("summary", ""),
            published=parse_date(field("date_published") or field("date_modified", ""), zone),
            language=field("language"),
            guid=field("id"),
        )

    return _each(read, feed["items"])


def _each(read: Callable[[Any], Entry], items: Iterable[Any]) -> list[Entry]:
    """One bad entry does not stop the rest."""
    entries, tried = [], 0
    for item in items:
        tried += 1
        with suppress(Exception):
            entries.append(read(item))
    if tried and not entries:
        raise Failure("none of the feed's entries can be read")
    return entries
