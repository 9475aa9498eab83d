"""Stand-ins for the search services. Each searches invented news, with its service's syntax, caps and rate limit."""

import json
import re
from collections import namedtuple
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

from pipeline import clock
from tests.support.servers import Site, rss

TODAY = datetime(2026, 3, 10, 12, tzinfo=UTC)
KEYS = {"brave": "brave-key", "x": "x-token", "bluesky": "app-password"}

# Requests, in seconds. Google, Bing and the engines behind SearXNG publish none.
RATE_LIMITS = {
    "gdelt": (1, 5),
    "google_news": (1, 2),
    "bing_news": (1, 2),
    "searxng": (1, 2),
    "brave": (50, 1),
    "mastodon": (300, 300),
    "bluesky": (3000, 300),
    "x": (450, 900),
    "hackernews": (10_000, 3600),
}

# As the services spell the ten languages of the tests.
LANGUAGES = ["en", "de", "fr", "es", "it", "pt-BR", "ja", "ko", "zh", "nl"]
CODES = {
    "gdelt": "english german french spanish italian portuguese japanese korean chinese dutch",
    "google_news": "US:en DE:de FR:fr ES:es IT:it BR:pt-419 JP:ja KR:ko CN:zh-Hans NL:nl",
    "bing_news": "en-us de-de fr-fr es-es it-it pt-br ja-jp ko-kr zh-cn nl-nl",
    "searxng": "en de fr es it pt-BR ja ko zh nl",
    "brave": "en de fr es it pt-br jp ko zh-hans nl",
    "x": "en de fr es it pt ja ko zh nl",
}

Report = namedtuple("Report", "number name language at")


def news(*runs):
    """Reports from (name, language, times)."""
    rows = ((name, language, at) for name, language, times in runs for at in times)
    return [Report(number, *row) for number, row in enumerate(rows, 1)]


def spread(count, over, end=TODAY):
    return [(end - over * (step + 0.5) / count).replace(microsecond=0) for step in range(count)]


def title(report):
    return f"{report.name} report {report.number}"


