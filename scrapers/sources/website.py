"""A company's site, read in the best way that it offers: a feed, else its newsroom's links, else its sitemap."""

from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import datetime, timedelta
from typing import ClassVar
from urllib.parse import urljoin

from scrapers.errors import Failure
from scrapers.feeds import feed_links, read_feed
from scrapers.messages import Entry
from scrapers.newsrooms import article_links, newsroom_links
from scrapers.sitemaps import read_sitemap
from scrapers.source import Site, source_type
from scrapers.visit import Visit, page_of

USUAL_FEEDS = ("/feed", "/rss.xml", "/feed.xml", "/index.xml")
LOOK_AGAIN = timedelta(days=7)  # for a feed, on a site that had none
MOST_CANDIDATES = 2


class Website(Site):
    shares_links: ClassVar[bool] = True

    async def crawl(self, visit: Visit) -> AsyncIterator[Entry]:
        route = visit.memory.get("route", {})
        look_again = visit.memory.get("look_again")
        if not route or (look_again and visit.now >= datetime.fromisoformat(look_again)):
            kind, url = await self._explore(visit)
            if (kind, url) != (route.get("type"), route.get("url")):
                route = {"type": kind, "url": url}
                visit.memory.clear()
                visit.forget(url)
            visit.memory |= {"route": route, "look_again": (visit.now + LOOK_AGAIN).isoformat()}
        try:
            async for entry in source_type(route["type"]).model_validate({"name": self.name, **route}).crawl(visit):
                entry.catch_up = not visit.last_success and bool(entry.published)
                yield entry
        except Failure:
            visit.memory["look_again"] = visit.now.isoformat()  # the site may have been rebuilt
            raise
        if route["type"] == "feed":
            visit.memory.pop("look_again", None)

    async def _explore(self, visit: Visit) -> tuple[str, str]:
        front = page_of(await visit.get(self.url))
        if await visit.work(read_feed, *front, visit.zone) is not None:
            return "feed", self.url
        announced = await visit.work(feed_links, *front)
        if feed := await self._first_feed(visit, announced[:MOST_CANDIDATES]):
            return "feed", feed
        newsrooms = []
        for link in (await visit.work(newsroom_links, *front))[:MOST_CANDIDATES]:
            with suppress(Failure):
                newsrooms.append(page := page_of(await visit.get(link)))
                if feed := await self._first_feed(visit, (await visit.work(feed_links, *page))[:MOST_CANDIDATES]):
                    return "feed", feed
        if feed := await self._first_feed(visit, [urljoin(front[2], path) for path in USUAL_FEEDS]):
            return "feed", feed
        for page in newsrooms:
            with suppress(Failure):
                await visit.work(article_links, *page, None)
                return "page", page[2]
        for path in ("/robots.txt", "/sitemap.xml"):
            with suppress(Failure):
                listing = await visit.work(read_sitemap, *page_of(await visit.get(urljoin(front[2], path))), visit.zone)
                if listing.entries or listing.parts:
                    return "sitemap", urljoin(front[2], path)
        return ("feed", announced[0]) if announced else ("page", self.url)

    @staticmethod
    async def _first_feed(visit: Visit, links: list[str]) -> str | None:
        """The first that has entries: many sites announce a blog that they never used."""
        for link in links:
            with suppress(Failure):
                if await visit.work(read_feed, *page_of(await visit.get(link)), visit.zone):
                    return link
        return None
