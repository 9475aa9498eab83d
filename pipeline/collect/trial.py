"""Crawls outside the daily job: trying sources and fetching one link."""

from dataclasses import dataclass

from pipeline import clock
from pipeline.collect.child import Crawl
from pipeline.collect.identity import sightings
from pipeline.collect.roster import chosen_sources
from pipeline.errors import UsageError, VedetteError
from pipeline.home import Home
from pipeline.links import link_hash
from pipeline.settings import Settings
from pipeline.store import collected
from scrapers.entries import opening
from scrapers.markup import absolute
from scrapers.messages import ArticleOrder, Entry, SourceOrder, SourceResult
from scrapers.source import Source, web_address

PASTED = "pasted"  # the source of a link that someone gave by hand


@dataclass(frozen=True)
class Trial:
    name: str
    type: str
    state: str  # ok, failing or blocked
    error: str | None
    entries: list[Entry]
    notes: list[str]


def try_sources(home: Home, names: list[str] | None = None) -> list[Trial]:
    """What each source would bring on its first fetch. Stores nothing."""
    sources = chosen_sources(home.settings, names)
    trials = []
    for source, result in zip(sources, _first_fetch(home.settings, sources), strict=True):
        entries = [sighting.entry for sighting in sightings(source, result.entries)]
        trials.append(Trial(source.name, source.type, result.state, result.error, entries, result.notes))
    return trials


def _first_fetch(settings: Settings, sources: list[Source]) -> list[SourceResult]:
    if not sources:
        return []
    with Crawl(settings, trial=True) as crawl:
        crawl.order(map(SourceOrder, sources))
        results = {result.name: result for result in crawl.results() if isinstance(result, SourceResult)}
    return [results[source.name] for source in sources]


def fetch_article(home: Home, url: str) -> int:
    """Stores a link as an item that is never mailed, unless it is known already. Returns the item's id."""
    url = _address(url)
    with home.db.read() as connection:
        if known := collected.with_links(connection, [link_hash(url)]):
            return known[-1].id
    with Crawl(home.settings) as crawl:
        crawl.order([ArticleOrder(0, url, sketchy=True)])
        (result,) = (result for batch in crawl.results() if isinstance(batch, list) for result in batch)
    if not (article := result.article):
        raise VedetteError(f"The page could not be fetched: {result.error}.")
    row = {
        "url": absolute(url),
        "link_hash": link_hash(url),
        "title": article.title or opening(article.text),
        "published": article.published,
        "first_seen": clock.now(),
        "source": PASTED,
        "mailing": "imported",
        "text_from": "article",
    }
    with home.db.write() as connection:
        collected.lock_items(connection)
        known = collected.with_links(connection, [link_hash(url)])
        return known[-1].id if known else collected.add(connection, [row], [article.text])[0]


def _address(typed: str) -> str:
    try:
        return web_address(typed)
    except ValueError:
        raise UsageError(f"{typed!r} is not an http:// or https:// address.") from None
