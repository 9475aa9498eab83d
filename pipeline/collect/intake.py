"""Turns a crawl's entries and articles into items."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection

from pipeline.collect.identity import Sighting, recognise, sightings
from pipeline.store import collected
from scrapers.messages import Article, ArticleOrder, ArticleResult, Entry
from scrapers.source import Source, host_of

FRESH = timedelta(days=2)  # such an item is today's news, however it was found
OLD = timedelta(days=7)
OLD_FOR_CATCH_UP = timedelta(days=31)
ARTICLE_TRIES = 4
OLD_ARTICLES = 50  # a fetch; some feeds list their whole archive


def store_entries(
    connection: Connection, source: Source, entries: list[Entry], now: datetime
) -> tuple[Counter[str], list[ArticleOrder]]:
    """Returns what was new or updated, and the articles to fetch."""
    if not (seen := sightings(source, entries)):
        return Counter(), []
    collected.lock_items(connection)
    recognise(source, seen, collected.with_links(connection, list({sighting.link_hash for sighting in seen})))
    new, known = [s for s in seen if not s.item], [s for s in seen if s.item]
    ids = collected.add(connection, [_row(source, s, now) for s in new], [s.entry.text for s in new])
    updated = sum(collected.change(connection, s.item.id, _changes(connection, source, s, now)) for s in known)
    news: list[ArticleOrder] = []
    archive: list[ArticleOrder] = []
    for item_id, sighting in zip(ids, new, strict=True):
        if _has_article(source, sighting):
            order = article_order(source, item_id, sighting.url, sighting.entry.title, sighting.entry.sketchy)
            (archive if mailing(sighting.entry, now) == "old" else news).append(order)
    orders = news + archive[:OLD_ARTICLES]
    queue = [{"item_id": order.item_id, "source": source.name, "sketchy": order.sketchy} for order in orders]
    collected.queue_articles(connection, queue)
    return Counter(new_items=len(new), updated_items=updated), orders


def article_order(source: Source, item_id: int, url: str, title: str, sketchy: bool) -> ArticleOrder:
    ignore_robots = source.ignore_robots and host_of(url) == source.host
    return ArticleOrder(item_id, url, sketchy, ignore_robots, title, source.timezone)


def _has_article(source: Source, sighting: Sighting) -> bool:
    entry = sighting.entry
    own_page = entry.url and not entry.aggregated and not sighting.shares_link
    return bool(source.full_text and entry.kind == "article" and own_page)


def mailing(entry: Entry, now: datetime) -> str:
    age = now - (entry.published or now)
    if entry.baseline:
        return "baseline"
    if entry.catch_up and age <= OLD_FOR_CATCH_UP:
        return "daily" if entry.published and age < FRESH else "catch_up"
    return "old" if age > OLD else "daily"


def _row(source: Source, sighting: Sighting, now: datetime) -> dict[str, Any]:
    entry = sighting.entry
    return {
        "url": sighting.url,
        "link_hash": sighting.link_hash,
        "title": entry.title,
        "stated_language": entry.language,
        "published": entry.published,
        "first_seen": now,
        "source": source.name,
        "publisher": entry.publisher,
        "competitor": source.competitor,
        "kind": entry.kind,
        "mailing": mailing(entry, now),
        "aggregated": entry.aggregated,
        "guid": entry.guid,
        "fingerprint": sighting.fingerprint,
        "text_from": "entry" if entry.text else None,
    }


def _changes(connection: Connection, source: Source, sighting: Sighting, now: datetime) -> dict[str, Any]:
    """An item's own source may correct it. Any other only fills its gaps, or two would take turns for ever."""
    entry, item = sighting.entry, sighting.item
    own = item.source == source.name
    edited = own and item.fingerprint != sighting.fingerprint and source.shares_links
    wanted: dict[str, Any] = {"published": item.published or entry.published}
    if source.competitor and (own or not item.competitor):
        wanted["competitor"] = source.competitor
    if edited:
        wanted |= {"fingerprint": sighting.fingerprint, "guid": entry.guid}
    if (edited and not entry.sketchy) or item.title in ("", item.url):
        wanted["title"] = entry.title
    # Which of two sources answers first must not decide whether an item is mailed.
    if item.mailing in ("baseline", "old") and not own and now - item.first_seen < FRESH:
        dated = Entry(None, published=wanted["published"], catch_up=entry.catch_up, baseline=entry.baseline)
        if (verdict := mailing(dated, now)) in ("daily", "catch_up"):
            wanted["mailing"] = verdict
    changes = {name: value for name, value in wanted.items() if getattr(item, name) != value}
    corrects = edited and item.text_from == "entry"
    fills = not item.text_from and now - item.first_seen < OLD
    if entry.text and (corrects or fills):
        text = collected.text_of(connection, item.id)
        if text != entry.text and bool(text) == corrects:
            changes |= {"text": entry.text, "text_from": "entry"}
    return changes


def store_articles(connection: Connection, results: Sequence[ArticleResult]) -> Counter[str]:
    collected.lock_items(connection)
    waiting = collected.awaiting_article(connection, [result.item_id for result in results])
    counts: Counter[str] = Counter()
    finished: list[int] = []
    failed: list[int] = []
    for result in results:
        if item := waiting.get(result.item_id):
            if result.article:
                collected.change(connection, item.id, _article_changes(item, result.article))
            counts["articles" if result.article else "articles_missed"] += 1
            last_try = result.article or result.hopeless or item.failures + 1 >= ARTICLE_TRIES
            (finished if last_try else failed).append(item.id)
    collected.settle_articles(connection, finished, failed)
    return counts


def _article_changes(item: Any, article: Article) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    blanked = item.text_from and not item.text
    if len(article.text) > len(item.text) * 0.8 and not blanked:  # a much shorter one is a paywall's teaser
        changes |= {"text": article.text, "text_from": "article"}
    if article.title:
        changes["title"] = article.title
    if article.published and article.published < item.first_seen + FRESH:
        changes["published"] = article.published
        oldest = {"daily": OLD, "catch_up": OLD_FOR_CATCH_UP}.get(item.mailing)
        if oldest and item.first_seen - article.published > oldest:
            changes["mailing"] = "old"
    return changes
