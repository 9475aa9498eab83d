"""The word index, and vectors by block.

A row for each term of each item would be thirty million rows at 200,000 items. Instead, the postings of a block of
items are packed into one row a bucket: indexing writes about one row an item, and a term is found in 1/256 of the data.
"""

from collections.abc import Mapping
from typing import NamedTuple
from zlib import crc32

import numpy as np
from sqlalchemy import Connection, select

from pipeline.store.database import upsert
from pipeline.store.prepared import unpack_vectors
from pipeline.store.tables.prepared import blocks, postings, vectors

BLOCK = 256  # items; an item's place in its block takes one byte
BUCKETS = 256
ENTRY = np.dtype([("key", "<u4"), ("place", "u1"), ("weight", "u1")])


class Indexed(NamedTuple):
    """An item's postings."""

    language: str
    buckets: np.ndarray
    entries: np.ndarray


def index_terms(item_id: int, language: str, weights: Mapping[str, int]) -> Indexed:
    hashes = np.fromiter(map(crc32, map(str.encode, weights)), np.uint32, len(weights))
    entries = np.empty(len(weights), ENTRY)
    entries["key"], entries["place"] = _key(hashes, language), item_id % BLOCK
    entries["weight"] = np.minimum(np.fromiter(weights.values(), int, len(weights)), 255)
    return Indexed(language, hashes % BUCKETS, entries)


def _key(hashes: np.ndarray, language: str) -> np.ndarray:
    # The language is in the key but not in the bucket, so that one read serves a stem that many languages share.
    return hashes ^ np.uint32(crc32(language.encode()) << 8 & 0xFFFFFFFF)


def save_block(connection: Connection, block: int, by_item: Mapping[int, Indexed]) -> None:
    """Replaces these items' postings, and marks the block as changed. The caller holds the block's claim."""
    before = connection.execute(select(blocks).where(blocks.c.block == block)).first()
    languages = {item.language or "-" for item in by_item.values()} | set(before.languages.split() if before else ())
    version = before.version + 1 if before else 1
    upsert(connection, blocks, [{"block": block, "version": version, "languages": " ".join(sorted(languages))}])
    if not by_item:
        return
    buckets = np.concatenate([item.buckets for item in by_item.values()])
    order = np.argsort(buckets.astype(np.uint8), kind="stable")
    entries = np.concatenate([item.entries for item in by_item.values()])[order]
    fresh = np.split(entries, np.searchsorted(buckets[order], np.arange(1, BUCKETS)))
    stored = select(postings.c.bucket, postings.c.entries).where(
        postings.c.bucket.in_(range(BUCKETS)), postings.c.block == block
    )
    old = dict(connection.execute(stored).all()) if before else {}
    kept = np.ones(BLOCK, bool)
    kept[[item_id % BLOCK for item_id in by_item]] = False
    rows = []
    for bucket, added in enumerate(fresh):
        known = np.frombuffer(old.get(bucket, b""), ENTRY)
        if (packed := known[kept[known["place"]]].tobytes() + added.tobytes()) != old.get(bucket, b""):
            rows.append({"bucket": bucket, "block": block, "entries": packed})
    upsert(connection, postings, rows)


class WordIndex:
    """For the length of one search: it reads each bucket once."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._buckets: dict[int, tuple[np.ndarray, np.ndarray]] = {}

    def languages(self) -> list[str]:
        listed = " ".join(self._connection.scalars(select(blocks.c.languages).distinct()))
        return [language.strip("-") for language in sorted(set(listed.split()))]

    def find(self, term: str, language: str) -> tuple[np.ndarray, np.ndarray]:
        """The ids of the items in that language that hold the term, and its weight in each."""
        hashed = crc32(term.encode())
        first_ids, entries = self._bucket(hashed % BUCKETS)
        found = np.flatnonzero(entries["key"] == _key(np.array(hashed, np.uint32), language))
        return first_ids[found] + entries["place"][found], entries["weight"][found]

    def _bucket(self, bucket: int) -> tuple[np.ndarray, np.ndarray]:
        if bucket not in self._buckets:
            query = select(postings.c.block, postings.c.entries).where(postings.c.bucket == bucket)
            rows = dict(self._connection.execute(query).all())
            sizes = [len(packed) // ENTRY.itemsize for packed in rows.values()]
            first_ids = np.repeat(np.array(list(rows), np.int32) * BLOCK, sizes)
            self._buckets[bucket] = first_ids, np.frombuffer(b"".join(rows.values()), ENTRY)
        return self._buckets[bucket]


def block_versions(connection: Connection) -> dict[int, int]:
    return dict(connection.execute(select(blocks.c.block, blocks.c.version)).all())


def block_vectors(connection: Connection, block: int) -> tuple[list[int], np.ndarray]:
    """The ids of the block's items that have a vector, and those vectors."""
    query = select(vectors).where(vectors.c.item_id.between(block * BLOCK, (block + 1) * BLOCK - 1))
    rows: dict[int, bytes] = dict(connection.execute(query).all())
    return list(rows), unpack_vectors(list(rows.values()))
