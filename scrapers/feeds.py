"""RSS, Atom and JSON Feed."""

import html
import io
import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import tzinfo
from typing import Any
from urllib.parse import parse_qs, urlsplit

from scrapers.dates import parse_date
from scrapers.errors import Failure
from scrapers.markup import UNPRINTABLE, absolute, decode, html_to_text, page_base, parse_page
from scrapers.messages import Entry

FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/feed+json", "application/rdf+xml")
WEB_PAGE = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+<(?:!doctype html|html)", re.I | re.S)
LAST_ENTRY = re.compile(r".*<(?:\w+:)?(?:item|entry)[\s>]", re.I | re.S)
ENTRY_END = re.compile(r"</(?:\w+:)?(?:item|entry)\s*>", re.I)
FEED_END = re.compile(r"</(?:\w+:)?(?:rss|channel|feed|rdf)\s*>", re.I)


class CutOff(Failure):
    """The feed ends too early, though no transfer failed: a proxy or its own server gave up half-way."""

    entries: list[Entry]  # those that can be used


def read_feed(body: bytes, content_type: str, url: str, zone: tzinfo) -> list[Entry] | None:
    """None when it is no feed."""
    text = UNPRINTABLE.sub("", decode(body, content_type)).lstrip()
    if WEB_PAGE.match(text):
        return None
    return _json_feed(text, url, zone) if text.startswith("{") else _xml_feed(text, url, zone)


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
    import feedparser

    last = LAST_ENTRY.match(text)
    ended = FEED_END.search(text, last.end() if last else 0)
    feed = feedparser.parse(
        io.BytesIO(text.encode()),  # bare bytes would be tried as a file's name
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    if not feed.get("version") and not feed.entries:
        return None

    def read(item: Any) -> Entry:
        dates = (dict.get(item, name) or "" for name in ("published", "created", "updated"))
        texts = [_plain(part) for part in item.get("content") or [] if part.get("type", "").find("image") < 0]
        if not any(texts) or len(item.get("summary", "")) > max(len(part.value) for part in item.content):
            texts.append(_plain(item.get("summary_detail") or {"value": item.get("summary", "")}))
        return Entry(
            url=_xml_link(item, url),
            title=_plain(item.get("title_detail") or {"value": item.get("title", "")}),
            text=max(texts, key=len),
            published=next(filter(None, (parse_date(date, zone, feed.feed.get("language")) for date in dates)), None),
            language=item.get("language"),  # the feed's own is too often a template's default
            guid=item.get("id"),
            publisher=item.get("source", {}).get("title"),
        )

    if ended or not feed.bozo:
        return _each(read, feed.entries)
    error = CutOff("the feed is cut off")
    error.entries = _each(read, feed.entries[:-1])
    for item in feed.entries[-1:]:
        with suppress(Exception):
            entry = read(item)
            # Half an entry that cannot be known again would be stored a second time once it is whole.
            known = entry.url and entry.title and entry.published and not item.get("guidislink")
            if known or (last and ENTRY_END.search(text, last.end())):
                error.entries.append(entry)
    raise error


def _xml_link(item: Any, base: str) -> str | None:
    link = item.get("feedburner_origlink") or next(
        (link.get("href") for link in item.get("links", []) if link.get("rel") == "alternate"), None
    )
    # A GUID stands in for the link only when it is a whole address.
    found = absolute(link, base) or absolute(item.get("link"))
    if found and re.match(r"https?://www\.google\.com/url\?", found):  # Google Alerts
        return absolute(parse_qs(urlsplit(found).query).get("url", [found])[0])
    return found


def _plain(detail: Any) -> str:
    value = detail.get("value", "")
    return html.unescape(value) if detail.get("type") == "text/plain" else html_to_text(value)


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
            title=html.unescape(field("title", "")),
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
