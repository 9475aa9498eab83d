"""Sitemaps, news sitemaps and their indexes, packed or not."""

import re
from dataclasses import dataclass, field
from datetime import tzinfo

from scrapers.bodies import decode
from scrapers.dates import parse_date
from scrapers.errors import Failure
from scrapers.markup import absolute
from scrapers.mending import mended
from scrapers.messages import Entry
from scrapers.newsrooms import title_from
from scrapers.novelty import LONG_AGO


@dataclass
class Listing:
    entries: list[Entry] = field(default_factory=list)
    parts: list[str] = field(default_factory=list)  # further sitemaps, the likeliest to hold news first


def read_sitemap(body: bytes, content_type: str, url: str, zone: tzinfo) -> Listing:
    from lxml import etree

    text = decode(body, content_type).strip()
    if url.endswith("/robots.txt"):
        return _index([Entry(absolute(link, url)) for link in re.findall(r"(?im)^\s*sitemap:\s*(\S+)", text)])
    text = mended(text)
    parser = etree.XMLParser(encoding="utf-8", recover=True, resolve_entities=False)
    root = etree.fromstring(text.encode() or b"<empty/>", parser)
    kind = "" if root is None else root.tag.rpartition("}")[2]
    if kind not in ("urlset", "sitemapindex"):
        raise Failure("it sent something other than a sitemap, such as a web page or a challenge")
    # Its last address may be half of one, and at a first fetch, those that are missing would later count as news.
    if not re.search(rf"</(\w+:)?{kind}\s*>", text) and (len(root) or "/>" not in text):
        raise Failure("the sitemap is cut off")
    entries = []
    for node in root.iterchildren("{*}url", "{*}sitemap"):
        if link := absolute(node.findtext("{*}loc"), url):
            news = {
                part.tag.rpartition("}")[2]: part.text or ""
                for parent in node.iterchildren("{*}news")
                for part in parent.iter("{*}*")
            }
            published = parse_date(news.get("publication_date") or node.findtext("{*}lastmod") or "", zone)
            title, language, publisher = news.get("title"), news.get("language"), news.get("name")
            entries.append(
                Entry(link, title or title_from(link), "", published, language, publisher=publisher, sketchy=not title)
            )
    return _index(entries) if kind == "sitemapindex" else Listing(entries)


def _index(parts: list[Entry]) -> Listing:
    # Without dates, the last listed is taken for the newest.
    parts.reverse()
    parts.sort(
        key=lambda part: (bool(re.search("news|press|post|blog", str(part.url))), part.published or LONG_AGO),
        reverse=True,
    )
    return Listing(parts=[part.url for part in parts if part.url])
