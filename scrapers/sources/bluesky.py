"""Bluesky: an account, which is open to all, or a search for tags or names, which needs a login."""

import re
from datetime import UTC
from typing import Any, ClassVar, Self

from pydantic import field_validator, model_validator

from scrapers.dates import parse_date
from scrapers.errors import Failure
from scrapers.messages import Entry
from scrapers.queries import Answer, Query
from scrapers.search import BaseUrl
from scrapers.social import Social, lines
from scrapers.source import Text
from scrapers.visit import Visit

PAGE = 100
ACCOUNT = re.compile(r"(?:(?:https?://)?bsky\.app/profile/|@)?(did:[\w:.%-]+|[\w.-]+)/?(?:\?.*)?")


class Bluesky(Social):
    base_url: BaseUrl = "https://public.api.bsky.app"
    spacing_seconds: float = 0.2  # 3,000 requests in 5 minutes
    login: Text | None = None  # your own handle

    advice: ClassVar = {400: "check the handle", 401: "check `login`, and the app password in VEDETTE_KEYS__BLUESKY"}

    @model_validator(mode="before")
    @classmethod
    def _where_to_log_in(cls, values: dict[str, Any]) -> dict[str, Any]:
        return ({"base_url": "https://bsky.social"} if values.get("login") else {}) | values

    @field_validator("account", "login")
    @classmethod
    def _handle(cls, typed: str) -> str:
        if not (found := ACCOUNT.fullmatch(typed.strip("\u202a\u202c"))):  # its app copies handles with these marks
            raise ValueError(f"{typed!r} is not a handle such as norvane.bsky.social, or its profile's address")
        return found[1] if re.search(r"[.:]", found[1]) else f"{found[1]}.bsky.social"

    @model_validator(mode="after")
    def _can_search(self) -> Self:
        if not self.account and not self.login:
            raise ValueError("give an `account` to follow or, for a search, your own handle as `login`")
        return self

    async def ask(self, visit: Visit, query: Query) -> Answer:
        server, headers = await self._session(visit) if self.login else (self.base_url, None)
        params = {"limit": PAGE, "cursor": query.cursor}
        if self.account:
            method, key = "getAuthorFeed", "feed"
            params |= {"actor": self.account, "filter": "posts_no_replies"}
        else:
            method, key = "searchPosts", "posts"
            params |= {"q": query.text, "sort": "latest", "since": f"{query.since:%Y-%m-%dT%H:%M:%SZ}"}
        reply = await visit.get_json(f"{server}/xrpc/app.bsky.feed.{method}", params, headers=headers)
        if key not in reply:
            raise Failure(f"{self.host} sent no posts but “{reply.get('message', reply)}”")
        entries = [_entry(row.get("post", row)) for row in reply[key] if "reason" not in row]  # with one, a repost
        reposted = [parse_date(row["reason"].get("indexedAt", ""), UTC) for row in reply[key] if "reason" in row]
        dates = filter(None, [entry.published for entry in entries[-1:]] or reposted)
        in_window = reply[key] and all(date >= query.since for date in dates)
        return Answer(entries, query.continued(in_window and reply.get("cursor")))

    async def _session(self, visit: Visit) -> tuple[str, dict[str, str]]:
        """One login a run. Its reply names the account's own server, which takes the calls."""
        if "login" not in visit.session:
            credentials = {"identifier": self.login, "password": visit.key("bluesky")}
            reply = await visit.get_json(f"{self.base_url}/xrpc/com.atproto.server.createSession", post=credentials)
            services = (reply.get("didDoc") or {}).get("service", [])
            own = (service["serviceEndpoint"] for service in services if service["id"].endswith("#atproto_pds"))
            headers = {"Authorization": f"Bearer {reply['accessJwt']}"}
            visit.session["login"] = next(own, self.base_url).rstrip("/"), headers
        return visit.session["login"]


def _entry(post: dict[str, Any]) -> Entry:
    record, author, embed = post["record"], post["author"], post.get("embed") or {}
    link = embed.get("media", embed).get("external") or {}
    # The author's own program sets createdAt, to any time it likes.
    dates = (parse_date(date or "", UTC) for date in (record.get("createdAt"), post.get("indexedAt")))
    return Entry(
        f"https://bsky.app/profile/{author['did']}/post/{post['uri'].rpartition('/')[2]}",
        text=lines(record.get("text"), link.get("title"), link.get("description")),
        published=min(filter(None, dates), default=None),
        language=next(iter(record.get("langs") or []), None),
        guid=post["uri"],
        publisher=f"@{author['handle']} on Bluesky",
        kind="post",
    )
