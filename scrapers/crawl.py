"""The crawl's process. It takes a plan and then orders over a socket, and ends when its parent hangs up."""

import asyncio
import gc
import os
import sys
import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from scrapers.workers import Workers


def main() -> None:
    warnings.simplefilter("ignore")  # libraries' warnings quote pages and addresses
    gc.set_threshold(20_000)  # at the default, a tenth of the time goes to the collector
    parent = Connection(int(sys.argv[1]))
    workers = Workers()  # forked before there is a thread or an event loop

    from scrapy.crawler import AsyncCrawlerProcess
    from twisted.protocols.basic import LineReceiver

    from scrapers.spider import SETTINGS, USER_AGENT, CrawlSpider

    LineReceiver.MAX_LENGTH = 2**18  # a site's content security policy can outgrow the default of 16 KB

    def listen(take: Callable[[Any], None]) -> None:
        loop = asyncio.get_running_loop()

        def until_hang_up() -> None:
            with suppress(EOFError, OSError):
                while True:
                    loop.call_soon_threadsafe(take, parent.recv())
            workers.kill()
            os._exit(0)

        threading.Thread(target=until_hang_up, daemon=True).start()

    def answer(result: Any) -> None:
        with suppress(OSError):
            parent.send(result)

    try:
        plan = parent.recv()
    except (EOFError, OSError):
        return
    process = AsyncCrawlerProcess(SETTINGS | {"USER_AGENT": f"{USER_AGENT} {plan.contact}".strip()})
    process.crawl(CrawlSpider, plan=plan, workers=workers, listen=listen, answer=answer)
    process.start(install_signal_handlers=False)


if __name__ == "__main__":
    main()
