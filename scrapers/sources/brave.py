"""The Brave Search API, for news or the whole web. It bills each request."""

from datetime import UTC
from typing import Any, ClassVar, Literal

from scrapers.dates import parse_date
from scrapers.errors import Failure
from scrapers.markup import html_to_text
from scrapers.messages import Entry
from scrapers.queries import Answer, Query, parts
from scrapers.search import BaseUrl, Search
from scrapers.visit import Visit

PAGE = {"news": 50, "web": 20}
LAST_PAGE = 9
TRIAL_REQUESTS = 10
LANGUAGES = """ar bg bn ca cs da de en es et eu fi fr gl gu he hi hr hu is it jp kn ko lt lv ml mr ms nb nl pa pl pt-br
    pt-pt ro ru sk sl sr sv ta te th tr uk vi zh-hans zh-hant"""
COUNTRIES = (
    "AR AT AU BE BR CA CH CL CN DE DK ES FI FR GB HK ID IN IT JP KR MX MY NL NO NZ PH PL PT RU SA SE TR TW US ZA"
)
BAD_KEY = "check VEDETTE_KEYS__BRAVE, and that its plan includes this search"


class Brave(Search):
    base_url: BaseUrl = "https://api.search.brave.com"
    spacing_seconds: float = 0.05  # 50 requests a second
    max_requests: int = 100
    index: Literal["news", "web"] = "news"

    obeys_robots: ClassVar = False
    joins: ClassVar = "competitors"
    longest_query: ClassVar = 400
    most_words: ClassVar = 50
    advice: ClassVar = {401: BAD_KEY, 403: BAD_KEY, 422: BAD_KEY, 402: "the account's credit is used up"}

    def market(self, language: str) -> str | None:
        code, country = parts(language)
        code = {
            "ja": "jp",
            "no": "nb",
            "pt": "pt-br" if country == "BR" else "pt-pt",
            "zh": "zh-hant" if country in ("TW", "HK", "MO") else "zh-hans",
        }.get(code, code)
        return f"{country if country in COUNTRIES.split() else 'ALL'}:{code}" if code in LANGUAGES.split() else None

    def spent(self, visit: Visit) -> str | None:
        sampled = visit.trial and visit.session.get("requests", 0) >= TRIAL_REQUESTS
        return "max_requests" if sampled else super().spent(visit)

    async def ask(self, visit: Visit, query: Query) -> Answer:
        country, language = query.market.split(":")
        page = query.cursor or 0
        params = {
            "q": query.text,
            "country": country,
            "search_lang": language,
            "freshness": f"{query.since:%Y-%m-%d}to{query.until:%Y-%m-%d}",
            "count": PAGE[self.index],
            "offset": page,
            "spellcheck": "false",  # it would rewrite brand names
            "text_decorations": "false" if self.index == "web" else None,
        }
        headers = {"X-Subscription-Token": visit.key("brave"), "Accept": "application/json"}
        reply = await visit.get_json(f"{self.base_url}/res/v1/{self.index}/search", params, headers=headers)
        if "error" in reply or not {"results", "web", "query"} & reply.keys():
            raise Failure(f"{self.host} sent no results but “{reply.get('error', reply)}”")
        hits = (reply.get("web") or reply).get("results") or []
        entries = [_entry(hit) for hit in hits]
        if not (hits and reply.get("query", {}).get("more_results_available", len(hits) >= PAGE[self.index])):
            return Answer(entries)
        rest = query.halves() or query.continued(page < LAST_PAGE and page + 1)
        return Answer(entries, rest, cut=not rest)


def _entry(hit: dict[str, Any]) -> Entry:
    published = parse_date(hit.get("page_age") or "", UTC)
    return Entry(
        hit.get("url"),
        html_to_text(hit.get("title")),
        html_to_text(hit.get("description")),
        published,
        language=hit.get("language"),
        sketchy=not published,
    )
