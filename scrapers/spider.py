"""The Scrapy spider that carries out a crawl's orders. All sources share it, and so share each host's patience."""

import asyncio
import os
import re
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Collection
from http.client import responses
from importlib.metadata import version
from typing import Any

import scrapy
from scrapy import exceptions
from scrapy.core.downloader.handlers.http11 import TunnelError
from scrapy.http import Response

from scrapers.articles import read_article
from scrapers.entries import tidy
from scrapers.errors import LIMIT_MB, Blocked, Failure, Refused
from scrapers.messages import ArticleOrder, ArticleResult, Plan, SourceOrder, SourceResult
from scrapers.source import host_of
from scrapers.visit import Visit, page_of
from scrapers.workers import Workers

TIMEOUT_SECONDS = 30
SOURCES_AT_ONCE = 48
ARTICLES_AT_ONCE = 96  # being fetched or read: this is what bounds memory
LONGEST_ERROR = 300

USER_AGENT = f"Vedette/{version('vedette')} (news monitor)"
SETTINGS = {
    "DEFAULT_REQUEST_HEADERS": {"Accept": "*/*"},
    "DOWNLOAD_MAXSIZE": LIMIT_MB * 2**20,
    "DOWNLOAD_TIMEOUT": TIMEOUT_SECONDS,
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    "DOWNLOAD_HANDLERS": dict.fromkeys(["data", "file", "ftp", "s3"]),
    "DOWNLOADER_MIDDLEWARES": {
        "scrapers.middlewares.guard.Guard": 760,  # after the proxy is chosen
        "scrapers.middlewares.robots.Robots": 770,
        "scrapers.middlewares.pace.Pace": 950,
        "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware": None,
    },
    "TWISTED_DNS_RESOLVER": "scrapers.middlewares.guard.CheckedResolver",
    "REDIRECT_MAX_TIMES": 10,
    "METAREFRESH_MAXDELAY": 6,
    "RETRY_ENABLED": False,  # Pace retries, since it knows how long to wait
    "CONCURRENT_REQUESTS": 0,
    "RESPONSE_MAX_ACTIVE_SIZE": 0,
    "REFERER_ENABLED": False,
    "DOWNLOADER_STATS": False,
    "EXTENSIONS_BASE": {},  # the telnet console and the remote control among them
    "LOG_ENABLED": False,  # its lines hold whole addresses
    "LOG_LEVEL": "CRITICAL",
}

NETWORK_ERRORS = {
    exceptions.DownloadTimeoutError: f"took more than {TIMEOUT_SECONDS} s to answer",
    exceptions.DownloadConnectionRefusedError: "refused the connection",
    exceptions.ResponseDataLossError: "broke off its reply",
    exceptions.DecompressionError: "sent a reply that cannot be unpacked",
}


class CrawlSpider(scrapy.Spider):
    name = "vedette"
    plan: Plan
    workers: Workers
    listen: Callable[[Callable[[SourceOrder | ArticleOrder], None]], None]
    answer: Callable[[SourceResult | ArticleResult], None]

    async def start(self) -> AsyncIterator[Any]:
        # An order queues at its host first, so that one slow host cannot take all the room.
        per_host = 2 if self.plan.delay_seconds else 8
        self.lanes: dict[tuple[str, str], asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(per_host))
        self.source_room, self.article_room = asyncio.Semaphore(SOURCES_AT_ONCE), asyncio.Semaphore(ARTICLES_AT_ONCE)
        self.tasks: set[asyncio.Task[None]] = set()
        self.listen(self._take)
        await asyncio.Event().wait()
        yield

    def _take(self, order: SourceOrder | ArticleOrder) -> None:
        task = asyncio.create_task(self._visit(order) if isinstance(order, SourceOrder) else self._read(order))
        self.tasks.add(task)
        task.add_done_callback(self._finish)

    def _finish(self, task: asyncio.Task[None]) -> None:
        self.tasks.remove(task)
        if task.cancelled() or task.exception():
            os._exit(1)  # or the parent would wait for its answer for ever

    async def _visit(self, order: SourceOrder) -> None:
        visit = Visit(self, order)
        result = SourceResult(order.source.name, [], visit.memory, order.validators, [])
        try:
            async with self.lanes["source", order.source.host], self.source_room:
                async for entry in order.source.crawl(visit):
                    if kept := tidy(entry, self.plan.now):
                        result.entries.append(kept)
            result.validators = visit.validators
        except Exception as error:
            result.state = "blocked" if isinstance(error, Blocked) else "failing"
            result.error, result.wait_seconds = self._describe(error), getattr(error, "wait_seconds", 0)
            result.refused = isinstance(error, Refused)
        result.notes = [self._without_keys(note) for note in visit.notes]
        self.answer(result)

    async def _read(self, order: ArticleOrder) -> None:
        try:
            async with self.lanes["article", host_of(order.url)]:
                await self.article_room.acquire()
                download = asyncio.create_task(self.fetch(order.url, ignore_robots=order.ignore_robots))
                await asyncio.wait([download])
            try:
                zone = order.zone or self.plan.timezone
                article = await self.workers.run(read_article, *page_of(download.result()), order, zone)
            finally:
                self.article_room.release()
            self.answer(ArticleResult(order.item_id, article))
        except Exception as error:
            self.answer(ArticleResult(order.item_id, None, self._describe(error), isinstance(error, Refused)))

    async def fetch(
        self,
        url: str,
        headers: dict[str, str] | None = None,
        body: str | None = None,
        accept: Collection[int] = (),
        **meta: Any,
    ) -> Response:
        host = host_of(url)
        request = scrapy.Request(url, method="GET" if body is None else "POST", headers=headers, body=body, meta=meta)
        try:
            response = await self.crawler.engine.download_async(request)
        except Failure:
            raise
        except Exception as error:
            raise _plain_failure(host, error) from None
        if response.status // 100 == 2 or response.status in accept:
            return response
        status = f"{response.status} {responses.get(response.status, '')}".strip()
        raise Failure(f"{host_of(response.url)} answered {status}", response.status)

    def _describe(self, error: Exception) -> str:
        reason = str(error) if isinstance(error, Failure) else f"its reply was not as expected ({error!r})"
        return self._without_keys(reason)[:LONGEST_ERROR]

    def _without_keys(self, text: str) -> str:
        for key in self.plan.keys.values():
            text = text.replace(key, "***")
        return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def _plain_failure(host: str, error: Exception) -> Failure:
    if isinstance(error, exceptions.DownloadCancelledError) or "DOWNLOAD_MAXSIZE" in str(error):
        return Refused(f"{host} sent more than the limit of {LIMIT_MB} MB")
    if "max redirections" in str(error):
        return Refused(f"{host} redirects without end")
    if isinstance(error, TunnelError):
        status = re.search(r"'status': (\d+)", str(error))
        return Failure(f"the proxy answered {status[1] if status else 'oddly'} when asked for {host}")
    if "certificate" in str(error).lower() or "VerificationError" in str(error):
        return Failure(f"{host} has a TLS certificate that cannot be trusted")
    return Failure(f"{host} {NETWORK_ERRORS.get(type(error), f'could not be reached ({type(error).__name__})')}")
