"""What changed on a pricing or product page."""

from collections.abc import AsyncIterator
from typing import ClassVar

from scrapers.changes import difference, snapshot
from scrapers.entries import opening
from scrapers.errors import Failure
from scrapers.messages import Entry
from scrapers.source import Selector, Site
from scrapers.visit import Visit, page_of
from scrapers.walls import is_notice


class Watch(Site):
    selector: Selector | None = None
    ignore: Selector | None = None

    target: ClassVar[tuple[str, ...]] = ("url", "selector", "ignore")

    async def crawl(self, visit: Visit) -> AsyncIterator[Entry]:
        if (response := await visit.get_changed_page(self.url)) is None:
            return
        page = await visit.work(snapshot, *page_of(response), self.selector, self.ignore)
        before = visit.memory.get("lines")
        if before and not self.selector and is_notice(page.title, "\n".join(page.lines), "\n".join(before)):
            raise Failure("a notice, such as of maintenance or a sign-in, stands in its place")
        if before and (changes := await visit.work(difference, before, page, visit.languages)):
            title = f"{page.title or self.name} changed: {opening(changes[0])}"
            yield Entry(self.url, title, "\n".join(changes), visit.now, page.language, kind="change")
        visit.memory["lines"] = page.lines