class StandIn(Site):
    """`speed` is how much faster its clock runs than the real one; None turns the rate limit off."""

    def __init__(self, kind, reports=(), speed=None):
        super().__init__()
        self.kind, self.reports, self.speed, self.refusals = kind, list(reports), speed, 0
        self.pages = self

    def source(self, **settings):
        own = {"login": "analyst.example"} if self.kind == "bluesky" else {}
        basics = {"name": self.kind, "type": self.kind, "base_url": self.url, "spacing_seconds": 0, "full_text": False}
        return basics | own | settings

    def get(self, path, missing):
        return missing if path == "/robots.txt" else self._answer

    def asked(self):
        return [request.query for request in self.requests if request.query]

    def _answer(self, request):
        most, seconds = RATE_LIMITS[self.kind]
        if self.speed and len(self.requests) > most and request.at - self.requests[-most - 1].at < seconds / self.speed:
            self.refusals += 1
            return 429, {}, "Please limit requests"
        reply = getattr(self, f"_{self.kind}")(request, request.query)
        return json.dumps(reply) if isinstance(reply, dict | list) else reply

    def _find(self, words, code=None, since=None, until=None):
        """Newest first."""
        names = {name.strip('()"#').replace(" ", "") for name in words.split(" OR ")}
        language = code and LANGUAGES[CODES[self.kind].split().index(code)]
        until = until or clock.now()
        found = (r for r in self.reports if r.name.replace(" ", "") in names and language in (None, r.language))
        return sorted((r for r in found if (since or r.at) <= r.at <= until), key=lambda r: r.at, reverse=True)

    def _link(self, report):
        return f"https://{self.kind.replace('_', '-')}.example/{report.number}"

    def _feed(self, reports, shift=timedelta(0)):
        return rss(
            *({"title": title(r), "link": self._link(r), "pubDate": format_datetime(r.at + shift)} for r in reports)
        )

    def _gdelt(self, request, query):
        words, code = query["query"].split(" sourcelang:")
        if len(query["query"]) > 250:
            return "Your query was too short or too long."
        if re.search(r'(^|[( ])"[^"]{1,4}"', words):
            return "The specified phrase is too short."
        if (" OR " in words) != words.startswith("("):
            return "Parentheses may only be used around OR'd statements."
        if "Common" in words:
            return "Your search contained a keyword that was too common."
        span = (datetime.strptime(query[key] + "Z", "%Y%m%d%H%M%S%z") for key in ("startdatetime", "enddatetime"))
        found = self._find(words, code, *span)[:250]
        hits = [{"url": self._link(r), "title": title(r), "seendate": f"{r.at:%Y%m%dT%H%M%SZ}"} for r in found]
        return {"articles": hits} if hits else {}

    def _google_news(self, request, query):
        assert len(query["q"].split()) <= 32
        if when := re.fullmatch(r"(.*) when:(\d+)([hd])", query["q"]):
            words, span = when[1], [clock.now() - timedelta(hours=int(when[2]) * (24 if when[3] == "d" else 1))]
        else:
            words, *days = re.fullmatch(r"(.*) after:(\S+) before:(\S+)", query["q"]).groups()
            span = [datetime.fromisoformat(f"{day}T00:00-08:00") for day in days]
        return self._feed(sorted(self._find(words, query["ceid"], *span), key=lambda r: r.number * 7919 % 1009)[:100])

    def _bing_news(self, request, query):
        return self._feed(self._find(query["q"], query["mkt"])[:12], shift=timedelta(hours=-7))

    def _searxng(self, request, query):
        page = int(query["pageno"])
        found = self._find(query["q"], query["language"])[page * 20 - 20 : page * 20]
        return {
            "results": [{"url": self._link(r), "title": title(r), "publishedDate": r.at.isoformat()} for r in found]
        }

    def _brave(self, request, query):
        if request.headers["X-Subscription-Token"] != KEYS["brave"]:
            return 422, {}, '{"type": "ErrorResponse"}'
        assert len(query["q"]) <= 400 and len(query["q"].split()) <= 50 and int(query["offset"]) <= 9
        since, start = datetime.fromisoformat(query["freshness"][:10] + "T00:00Z"), int(query["offset"]) * 50
        found = self._find(query["q"], query["search_lang"], since)[start : start + 50]
        hits = [{"url": self._link(r), "title": title(r), "page_age": r.at.isoformat()[:19]} for r in found]
        return {"type": "news", "results": hits}

    def _hackernews(self, request, query):
        span = (datetime.fromtimestamp(int(number), UTC) for number in re.findall(r"\d+", query["numericFilters"]))
        hits = [
            {"objectID": str(r.number), "url": self._link(r), "title": title(r)}
            | {"created_at": r.at.isoformat(), "created_at_i": int(r.at.timestamp())}
            for r in self._find(query["query"], None, *span)[:100]
        ]
        return {"hits": hits}

    def _mastodon(self, request, query):
        if request.path.endswith("/lookup"):
            return {"id": query["acct"]}
        name = request.path.removesuffix("/statuses").rpartition("/")[2]
        start = int(query.get("max_id", 0))
        found = self._find(name)[start : start + 40]
        posts = [{"uri": self._link(r), "content": title(r), "created_at": r.at.isoformat()} for r in found]
        older = {"Link": f'<{self.url}{request.path}?limit=40&max_id={start + 40}>; rel="next"'} if posts else {}
        return 200, older, json.dumps(posts)

    def _bluesky(self, request, query):
        if request.path.endswith("createSession"):
            return {"accessJwt": "jwt"} if json.loads(request.body)["password"] == KEYS["bluesky"] else (401, {}, "")
        if "q" in query and request.headers["Authorization"] != "Bearer jwt":
            return 403, {}, "<html>Forbidden</html>"
        since, start = "since" in query and datetime.fromisoformat(query["since"]), int(query.get("cursor", 0))
        found = self._find(query.get("q") or query["actor"].partition(".")[0], None, since)
        author = {"did": "did:plc:abc", "handle": "someone.example"}
        posts = [
            {"uri": f"at://a/{r.number}", "author": author, "record": {"text": title(r)}, "indexedAt": r.at.isoformat()}
            for r in found[start : start + 100]
        ]
        more = {"cursor": str(start + 100)} if len(found) > start + 100 else {}
        return more | ({"posts": posts} if "q" in query else {"feed": [{"post": post} for post in posts]})

    def _x(self, request, query):
        if request.headers["Authorization"] != f"Bearer {KEYS['x']}":
            return 401, {}, '{"title": "Unauthorized"}'
        if "/by/username/" in request.path:
            return {"data": {"id": request.path.rpartition("/")[2]}}
        since, size = datetime.fromisoformat(query["start_time"]), int(query["max_results"])
        words, code = request.path.split("/")[3], None
        if "query" in query:
            words, code = query["query"].removesuffix(" -is:retweet").split(" lang:")
        if not 10 <= size <= 100 or (code and (len(query["query"]) > 512 or clock.now() - since > timedelta(days=7))):
            return 400, {}, '{"title": "Invalid Request"}'
        start, found = int(query.get("next_token" if code else "pagination_token", 0)), self._find(words, code, since)
        posts = [{"id": str(r.number), "text": title(r), "created_at": r.at.isoformat()} for r in found[start:][:size]]
        meta = {"result_count": len(posts)} | ({"next_token": str(start + size)} if len(found) > start + size else {})
        return {"meta": meta} | ({"data": posts} if posts else {})
