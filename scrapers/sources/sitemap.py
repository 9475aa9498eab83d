"""New addresses in a sitemap, or in the sitemaps that an index or a robots.txt lists."""

from collections import deque
from collections.abc import AsyncIterator
from typing import ClassVar

from scrapers.errors import Failure
from scrapers.messages import Entry
from scrapers.novelty import unseen
from scrapers.sitemaps import Listing, read_sitemap
from scrapers.source import Site, Text
from scrapers.visit import Visit, page_of

MOST_FILES = 25


class Sitemap(Site):
    containing: Text | None = None  # only addresses that hold this

    target: ClassVar[tuple[str, ...]] = ("url", "containing")

    async def crawl(self, visit: Visit) -> AsyncIterator[Entry]:
        waiting, failures, entries = deque([self.url]), {}, []
        tried: set[str] = set()
        # A file that was listed at the first visit is baseline whenever it is first read.
        unread = set(visit.memory.get("unread", []))
        while waiting and len(tried) < MOST_FILES:
            if (url := waiting.popleft()) in tried:
                continue
            tried.add(url)
            try:
                listing = await self._read(visit, url)
            except Failure as failure:
                visit.validators.pop(url, None)
                failures[url] = failure
                continue
            waiting.extendleft(reversed(listing.parts))
            for entry in listing.entries:
                entry.baseline = url in unread
            entries += [entry for entry in listing.entries if (self.containing or "") in str(entry.url)]
            unread |= set(listing.parts) if url in unread else set()
            unread.discard(url)
        if failures and tried <= failures.keys() | visit.memory.get("indexes", {}).keys():
            raise next(iter(failures.values()))
        if failures:
            visit.note(f"{len(failures)} of its sitemaps could not be read: {next(iter(failures.values()))}")
        if waiting:
            visit.note(f"{len(waiting)} sitemaps past the first {MOST_FILES} were left out; name the one with the news")
        visit.memory["unread"] = sorted(unread if "seen" in visit.memory else {*waiting, *failures})
        for entry in unseen(visit, entries):
            yield entry

    async def _read(self, visit: Visit, url: str) -> Listing:
        """An index can stay the same while its parts change, so they are remembered."""
        indexes = visit.memory.setdefault("indexes", {})
        if (response := await visit.get_changed(url)) is None:
            return Listing(parts=indexes.get(url, []))
        listing = await visit.work(read_sitemap, *page_of(response), visit.zone)
        if listing.parts:
            indexes[url] = listing.parts
        elif url.endswith("/robots.txt"):
            raise Failure("its robots.txt names no sitemap")
        return listing
