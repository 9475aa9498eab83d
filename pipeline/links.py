"""The cleaned link, by which an item is known again."""

import hashlib

from w3lib.url import canonicalize_url


def clean_link(url: str) -> str:
    return canonicalize_url(url)


def link_hash(url: str) -> int:
    """What `items.link_hash` holds: addresses are too long for an index."""
    return int.from_bytes(hashlib.blake2b(clean_link(url).encode(), digest_size=8).digest(), signed=True)
