"""One source's turn in a crawl: its way to the web, and what it remembers."""

import hashlib
import json
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlencode

from scrapers.errors import Failure, Refused
from scrapers.messages import SourceOrder
from scrapers.source import host_of
from scrapers.walls import is_detour

if TYPE_CHECKING:
    from scrapy.http import Response

    from scrapers.spider import CrawlSpider

BACKFILL = timedelta(days=30)
OVERLAP = timedelta(hours=6)  # services index late
DOUBTS = 3  # fetches, before a page that has lost its closing tag is believed

T = TypeVar("T")


@dataclass(frozen=True)
class Window:
    since: datetime
    catch_up: bool


class Visit:
    def __init__(self, spider: "CrawlSpider", order: SourceOrder) -> None:
        self._spider, self._source, self._known = spider, order.source, order.validators
        plan = spider.plan
        self.now = plan.now
        self.trial = plan.trial
        self.zone = order.source.timezone or plan.timezone
        self.languages = plan.languages
        self.competitors = [company for company in plan.competitors if order.source.covers(company.name)]
        self.last_success = order.last_success
        self.memory = order.memory  # JSON; saved with the entries, after a failure too
        self.validators: dict[str, dict[str, str]] = {}  # saved only after a success
        self.session: dict[str, Any] = {}  # for this turn only, and never saved
        self.notes: list[str] = []

    async def get(
        self,
        url: str,
        params: dict[str, Any] | None = None,
        *,
        headers: dict[str, str] | None = None,
        post: Any = None,
        accept: Collection[int] = (),
    ) -> "Response":
        """A reply with status 2xx or one in `accept`. Headers and the JSON to `post` never go to another host."""
        if given := {name: value for name, value in (params or {}).items() if value is not None}:
            url += ("&" if "?" in url else "?") + urlencode(given, doseq=True)
        if post is not None:
            headers = {"Content-Type": "application/json", **(headers or {})}
        body = None if post is None else json.dumps(post)
        return await self._fetch(url, headers, body, accept, confined=bool(headers))

    async def get_json(self, url: str, params: dict[str, Any] | None = None, **options: Any) -> Any:
        return self.json(await self.get(url, params, **options))

    async def get_changed(self, url: str, types: str = "*/*") -> "Response | None":
        """A conditional GET: None when the page is as it was at the last success."""
        known = self._known.get(url, {})
        conditions = {name: value for name, value in known.items() if name.startswith("If-")}
        response = await self._fetch(url, conditions | {"Accept": types}, None, accept=[304] if conditions else [])
        if response.status == 304:
            self.validators[url] = known
            return None
        self.validators[url] = {"digest": hashlib.blake2b(response.body, digest_size=8).hexdigest()}
        for given, asked in (("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since")):
            if value := header(response, given):
                self.validators[url][asked] = value
        return None if self.validators[url]["digest"] == known.get("digest") else response

    async def get_changed_page(self, url: str) -> "Response | None":
        """As `get_changed`, for a web page that is compared with its earlier self, and so must be real and whole."""
        if (response := await self.get_changed(url)) is None:
            return None
        if is_detour(url, response.url):
            raise Failure("it redirects to a consent, sign-in or front page")
        if re.search(rb"(?i)</(body|html)", response.body):
            self.memory["doubts"] = DOUBTS
        elif self.memory.get("doubts"):  # HTML may leave those tags out, but this page did not
            self.memory["doubts"] -= 1
            raise Failure("the page is cut off")
        return response

    def forget(self, url: str) -> None:
        """Makes `get_changed` fetch it anew."""
        self._known.pop(url, None)

    async def _fetch(
        self, url: str, headers: dict[str, str] | None, body: str | None, accept: Collection[int], **meta: Any
    ) -> "Response":
        ignore_robots = self._source.ignore_robots or not self._source.obeys_robots
        meta |= {"ignore_robots": ignore_robots, "spacing": self._source.spacing}
        return await self._spider.fetch(url, headers, body, accept, **meta)

    @staticmethod
    def json(response: "Response") -> Any:
        """An error dressed as a 200 is a failure."""
        text = response.body.decode("utf-8-sig", "replace")
        try:
            return json.loads(text, strict=False)
        except ValueError:
            said = "a web page" if text.lstrip().startswith("<") else f"“{' '.join(text[:2000].split())}”"
            raise Failure(f"{host_of(response.url)} sent no JSON but {said}") from None

    async def work(self, function: Callable[..., T], *arguments: Any) -> T:
        """Runs heavy parsing on another core. `function` must be at the top level of its module."""
        return await self._spider.workers.run(function, *arguments)

    def key(self, name: str, required: bool = True) -> str:
        key = self._spider.plan.keys.get(name, "")
        if required and not key:
            raise Refused(f"it needs a key: set VEDETTE_KEYS__{name.upper()}")
        return key

    def note(self, text: str) -> None:
        """Tells the user something short of a failure, such as that a list hit its cap."""
        if text not in self.notes:
            self.notes.append(text)

    def window(self, *topic: str, overlap: timedelta = OVERLAP) -> Window:
        """How far back to look for a topic, such as a competitor in a language."""
        last = self.memory.get("searched", {}).get("|".join(topic))
        since = datetime.fromisoformat(last) - overlap if last else self.now - BACKFILL
        return Window(max(since, self.now - BACKFILL), catch_up=not last)

    def searched(self, *topic: str) -> None:
        """Call once all of a topic's entries have been yielded: its next window starts here."""
        self.memory.setdefault("searched", {})["|".join(topic)] = self.now.isoformat()


def header(response: "Response", name: str) -> str:
    return (response.headers.get(name) or b"").decode("latin-1")


def page_of(response: "Response") -> tuple[bytes, str, str]:
    """Body, type and address: the first arguments of each parser that runs on another core."""
    return response.body, header(response, "Content-Type"), response.url
