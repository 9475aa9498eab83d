"""A digest that went out, for the page that its links open."""

from dataclasses import dataclass
from datetime import date

from pipeline.home import Home
from pipeline.store import deliveries

# In the order in which they are shown.
HEADINGS = {
    "top": "Top stories",
    "later": "New since today’s first run",
    "changes": "Changes on their pages",
    "catch_up": "Catching up",
    "near_misses": "Near misses",
    "random": "Picked at random",
    "jobs": "Hiring",
    "earlier": "Earlier in these stories",
}


@dataclass(frozen=True)
class SentDigest:
    recipient: str
    day: date
    sections: dict[str, list[int]]  # developments, by the keys of HEADINGS

    @property
    def developments(self) -> list[int]:
        return [development for section in self.sections.values() for development in section]


def sent_digest(home: Home, delivery_id: int) -> SentDigest | None:
    with home.db.read() as connection:
        if not (delivery := deliveries.by_id(connection, delivery_id)):
            return None
        places = deliveries.places(connection, delivery_id)
    sections: dict[str, list[int]] = {}
    for development, place in {place.development: place for place in places}.items():
        sections.setdefault(place.section, []).append(development)
    return SentDigest(delivery.recipient, delivery.day, {name: sections[name] for name in HEADINGS if name in sections})
