"""robots.txt, as RFC 9309 has it: a missing file allows everything, and one that cannot be had allows nothing."""

import asyncio
from typing import TYPE_CHECKING, Self
from urllib.parse import urlsplit

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler

from scrapers.errors import Blocked, Failure, Refused
from scrapers.source import host_of

if TYPE_CHECKING:
    from scrapers.spider import CrawlSpider

AGENT = "Vedette"
BYTES_READ = 512 * 1024
LONGEST_CRAWL_DELAY = 30


class Robots:
    def __init__(self, spider: "CrawlSpider") -> None:
        self.spider = spider
        self.rules: dict[str, asyncio.Task[Protego]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler.spider)  # type: ignore[arg-type]

    async def process_request(self, request: Request) -> None:
        if request.meta.get("ignore_robots"):
            return
        host = host_of(request.url)
        origin = f"{urlsplit(request.url).scheme}://{host}"
        if origin not in self.rules:
            self.rules[origin] = asyncio.create_task(self._read(origin, request.meta.get("spacing", 0)))
        rules = await self.rules[origin]
        if not rules.can_fetch(request.url, AGENT):
            raise Blocked(f"the robots.txt of {host} forbids it; with the site's consent, set ignore_robots = true")
        if self.spider.plan.delay_seconds:
            request.meta["crawl_delay"] = min(rules.crawl_delay(AGENT) or 0, LONGEST_CRAWL_DELAY)

    async def _read(self, origin: str, spacing: float) -> Protego:
        try:
            response = await self.spider.fetch(f"{origin}/robots.txt", ignore_robots=True, spacing=spacing)
        except Failure as failure:
            if isinstance(failure, Refused) or 300 <= (failure.status or 0) < 500:
                return Protego.parse("")
            if failure.status:
                raise Failure(f"{failure} when asked for its robots.txt", None, failure.wait_seconds) from None
            raise
        return Protego.parse(response.body[:BYTES_READ].decode("utf-8-sig", "replace"))
