"""Which stored item, if any, each entry of a fetch is."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any
from urllib.parse import urlsplit

from pipeline.links import link_hash, text_hash
from scrapers.messages import Entry
from scrapers.source import Source

LIKE_TITLES = 0.5


@dataclass(slots=True)
class Sighting:
    entry: Entry
    url: str
    link_hash: int
    fingerprint: int
    shares_link: bool = False  # with another entry of the same fetch
    item: Any = None  # the stored row


def sightings(source: Source, entries: Iterable[Entry]) -> list[Sighting]:
    """The entries without their repeats."""
    found: dict[object, Sighting] = {}
    for entry in entries:
        url = entry.url or _urn(source, entry)
        fingerprint = text_hash(f"{entry.title}\n{entry.text}\n{entry.published and entry.published.timestamp()}")
        sighting = Sighting(entry, url, link_hash(url), fingerprint)
        found.setdefault((sighting.link_hash, fingerprint if source.shares_links else None), sighting)
    uses = Counter(sighting.link_hash for sighting in found.values())
    for sighting in found.values():
        sighting.shares_link = uses[sighting.link_hash] > 1
    return list(found.values())


def _urn(source: Source, entry: Entry) -> str:
    # A GUID such as "17" means something only within its source.
    guid = entry.guid and (entry.guid if ":" in entry.guid else f"{source.name}\n{entry.guid}")
    return f"urn:vedette:{text_hash(guid or entry.title + chr(10) + entry.text) % 2**64:016x}"


def recognise(source: Source, seen: list[Sighting], stored: Iterable[Any]) -> None:
    """Sets each sighting's `item`. No item is given to two."""
    fresh, known = defaultdict(list), defaultdict(list)
    for sighting in seen:
        fresh[sighting.link_hash].append(sighting)
    for item in stored:
        known[item.link_hash].append(item)
    for link, items in known.items():
        _recognise_at_link(source, fresh[link], items)


def _recognise_at_link(source: Source, seen: list[Sighting], items: list[Any]) -> None:
    taken = set()

    def pair(of_sighting: Callable[[Sighting], Any], of_item: Callable[[Any], Any]) -> None:
        free = defaultdict(list)
        for item in items:
            if item.id not in taken and of_item(item) is not None:
                free[of_item(item)].append(item)
        for sighting in seen:
            if not sighting.item and (candidates := free.get(of_sighting(sighting))):
                sighting.item = candidates.pop()
                taken.add(sighting.item.id)

    pair(lambda sighting: sighting.fingerprint, lambda item: item.fingerprint)
    if seen[0].entry.kind == "change":  # each change of a page is an item of its own
        return
    items = [item for item in items if item.kind != "change"]
    pair(lambda s: (s.entry.title, s.entry.published), lambda item: item.published and (item.title, item.published))
    guids = Counter(sighting.entry.guid for sighting in seen)
    if len(seen) > 1 and not seen[0].url.startswith("urn:"):
        pair(
            lambda s: guids[s.entry.guid] == 1 and (source.name, s.entry.guid), lambda i: i.guid and (i.source, i.guid)
        )
    # Where a source lists several entries under one link, a known title with a new GUID is a new entry.
    own_guids = len(seen) > 1 and len(guids) == len(seen) and None not in guids
    pair(
        lambda sighting: sighting.entry.title.casefold(),
        lambda item: None if own_guids and item.guid and item.source == source.name else item.title.casefold(),
    )
    if len(seen) == len(items) == 1 and not taken and not _is_another(source, seen[0], items[0]):
        seen[0].item = items[0]


def _is_another(source: Source, sighting: Sighting, item: Any) -> bool:
    """A feed may point all its entries at one page, such as a changelog, and list only the newest."""
    if item.source != source.name or not source.shares_links:
        return False
    anchors = urlsplit(sighting.url).fragment, urlsplit(item.url).fragment
    if all(anchors) and anchors[0] != anchors[1] and "=" not in anchors[0]:
        return True
    entry = sighting.entry
    new_guid = entry.guid and item.guid and entry.guid != item.guid
    same_date = entry.published and entry.published == item.published
    return bool(new_guid) and not same_date and SequenceMatcher(None, entry.title, item.title).ratio() < LIKE_TITLES
