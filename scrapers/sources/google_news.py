"""Google News's search feed. Google allows it for personal use only, and its robots.txt forbids it."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from math import ceil
from typing import ClassVar

from scrapers.feeds import not_a_feed, read_feed
from scrapers.queries import Answer, Query, parts
from scrapers.search import BaseUrl, Search
from scrapers.visit import Visit, page_of

CAP = 100
MOST_HOURS = 96  # longer spans are given in days
DAY = timedelta(days=1)

# The first of a language's editions serves where none is in the country that is asked for.
EDITIONS = """
    US:en GB:en AU:en CA:en IE:en IL:en IN:en KE:en MY:en NG:en NZ:en PH:en PK:en SG:en ZA:en DE:de AT:de CH:de FR:fr
    BE:fr CA:fr CH:fr MA:fr SN:fr ES:es MX:es-419 AR:es-419 CL:es-419 CO:es-419 PE:es-419 US:es-419 VE:es-419 BR:pt-419
    PT:pt-150 CN:zh-Hans TW:zh-Hant HK:zh-Hant EG:ar AE:ar LB:ar SA:ar NL:nl BE:nl RU:ru UA:ru BD:bn IN:bn BG:bg CZ:cs
    EE:et ES:ca FI:fi GR:el HU:hu ID:id IL:he IN:gu IN:hi IN:ml IN:mr IN:pa IN:ta IN:te IT:it JP:ja KR:ko LT:lt LV:lv
    MY:ms NO:no PL:pl RO:ro RS:sr SE:sv SI:sl SK:sk TH:th TR:tr UA:uk VN:vi
"""


class GoogleNews(Search):
    base_url: BaseUrl = "https://news.google.com"
    spacing_seconds: float = 2
    max_pages: int = 8

    joins: ClassVar = "competitors"
    most_words: ClassVar = 28  # Google ignores words past the 32nd, and the window comes last

    def market(self, language: str) -> str | None:
        code, country = parts("es-MX" if language == "es-419" else language)
        code = "no" if code in ("nb", "nn") else code
        own = [edition for edition in EDITIONS.split() if edition[3:].partition("-")[0] == code]
        return next((edition for edition in own if edition[:2] == country), own[0] if own else None)

    async def ask(self, visit: Visit, query: Query) -> Answer:
        country, language = query.market.split(":")
        code = language.partition("-")[0]
        params = {
            "q": f"{query.grouped} {_window(query, visit.now)}",
            "hl": f"{code}-{country}" if code in ("en", "pt", "zh") else language,
            "gl": country,
            "ceid": query.market,
        }
        response = await visit.get(f"{self.base_url}/rss/search", params)
        if (entries := await visit.work(read_feed, *page_of(response), UTC)) is None:
            raise not_a_feed(response.url)
        for entry in entries:
            entry.title = entry.title.strip().removesuffix(f" - {(entry.publisher or '').strip()}")
            entry.text, entry.aggregated = "", True  # the description is only links, and no link can be resolved
        if len(entries) < CAP:
            return Answer(entries)
        rest = query.halves() or _shorter_windows(query)
        return Answer(entries, rest, cut=not rest)


def _window(query: Query, now: datetime) -> str:
    if query.until == now:
        hours = ceil((now - query.since) / timedelta(hours=1))
        return f"when:{hours}h" if hours <= MOST_HOURS else f"when:{ceil(hours / 24)}d"
    # The days' zone is not documented, so they reach a little further both ways.
    return f"after:{query.since - DAY / 2:%Y-%m-%d} before:{query.until + DAY:%Y-%m-%d}"


def _shorter_windows(query: Query) -> list[Query]:
    middle = query.since + (query.until - query.since) / 2
    return [replace(query, since=middle), replace(query, until=middle)] if middle - query.since >= DAY else []
