"""Homes with ranked news in them, and what their readers receive."""

import os
import re
from datetime import UTC, datetime, timedelta
from html import unescape

from bs4 import BeautifulSoup

from pipeline import clock
from pipeline.digest import digest
from pipeline.links import link_hash
from pipeline.prepare import prepare
from pipeline.rank.score import score
from pipeline.store.tables.collected import items, texts
from pipeline.store.tables.prepared import prepared
from pipeline.store.tables.ranked import scores

MONDAY = datetime(2027, 3, 1, 7, tzinfo=UTC)
BASE_URL = "https://vedette.example.com"
ANA, BEN = "ana@example.com", "ben@example.com"
WIRE = {"name": "wire", "type": "feed", "url": "http://127.0.0.1/never-fetched"}


def on_day(number, hours=0):
    return clock.set_to(MONDAY + timedelta(days=number, hours=hours))


def mailing(home, mailbox, *recipients, **settings):
    listed = [{"email": each} if isinstance(each, str) else each for each in recipients or [ANA]]
    home.configure(
        **{"sources": [WIRE], "email": mailbox.settings, "recipients": listed, "web": {"base_url": BASE_URL}} | settings
    )
    return home


def store(home, title, text="", language="en", **columns):
    url = columns.pop("url", f"https://news.example/{os.urandom(6).hex()}")
    row = {"url": url, "link_hash": link_hash(url), "title": title, "source": "wire", "first_seen": clock.now()}
    with home.db.write() as connection:
        item = connection.scalar(
            items.insert().values(row | columns | {"stated_language": language}).returning(items.c.id)
        )
        connection.execute(texts.insert().values(item_id=item, text=text))
    return item


def publish(home, *rows):
    """Prepares and scores the rows, then gives each the `score`, `story` and `development` that a test needs.

    By default each is a story of its own. `story` and `development` name an item by its id."""
    rows = [{"title": row} if isinstance(row, str) else dict(row) for row in rows]
    wanted = [{key: row.pop(key) for key in ("score", "story", "development") if key in row} for row in rows]
    ids = [store(home, **row) for row in rows]
    published = vars(home).setdefault("published", {})  # a new model scores the earlier ones again
    published |= dict(zip(ids, wanted, strict=True))
    prepare(home)
    score(home)
    with home.db.write() as connection:
        for item, want in published.items():
            development, value = want.get("development", item), want.get("score", 0.9)
            grouping = {"development": development, "story": want.get("story", development)}
            connection.execute(prepared.update().where(prepared.c.item_id == item).values(grouping))
            connection.execute(
                scores.update().where(scores.c.item_id == item).values(score=value, predicted=value >= 0.5)
            )
    return ids


def html_of(message):
    return message.get_body(("html",)).get_content()


def text_of(message):
    return message.get_body(("plain",)).get_content()


def links_of(message):
    return [unescape(link) for link in re.findall(r'href="([^"]+)"', html_of(message))]


def sections_of(html):
    """The headlines under each heading."""
    sections = {}
    for tag in BeautifulSoup(html, "lxml").select("h2, p[lang] > a"):
        if tag.name == "h2":
            headlines = sections[tag.text] = []
        else:
            headlines.append(tag.text)
    return sections


def sent(home, mailbox):
    """Runs the stage, and returns the sections of the last mail that it sent, if any."""
    before = len(mailbox.messages)
    assert digest(home).problems == []
    return sections_of(html_of(mailbox.messages[-1])) if mailbox.messages[before:] else None
