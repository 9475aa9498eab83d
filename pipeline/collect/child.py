"""The parent's end of a crawl. Scrapy's reactor runs once a process, so each crawl gets its own."""

import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from multiprocessing.connection import Pipe
from typing import Self

from pipeline import clock
from pipeline.errors import VedetteError
from pipeline.settings import Settings
from scrapers.messages import ArticleOrder, ArticleResult, Company, Plan, SourceOrder, SourceResult

BATCH_SECONDS = 0.5
BATCH_SIZE = 200
STOPPED = "The crawl stopped unexpectedly. What it had read is stored; run the command again for the rest."


class Crawl:
    def __init__(self, settings: Settings, trial: bool = False) -> None:
        self.plan = Plan(
            now=clock.now(),
            timezone=settings.timezone,
            competitors=[Company(competitor.name, tuple(competitor.aliases)) for competitor in settings.competitors],
            languages=settings.languages,
            allow_private=settings.network.allow_private,
            delay_seconds=settings.network.delay_seconds,
            keys={name: secret for name, key in settings.keys if key and (secret := key.get_secret_value().strip())},
            contact=settings.network.contact,
            trial=trial,
        )
        self.outstanding = 0

    def __enter__(self) -> Self:
        self.connection, theirs = Pipe()
        with theirs:
            # -P keeps the current folder off its import path. In its own session, it leaves Ctrl-C to us.
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "scrapers.crawl", str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self.connection.send(self.plan)
        return self

    def __exit__(self, *_: object) -> None:
        self.connection.close()
        try:
            self.process.wait(5)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()

    def order(self, orders: Iterable[SourceOrder | ArticleOrder]) -> None:
        try:
            for order in orders:
                self.connection.send(order)
                self.outstanding += 1
        except ConnectionError:
            raise VedetteError(STOPPED) from None

    def results(self) -> Iterator[SourceResult | list[ArticleResult]]:
        """One result an order, those given meanwhile included. Articles come in batches, to be stored together."""
        articles: list[ArticleResult] = []
        due = 0.0
        while self.outstanding or articles:
            wait = due - time.monotonic()
            if articles and not (self.outstanding and len(articles) < BATCH_SIZE and self.connection.poll(wait)):
                yield articles
                articles = []
                continue
            try:
                result = self.connection.recv()
            except (EOFError, ConnectionError):
                raise VedetteError(STOPPED) from None
            self.outstanding -= 1
            if isinstance(result, SourceResult):
                yield result
            else:
                due = due if articles else time.monotonic() + BATCH_SECONDS
                articles.append(result)
