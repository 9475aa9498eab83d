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
        self.pool = self._start("fork")

    def _start(self, method: str) -> ProcessPoolExecutor:
        pool = ProcessPoolExecutor(self.count, multiprocessing.get_context(method), _settle_in)
        pool.submit(int)  # the first task starts the processes
        return pool

    async def run(self, function: Callable[..., T], *arguments: Any) -> T:
        # A dying worker fails all waiting tasks, so each gets a second chance.
        for _ in range(2):
            pool = self.pool
            try:
                return await asyncio.wrap_future(pool.submit(_limited, function, *arguments))
            except BrokenProcessPool:
                if pool is self.pool:
                    self.pool = self._start("spawn")
        raise Failure("reading it crashed the parser")

    def kill(self) -> None:
        for worker in multiprocessing.active_children():
            worker.kill()
            worker.join()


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
