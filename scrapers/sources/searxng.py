"""A SearXNG metasearch server."""

from datetime import UTC, timedelta
from typing import Any, ClassVar

from scrapers.dates import parse_date
from scrapers.errors import Failure
from scrapers.messages import Entry
from scrapers.queries import Answer, Query, parts
from scrapers.search import Search
from scrapers.source import Text
from scrapers.visit import Visit

FULL_PAGE = 10  # what one engine gives at the least, while it has more
RANGES = {"day": timedelta(days=1), "week": timedelta(days=7), "month": timedelta.max}


class Searxng(Search):
    spacing_seconds: float = 2  # the engines behind it ban a server that asks quickly
    categories: list[Text] = ["news"]

    joins: ClassVar = "aliases"
    most_words: ClassVar = 30
    advice: ClassVar = {
        403: "add json to search.formats in the server's settings.yml",
        429: "its limiter allows 4 JSON requests an hour; turn it off, or add this machine to its pass_ip list",
    }

    def market(self, language: str) -> str:
        code, country = parts(language)
        code = "nb" if code == "no" else code
        return f"{code}-{country}" if "-" in language and country else code

    async def ask(self, visit: Visit, query: Query) -> Answer:
        page, seen = query.cursor or (1, set())
        params = {
            "q": query.text,
            "format": "json",
            "categories": ",".join(self.categories),
            "language": query.market,
            "time_range": next(name for name, span in RANGES.items() if query.until - query.since <= span),
            "pageno": page,
        }
        reply = await visit.get_json(f"{self.base_url.removesuffix('/search')}/search", params)
        if "results" not in reply:
            raise Failure(f"{self.host} sent no results but “{reply.get('error', reply)}”")
        entries = [_entry(hit) for hit in reply["results"] if hit.get("url")]
        for engine, reason, *_ in reply.get("unresponsive_engines", []):
            fault = f"its engine {engine} did not answer ({reason})"
            if not entries and page == 1:
                return Answer(fault=fault)
            visit.note(fault)
        # Only some engines honour the range, or the page number.
        recent = {entry.url for entry in entries if (entry.published or query.until) >= query.since}
        more = len(entries) >= FULL_PAGE and recent - seen
        return Answer(entries, query.continued(more and (page + 1, seen | recent)))


def _entry(hit: dict[str, Any]) -> Entry:
    published = parse_date(hit.get("publishedDate") or "", UTC)
    return Entry(hit["url"], hit.get("title") or "", hit.get("content") or "", published, sketchy=not published)
