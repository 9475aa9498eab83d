"""RSS, Atom and JSON Feed, or a page that announces one."""

from collections.abc import AsyncIterator
from typing import ClassVar

from scrapers.errors import Failure
from scrapers.feeds import ACCEPT, CutOff, feed_links, not_a_feed, read_feed
from scrapers.messages import Entry
from scrapers.source import Site
from scrapers.visit import Visit, page_of

GONE = (404, 410)


class Feed(Site):
    shares_links: ClassVar[bool] = True

    async def crawl(self, visit: Visit) -> AsyncIterator[Entry]:
        try:
            entries = await self._read(visit, visit.memory.get("feed", self.url))
        except CutOff as cut:
            for entry in cut.entries:
                yield entry
            raise
        except Failure as failure:
            if failure.status not in GONE or not visit.memory.pop("feed", None):
                raise
            visit.forget(self.url)
            entries = await self._read(visit, self.url)  # the page may announce a new one
        for entry in entries:
            yield entry

    async def _read(self, visit: Visit, url: str, discover: bool = True) -> list[Entry]:
        if (response := await visit.get_changed(url, ACCEPT)) is None:
            return []
        if (entries := await visit.work(read_feed, *page_of(response), visit.zone)) is not None:
            return entries
        if discover and (links := await visit.work(feed_links, *page_of(response))):
            visit.memory["feed"] = links[0]
            return await self._read(visit, links[0], discover=False)
        raise not_a_feed(response.url)
