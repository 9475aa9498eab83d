"""For lists that never say what is new: remembers which links have been seen."""

import hashlib
from datetime import UTC, datetime

from scrapers.messages import Entry
from scrapers.visit import Visit

BASELINE_KEPT = 50
MOST_NEW = 500
LONG_AGO = datetime.min.replace(tzinfo=UTC)


def unseen(visit: Visit, entries: list[Entry]) -> list[Entry]:
    """On the first visit, all is baseline, and only its newest few are worth storing."""
    first = "seen" not in visit.memory
    seen = set(visit.memory.get("seen", "").split())
    marked = {hashlib.blake2b(str(entry.url).encode(), digest_size=6).hexdigest(): entry for entry in entries}
    visit.memory["seen"] = " ".join(seen | marked.keys())
    fresh = [entry for mark, entry in marked.items() if mark not in seen]
    fresh.sort(key=lambda entry: entry.published or LONG_AGO, reverse=True)
    for entry in fresh:
        entry.baseline |= first
    news = [entry for entry in fresh if not entry.baseline]
    if len(news) > MOST_NEW:
        visit.note(f"{len(news):,} links appeared at once, as when a site is rebuilt; the newest {MOST_NEW} were taken")
    return news[:MOST_NEW] + [entry for entry in fresh if entry.baseline][:BASELINE_KEPT]
