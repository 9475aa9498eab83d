"""Mastodon: an account, or hashtags. Its text search needs an account on the server, so names are read as tags."""

import re
from datetime import UTC
from typing import Any, ClassVar
from urllib.parse import quote

from pydantic import model_validator

from scrapers.dates import parse_date
from scrapers.errors import Failure
from scrapers.markup import html_to_text
from scrapers.messages import Entry
from scrapers.queries import Answer, Query
from scrapers.search import BaseUrl
from scrapers.social import Social, lines
from scrapers.visit import Visit, header

PAGE = 40
HANDLE = re.compile(r"@?(?P<name>[\w.-]+)(@(?P<server>[\w.:-]+))?")
PROFILE = re.compile(r"(?P<server>(https?://)?[\w.:-]+)/(@|users/)(?P<name>[\w.-]+(@[\w.-]+)?)/?(\?.*)?")
NEXT_PAGE = re.compile(r'[?&]max_id=(\w+)[^>]*>;\s*rel="next"')
CLOSED = "if this server shows posts only to its members, set use_key = true and VEDETTE_KEYS__MASTODON"


class Mastodon(Social):
    base_url: BaseUrl = "https://mastodon.social"
    spacing_seconds: float = 1  # 300 requests in 5 minutes
    max_pages: int = 10
    use_key: bool = False  # a token belongs to one server, and competitors' accounts are on others

    target: ClassVar = ("account", "base_url")  # an account's id holds on one server only
    advice: ClassVar = {401: CLOSED, 422: CLOSED, 404: "it knows no such account or tag"}

    @model_validator(mode="before")
    @classmethod
    def _at_own_server(cls, values: dict[str, Any]) -> dict[str, Any]:
        if not (typed := str(values.get("account") or "").strip()):
            return values
        found = PROFILE.fullmatch(typed) or HANDLE.fullmatch(typed)
        if not found or not (found["server"] or "base_url" in values):
            raise ValueError(f"{typed!r} is not an account such as @norvane@social.example, or its profile's address")
        if "base_url" in values and found.re is HANDLE:
            return values | {"account": typed.removeprefix("@")}
        return {"base_url": found["server"]} | values | {"account": found["name"]}

    def spellings(self, name: str) -> list[str]:
        tag = re.sub(r"[\s!-/:-@\[-^`{-~・’]", "", name)
        return [f"#{tag}"] if tag and not tag.isdigit() else []

    async def ask(self, visit: Visit, query: Query) -> Answer:
        headers = {"Authorization": f"Bearer {visit.key('mastodon')}"} if self.use_key else None
        params: dict[str, Any] = {"limit": PAGE, "max_id": query.cursor}
        if self.account:
            path = f"accounts/{await self._account_id(visit, headers)}/statuses"
            params |= {"exclude_replies": "true", "exclude_reblogs": "true"}
        else:
            path = f"timelines/tag/{quote(query.text.removeprefix('#'), safe='')}"
        response = await visit.get(f"{self.base_url}/api/v1/{path}", params, headers=headers)
        if not isinstance(posts := visit.json(response), list):
            raise Failure(f"{self.host} sent no posts but “{posts.get('error', posts)}”")
        entries = [_entry(post) for post in posts if not post.get("reblog")]
        older = NEXT_PAGE.search(header(response, "Link"))
        in_window = posts and (parse_date(posts[-1]["created_at"], UTC) or query.until) >= query.since
        return Answer(entries, query.continued(in_window and older and older[1]))

    async def _account_id(self, visit: Visit, headers: dict[str, str] | None) -> str:
        if "id" not in visit.memory:
            url = f"{self.base_url}/api/v1/accounts/lookup"
            visit.memory["id"] = (await visit.get_json(url, {"acct": self.account}, headers=headers))["id"]
        return quote(visit.memory["id"], safe="")


def _entry(post: dict[str, Any]) -> Entry:
    card = post.get("card") or {}
    link = lines(card.get("title"), html_to_text(card.get("description")))
    text = lines(post.get("spoiler_text"), html_to_text(post["content"]), link)
    return Entry(
        post.get("url") or post["uri"],
        text=text or lines(*(media.get("description") for media in post.get("media_attachments", []))),
        published=parse_date(post["created_at"], UTC),
        language=post.get("language"),
        guid=post["uri"],
        publisher=f"@{post['account']['acct']} on Mastodon" if post.get("account") else None,
        kind="post",
    )
