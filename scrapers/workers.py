"""Parsing, in one process a core."""

import asyncio
import logging
import multiprocessing
import os
import signal
import threading
import warnings
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from typing import Any, TypeVar

from scrapers.errors import Failure

MOST_WORKERS = 12  # each grows to about 80 MB
CPU_SECONDS = 60  # for one page

T = TypeVar("T")


class Workers:
    def __init__(self) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self.count = min(cores, MOST_WORKERS)
        self.pool = _start(self.count, "fork")
        self.spare: ProcessPoolExecutor | None = None
        self.spare_turn = asyncio.Lock()
        self.killed = False

    async def run(self, function: Callable[..., T], *arguments: Any) -> T:
        pool = self.pool
        try:
            return await asyncio.wrap_future(pool.submit(_limited, function, *arguments))
        except BrokenProcessPool:
            if self.killed:  # a worker started now would find its parent gone, and print a traceback
                raise Failure("the crawl was stopped") from None
            if pool is self.pool:
                self.pool = _start(self.count, "spawn")
        # A dying worker fails all waiting tasks. Each is tried again alone, so that only the one at fault is lost.
        async with self.spare_turn:
            self.spare = self.spare or _start(1, "spawn")
            try:
                return await asyncio.wrap_future(self.spare.submit(_limited, function, *arguments))
            except BrokenProcessPool:
                self.spare = None
                raise Failure("reading it crashed the parser") from None

    def kill(self) -> None:
        self.killed = True
        for worker in multiprocessing.active_children():
            worker.kill()
            worker.join()


def _start(count: int, method: str) -> ProcessPoolExecutor:
    pool = ProcessPoolExecutor(count, multiprocessing.get_context(method), _settle_in)
    pool.submit(int)  # the first task starts the processes
    return pool


class _TooSlow(BaseException):
    """Not an Exception, which parsers swallow."""


def _settle_in() -> None:
    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    def give_up(*_: object) -> None:
        raise _TooSlow

    threading.Thread(target=end_with_parent, daemon=True).start()
    signal.signal(signal.SIGPROF, give_up)
    logging.disable()
    warnings.simplefilter("ignore")


def _limited(function: Callable[..., T], *arguments: Any) -> T:
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
    try:
        return function(*arguments)
    except _TooSlow:
        raise Failure(f"reading it took more than {CPU_SECONDS} s") from None
    except Failure:
        raise
    except Exception as error:  # lxml's errors cannot be pickled
        raise Failure(f"it could not be read ({type(error).__name__})") from None
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
