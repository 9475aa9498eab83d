"""Spaces the requests to each host, waits when told to, and retries a little."""

import asyncio
import time
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Self

from scrapy import Request, exceptions
from scrapy.crawler import Crawler
from scrapy.http import Response

from scrapers.dates import parse_date
from scrapers.errors import Failure
from scrapers.source import host_of
from scrapers.visit import header

RETRIES = 2
LONGEST_WAIT = 60  # seconds; a host that asks for more is left until a later run
MOST_TIMEOUTS = 6  # in a row, before a host is left until a later run
PASSING_STATUSES = {408, 429, 500, 502, 503, 504, 522, 524}
PASSING_ERRORS = (
    exceptions.DownloadTimeoutError,
    exceptions.DownloadConnectionRefusedError,
    exceptions.DownloadFailedError,
    exceptions.ResponseDataLossError,
)


@dataclass
class Host:
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    gap: float = 0
    free_at: float = 0
    timeouts: int = 0
    left: Failure | None = None

    def rest(self, seconds: float) -> None:
        self.free_at = max(self.free_at, time.monotonic() + seconds)


class Pace:
    """The gap runs from a reply to the next request, so no delay on the way can bring two requests closer."""

    def __init__(self, delay: float) -> None:
        self.delay = delay
        self.hosts: dict[str, Host] = defaultdict(Host)
        self.turns: set[Request] = set()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler.spider.plan.delay_seconds)  # type: ignore[union-attr]

    async def process_request(self, request: Request) -> None:
        host = self.hosts[host_of(request.url)]
        host.gap = max(host.gap, self.delay, request.meta.get("spacing", 0), request.meta.get("crawl_delay", 0))
        if host.gap:
            await host.turn.acquire()
            self.turns.add(request)
        while not host.left and (wait := host.free_at - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        if host.left:
            raise Failure(str(host.left), host.left.status, host.left.wait_seconds)

    def process_response(self, request: Request, response: Response) -> Request | Response:
        host = self._end_turn(request)
        host.timeouts = 0
        if response.status not in PASSING_STATUSES:
            return response
        if (wait := _asked_wait(response)) > LONGEST_WAIT:
            reason = f"{host_of(request.url)} answered {response.status} and asked for a pause of {wait / 60:.0f} min"
            host.left = Failure(reason, wait_seconds=wait)
            raise host.left
        host.rest(wait)
        return self._retry(request, host) or response

    def process_exception(self, request: Request, exception: Exception) -> Request | None:
        host = self._end_turn(request)
        if isinstance(exception, exceptions.DownloadTimeoutError):
            host.timeouts += 1
            if host.timeouts >= MOST_TIMEOUTS:
                host.left = Failure(f"{host_of(request.url)} has stopped answering")
            if request.meta.get("retries"):  # waiting is slow, so it gets one retry
                return None
        return self._retry(request, host) if isinstance(exception, PASSING_ERRORS) else None

    def _end_turn(self, request: Request) -> Host:
        host = self.hosts[host_of(request.url)]
        if request in self.turns:
            self.turns.remove(request)
            host.rest(host.gap)
            host.turn.release()
        return host

    def _retry(self, request: Request, host: Host) -> Request | None:
        retries = request.meta.get("retries", 0) + 1
        if retries > RETRIES:
            return None
        host.rest(host.gap * 2**retries)
        return request.replace(meta=request.meta | {"retries": retries})


def _asked_wait(response: Response) -> float:
    """Seconds, a date or an epoch time: services use all three."""
    names = [
        "Retry-After",
        *(["X-RateLimit-Reset", "X-Rate-Limit-Reset", "RateLimit-Reset"] * (response.status == 429)),
    ]
    value = next(filter(None, (header(response, name).strip() for name in names)), "0")
    now = parse_date(header(response, "Date"), UTC) or datetime.now(UTC)  # the server's clock, where it tells
    if (number := value.partition(",")[0]).replace(".", "", 1).isdecimal():
        return float(number) - (now.timestamp() if float(number) > 1e9 else 0)
    return ((parse_date(value, UTC) or now) - now).total_seconds()
