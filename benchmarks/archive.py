"""A synthetic archive of any size: `python -m benchmarks.archive FOLDER --items 200000`.

Items are written as `prepare` leaves them, with invented words and random vectors, because encoding so many would take
an hour. The labels are random within topics, and the real `train` and `score` do the rest.
"""

import argparse
import logging
import random
from collections import Counter
from datetime import timedelta
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import tomlkit
from sqlalchemy import Connection

from pipeline import clock
from pipeline.home import Home
from pipeline.links import link_hash
from pipeline.prepare.grouping import WINDOW
from pipeline.prepare.items import Preparer
from pipeline.prepare.reading import Reading, competitor_term
from pipeline.prepare.sketch import sketch
from pipeline.progress import progress
from pipeline.rank.score import score
from pipeline.rank.train import train
from pipeline.store import collected, grouping, labels, mentions, prepared, search
from pipeline.store.labels import Verdict
from pipeline.store.tables.collected import attempts
from pipeline.text import COMPETITOR, terms

LANGUAGES = {"en": 10, "de": 3, "fr": 2, "es": 2, "ja": 2, "zh": 1}  # with their shares
COMPETITORS = [
    start + end for start in ("Nor", "Quil", "Tess", "Brin", "Oster") for end in ("vane", "lon", "ara", "mark")
]
SOURCES = [f"feed-{number}" for number in range(100)]
READER = "analyst@example.com"
VOCABULARY, SENTENCES, SENTENCES_AN_ITEM, TOPICS, LABELS = 20_000, 4000, 20, 50, 1000
SETTINGS = {
    "languages": list(LANGUAGES),
    "interests": ["A competitor buys another company", "A competitor changes its prices"],
    "competitors": [{"name": name} for name in COMPETITORS],
    "recipients": [{"email": READER}],
    "model": {"meaning": True},
}


class Sentence(NamedTuple):
    text: str
    terms: list[str]


class Item(NamedTuple):
    id: int
    development: int
    topic: int
    competitor: str
    language: str
    title: Sentence
    body: list[Sentence]


def vocabulary(language: str) -> list[str]:
    """The most frequent word first."""
    chance = random.Random(language)
    if language in ("ja", "zh"):
        return ["".join(chr(0x4E00 + chance.randrange(3000)) for _ in range(2)) for _ in range(VOCABULARY)]
    syllables = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aiou"]
    return ["".join(chance.choices(syllables, k=chance.randint(3, 4))) for _ in range(VOCABULARY)]


def zipf(length: int) -> list[float]:
    return list(accumulate(1 / rank for rank in range(1, length + 1)))


def sentences(language: str, chance: random.Random) -> list[Sentence]:
    words, weights = vocabulary(language), zipf(VOCABULARY)
    space, stop = ("", "。") if language in ("ja", "zh") else (" ", ".")
    texts = (space.join(chance.choices(words, cum_weights=weights, k=12)).capitalize() + stop for _ in range(SENTENCES))
    return [Sentence(text, terms(text, language)) for text in texts]


def invent(size: int, chance: random.Random) -> list[Item]:
    """Half of the items retell a recent development."""
    pools = {language: sentences(language, chance) for language in LANGUAGES}
    items: list[Item] = []
    popularity = zipf(len(COMPETITORS))
    for number in range(1, size + 1):
        (language,) = chance.choices(list(LANGUAGES), list(LANGUAGES.values()))
        if items and chance.random() < 0.5:
            subject = chance.choice(items[-200:])[1:4]
        else:
            subject = number, chance.randrange(TOPICS), *chance.choices(COMPETITORS, cum_weights=popularity)
        title, *body = chance.choices(pools[language], k=1 + SENTENCES_AN_ITEM)
        items.append(Item(number, *subject, language, title, body))
    return items


