"""Hacker News, through Algolia's search."""

from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from scrapers.dates import parse_date
from scrapers.errors import Failure
from scrapers.markup import html_to_text
from scrapers.messages import Company, Entry
from scrapers.queries import Answer, Query
from scrapers.search import BaseUrl, Search
from scrapers.visit import Visit

PAGE = 100


class Hackernews(Search):
    base_url: BaseUrl = "https://hn.algolia.com"
    spacing_seconds: float = 0.4  # 10,000 requests an hour
    max_pages: int = 10
    comments: bool = False

    def searches(self, company: Company, language: str) -> bool:
        return language.partition("-")[0] == "en" and super().searches(company, language)

    async def ask(self, visit: Visit, query: Query) -> Answer:
        params = {
            "query": query.text,
            "tags": "(story,comment)" if self.comments else "story",
            "numericFilters": f"created_at_i>{query.since.timestamp():.0f},created_at_i<={query.until.timestamp():.0f}",
            "hitsPerPage": PAGE,
            # Without these three, a near spelling or an author's name is a hit.
            "typoTolerance": "false",
            "advancedSyntax": "true",
            "restrictSearchableAttributes": "title,url,story_text,comment_text",
        }
        reply = await visit.get_json(f"{self.base_url}/api/v1/search_by_date", params)
        if "hits" not in reply or (reply.get("message") and not reply["hits"]):
            raise Failure(f"{self.host} sent no results but “{reply.get('message', reply)}”")
        entries = [_entry(hit) for hit in reply["hits"]]
        if len(entries) < PAGE:
            return Answer(entries)
        # Its pages end at 1,000 hits; a window that ends at the oldest hit has no such limit.
        earlier = replace(query, until=datetime.fromtimestamp(reply["hits"][-1]["created_at_i"], UTC))
        return Answer(entries, [earlier]) if earlier.until < query.until else Answer(entries, cut=True)


def _entry(hit: dict[str, Any]) -> Entry:
    entry = Entry(
        hit.get("url"),
        hit.get("title") or hit.get("story_title") or "",
        html_to_text(hit.get("story_text") or hit.get("comment_text")),
        parse_date(hit["created_at"], UTC),
        guid=hit["objectID"],
        sketchy=bool(hit.get("url")),  # people also submit articles that are years old
    )
    if not entry.url:
        entry.url = f"https://news.ycombinator.com/item?id={hit['objectID']}"
        entry.kind, entry.publisher = "post", "Hacker News"
    return entry
