"""New links on a newsroom that has no feed."""

from collections.abc import AsyncIterator
from typing import ClassVar

from scrapers.messages import Entry
from scrapers.newsrooms import article_links
from scrapers.novelty import unseen
from scrapers.source import Selector, Site, Text
from scrapers.visit import Visit, page_of


class Page(Site):
    selector: Selector | None = None
    containing: Text | None = None  # only links whose address holds this

    target: ClassVar[tuple[str, ...]] = ("url", "selector", "containing")

    async def crawl(self, visit: Visit) -> AsyncIterator[Entry]:
        if response := await visit.get_changed_page(self.url):
            links = await visit.work(article_links, *page_of(response), self.selector)
            for entry in unseen(visit, [link for link in links if (self.containing or "") in str(link.url)]):
                yield entry
