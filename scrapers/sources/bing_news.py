"""Bing News's search feed. Microsoft allows it for personal use only."""

import re
from datetime import UTC, datetime, timedelta
from typing import ClassVar
from urllib.parse import parse_qs, urlsplit
from zoneinfo import ZoneInfo

from scrapers.feeds import not_a_feed, read_feed
from scrapers.messages import Entry
from scrapers.queries import Answer, Query, parts
from scrapers.search import BaseUrl, Search
from scrapers.source import host_of
from scrapers.visit import Visit, page_of

SHORTEST_FULL_LIST = 10
WEEK, MONTH = 8, 9
PACIFIC = ZoneInfo("America/Los_Angeles")
PUBLISHER_TAG = re.compile(rb"<(/?)\w+:Source>")  # its namespace changes with each query


class BingNews(Search):
    base_url: BaseUrl = "https://www.bing.com"
    spacing_seconds: float = 2

    joins: ClassVar = "aliases"  # its lists are too short to share

    def market(self, language: str) -> str | None:
        code, country = parts({"ar": "ar-SA", "no": "nb", "es-419": "es-MX"}.get(language, language))
        return f"{code}-{country}".lower() if len(country) == 2 else None

    async def ask(self, visit: Visit, query: Query) -> Answer:
        interval = WEEK if query.until - query.since <= timedelta(days=7) else MONTH
        scripts = {"zh-cn": "zh-hans", "zh-tw": "zh-hant", "zh-hk": "zh-hant"}
        params = {
            "q": query.text,
            "format": "rss",
            "mkt": query.market,
            "setlang": scripts.get(query.market) or query.market.partition("-")[0],
            "qft": f'interval="{interval}" sortbydate="1"',
        }
        body, content_type, url = page_of(await visit.get(f"{self.base_url}/news/search", params))
        entries = await visit.work(read_feed, PUBLISHER_TAG.sub(rb"<\1source>", body), content_type, url, UTC)
        if entries is None:
            raise not_a_feed(url)
        for entry in entries:
            _correct(entry, visit.now)
        # It has no documented paging. A list that reaches back past the window's start is whole.
        reaches_back = any(entry.published and entry.published < query.since for entry in entries)
        return Answer(entries, cut=len(entries) >= SHORTEST_FULL_LIST and not reaches_back)


def _correct(entry: Entry, now: datetime) -> None:
    link = urlsplit(entry.url or "")
    if link.path.endswith("/apiclick.aspx"):
        entry.url = parse_qs(link.query).get("url", [entry.url or ""])[0]
    entry.aggregated = f".{host_of(entry.url or '')}".endswith((".msn.com", ".bing.com"))
    # Its dates say GMT and are Pacific time. One that would then lie ahead was GMT after all.
    if entry.published and (meant := entry.published.replace(tzinfo=PACIFIC).astimezone(UTC)) <= now:
        entry.published = meant