def store_block(connection: Connection, preparer: Preparer, items: list[Item], rows: list[dict[str, Any]]) -> None:
    collected.add(connection, rows, [" ".join(sentence.text for sentence in item.body) for item in items])
    same = {"revision": 1, "handling": preparer.handling, "encoder": preparer.encoder}
    stories = [
        {"item_id": item.id, "language": item.language, "dated": row["published"]}
        | {"story": item.development, "development": item.development}
        for item, row in zip(items, rows, strict=True)
    ]
    prepared.save_prepared(connection, [row | same for row in stories])
    words = {
        item.id: ([COMPETITOR, *item.title.terms], [term for sentence in item.body for term in sentence.terms])
        for item in items
    }
    prepared.save_words(connection, words)
    mentions.replace(connection, {item.id: {item.competitor: 1.0} for item in items})
    postings = {}
    for item in items:
        weights = Counter([competitor_term(item.competitor), *item.title.terms] * 3 + words[item.id][1])
        postings[item.id] = search.index_terms(item.id, item.language, weights)
    search.save_block(connection, items[0].id // search.BLOCK, postings)
    if rows[-1]["first_seen"] > clock.now() - 1.1 * WINDOW:  # older ones are never compared with a new item
        sketches = {}
        for item, row in zip(items, rows, strict=True):
            reading = Reading(row["title"], item.body[0].text, item.language, None, preparer.matcher)
            sketches[item.id] = sketch(reading, *words[item.id])
        grouping.save_sketches(connection, sketches)
    if preparer.encoder:
        prepared.save_vectors(connection, {item.id: vector_of(item) for item in items})


def vector_of(item: Item) -> np.ndarray:
    seeds = (0, item.topic), (1, item.development), (2, item.id)
    topic, development, own = (np.random.default_rng(seed).normal(size=prepared.DIMENSIONS) for seed in seeds)
    vector = topic + development + 0.4 * own
    return vector / np.linalg.norm(vector)


def build_archive(folder: Path, size: int, days: int = 100, database: str = "", meaning: bool = True) -> Home:
    """A home whose `size` items arrived evenly over the `days` up to now."""
    folder.mkdir(parents=True)
    settings = SETTINGS | {"database": database, "model": {"meaning": meaning}}
    (folder / "vedette.toml").write_text(tomlkit.dumps(settings), encoding="utf-8")
    home, chance, now = Home(folder), random.Random(0), clock.now()
    preparer, items = Preparer(home), invent(size, chance)

    def row_of(item: Item) -> dict[str, Any]:
        source, seen = chance.choice(SOURCES), now - timedelta(days=days * (size - item.id) // size)
        url = f"https://{source}.example/{item.id}"
        return {
            "url": url,
            "link_hash": link_hash(url),
            "title": f"{item.competitor} {item.title.text[:-1]}",
            "stated_language": item.language,
            "published": seen - timedelta(hours=chance.uniform(0, 20)),
            "first_seen": seen,
            "source": source,
        }

    with progress("Building the archive", size) as advance:
        for _, group in groupby(items, lambda item: item.id // search.BLOCK):
            block = list(group)
            with home.db.write() as connection:
                store_block(connection, preparer, block, list(map(row_of, block)))
            advance(len(block))
    with home.db.write() as connection:
        voted = chance.sample(items, min(LABELS, size // 4))
        verdicts = [(item.id, Verdict.RELEVANT if item.topic % 5 == 0 else Verdict.NOT_RELEVANT) for item in voted]
        labels.add(connection, READER, verdicts)
        daily = {"ok": True, "new_items": size // days // len(SOURCES)}
        fetches = [{"source": name, "at": now - timedelta(days=day)} | daily for name in SOURCES for day in range(days)]
        connection.execute(attempts.insert(), fetches)
    train(home)
    score(home)
    return home


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder")
    parser.add_argument("--items", type=int, default=200_000)
    parser.add_argument("--days", type=int, default=100)
    parser.add_argument("--database", default="", help="an empty PostgreSQL database; default: SQLite")
    parser.add_argument("--no-meaning", action="store_true")
    options = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    build_archive(options.folder, options.items, options.days, options.database, not options.no_meaning)
