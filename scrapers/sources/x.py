"""X's API v2: an account, or a search of the last seven days for tags or names. It bills each post."""

import html
import re
from datetime import UTC, timedelta
from typing import Any, ClassVar

from pydantic import Field, field_validator

from scrapers.dates import parse_date
from scrapers.errors import Failure
from scrapers.messages import Entry
from scrapers.queries import ANY_MARKET, Answer, Query
from scrapers.search import BaseUrl
from scrapers.social import Social
from scrapers.visit import Visit

SMALLEST_PAGE, PAGE = 10, 100
SEARCHABLE = timedelta(days=7) - timedelta(hours=2)  # an earlier start is an error, and a run takes time
ACCOUNT = re.compile(r"(?:(?:https?://)?(?:\w+\.)?(?:x|twitter)\.com/)?@?(\w{1,15})/?(?:\?.*)?", re.ASCII)
LANGUAGES = """am ar bg bn bo bs ca ckb cs cy da de dv el en es et eu fa fi fr gu hi hr ht hu hy in is it iw ja ka km kn
    ko lo lt lv ml mr my ne nl no or pa pl ps pt ro ru sd si sk sl sr sv ta te th tl tr ug uk ur vi zh"""
OLD_CODES = {"id": "in", "he": "iw", "nb": "no", "fil": "tl"}
# X's guides use the first names and its OpenAPI file the second.
FIELDS = {"tweet.fields": "created_at,lang,entities,note_tweet"}, {"post.fields": "created_at,lang,entities,note_post"}


class X(Social):
    base_url: BaseUrl = "https://api.x.com"
    spacing_seconds: float = 2  # 450 searches in 15 minutes
    max_posts: int = Field(200, ge=SMALLEST_PAGE)  # a run

    obeys_robots: ClassVar = False
    depth: ClassVar = "`max_posts` or `max_pages`"
    joins: ClassVar = "aliases"  # requests are free, and in a shared list the loudest name would use up the cap
    longest_query: ClassVar = 480  # of 512
    overlap: ClassVar = timedelta(minutes=5)  # it indexes at once, and bills a post again on the next day
    advice: ClassVar = {
        401: "check the bearer token in VEDETTE_KEYS__X",
        402: "the account's credit is used up",
        403: "the token's app has no access to this part of the API",
    }

    @field_validator("account")
    @classmethod
    def _handle(cls, typed: str) -> str:
        if not (found := ACCOUNT.fullmatch(typed)):
            raise ValueError(f"{typed!r} is not a handle such as @norvane, or its profile's address")
        return found[1]

    def market(self, language: str) -> str | None:
        code = OLD_CODES.get(code := language.partition("-")[0], code)
        return ANY_MARKET if self.account else code if code in LANGUAGES.split() else None

    def spent(self, visit: Visit) -> str | None:
        return "max_posts" if self._posts_left(visit) < SMALLEST_PAGE else super().spent(visit)

    def _posts_left(self, visit: Visit) -> int:
        return (SMALLEST_PAGE if visit.trial else self.max_posts) - visit.session.get("posts", 0)

    async def ask(self, visit: Visit, query: Query) -> Answer:
        # A search may use half of what is left, so that there is some for those after it.
        token, share = query.cursor or (None, max(SMALLEST_PAGE, self._posts_left(visit) // (1 if self.account else 2)))
        since, params = query.since, dict[str, Any](max_results=min(PAGE, share))
        if self.account:
            if "id" not in visit.memory:
                visit.memory["id"] = (await self._get(visit, f"users/by/username/{self.account}"))["data"]["id"]
            path = f"users/{visit.memory['id']}/tweets"
            params |= {"exclude": "replies,retweets", "pagination_token": token}
        else:
            path, since = "tweets/search/recent", max(since, visit.now - SEARCHABLE)
            params |= {"query": f"{query.grouped} lang:{query.market} -is:retweet", "next_token": token}
            if since > query.since:
                visit.note("X searches only the last 7 days")
        reply = await self._posts(visit, path, params | {"start_time": f"{since:%Y-%m-%dT%H:%M:%SZ}"})
        entries = [self._entry(post) for post in reply.get("data", [])]
        visit.session["posts"] = visit.session.get("posts", 0) + len(entries)
        token, share = reply.get("meta", {}).get("next_token"), share - len(entries)
        if token and share < SMALLEST_PAGE:
            return Answer(entries, cut=True)
        return Answer(entries, query.continued(token and (token, share)))

    async def _posts(self, visit: Visit, path: str, params: dict[str, Any]) -> dict[str, Any]:
        naming = visit.memory.get("naming", 0)
        try:
            return await self._get(visit, path, params | FIELDS[naming])
        except Failure as failure:
            if failure.status != 400:
                raise
        reply = await self._get(visit, path, params | FIELDS[1 - naming])
        visit.memory["naming"] = 1 - naming
        return reply

    async def _get(self, visit: Visit, path: str, params: dict[str, Any] | None = None) -> dict[str, Any]:
        headers = {"Authorization": f"Bearer {visit.key('x')}"}
        reply = await visit.get_json(f"{self.base_url}/2/{path}", params, headers=headers)
        if "data" not in reply and (reply.get("errors") or "meta" not in reply):
            error = (reply.get("errors") or [reply])[0]
            raise Failure(f"{self.host} said “{error.get('detail') or error.get('message') or error}”")
        return reply

    def _entry(self, post: dict[str, Any]) -> Entry:
        whole = post.get("note_tweet") or post.get("note_post") or post
        text = html.unescape(whole["text"])
        for link in whole.get("entities", {}).get("urls", []):
            text = text.replace(link["url"], link.get("expanded_url") or link["url"])
        language = {"in": "id", "iw": "he"}.get(post.get("lang", ""), post.get("lang", ""))
        return Entry(
            f"https://x.com/i/status/{post['id']}",
            text=text,
            published=parse_date(post.get("created_at", ""), UTC),
            language=None if language.startswith("q") or language == "art" else language,  # only tags, links or emoji
            guid=post["id"],
            publisher=f"@{self.account} on X" if self.account else "X",
            kind="post",
        )
