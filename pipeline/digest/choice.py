"""Which candidates get which places."""

import math
import random
from collections import Counter
from collections.abc import Iterable
from datetime import datetime

from pipeline.digest.candidates import Candidate
from pipeline.settings.delivery import Digest

FAIR_SHARE = 1 / 3  # of a section, for one competitor or outlet, while others wait
UNTRAINED_SHARE = 1 / 2  # with no threshold, the places that a share frees can go to anything
MOST_CHANGES = 10


def choose(
    candidates: Iterable[Candidate],
    settings: Digest,
    *,
    trained: bool,
    seed: str,
    first_run: datetime | None = None,
) -> dict[str, list[Candidate]]:
    """The sections. `first_run` is when a file that is being written again was first written."""
    waiting = sorted(candidates, key=lambda candidate: (-candidate.score, -candidate.development, candidate.item_id))
    sections: dict[str, list[Candidate]] = {}

    def place(section: str, chosen: list[Candidate]) -> None:
        taken = {candidate.item_id for candidate in chosen}
        waiting[:] = [candidate for candidate in waiting if candidate.item_id not in taken]
        if chosen:
            sections[section] = chosen

    def news() -> list[Candidate]:
        return [candidate for candidate in waiting if candidate.kind != "change" and not candidate.catch_up]

    place("jobs", [candidate for candidate in waiting if candidate.kind == "job"])
    place("changes", spread([candidate for candidate in waiting if candidate.kind == "change"], MOST_CHANGES))
    top = [candidate for candidate in news() if candidate.predicted or not trained]
    place("top", spread(top, settings.length, FAIR_SHARE if trained else UNTRAINED_SHARE))
    place("catch_up", spread([candidate for candidate in waiting if candidate.catch_up], settings.length))
    if first_run:
        place(
            "later", spread([candidate for candidate in waiting if candidate.first_seen > first_run], settings.length)
        )
    if trained:
        place("near_misses", spread([candidate for candidate in news() if candidate.new], settings.near_misses))
    lower = [candidate for candidate in news() if candidate.new and not (trained and candidate.predicted)]
    place("random", random.Random(seed).sample(lower, min(settings.random_places, len(lower))))
    return sections


def spread(ranked: list[Candidate], length: int, share: float = FAIR_SHARE) -> list[Candidate]:
    """The best, in order. A competitor or outlet gets more than its share only of places that nobody else wants."""
    chosen: set[int] = set()
    competitors: Counter[str] = Counter()
    outlets: Counter[str] = Counter()
    fair = math.ceil(length * share)
    # A lone feed or a lone competitor always exceeds its share, and must not lift the limit on the other.
    competitor_share = max(fair, math.ceil(length / max(1, len({candidate.competitor for candidate in ranked}))))
    outlet_share = max(fair, math.ceil(length / max(1, len({candidate.outlet for candidate in ranked}))))
    for extra in range(length):
        for position, candidate in enumerate(ranked):
            if len(chosen) == length:
                break
            if (
                position not in chosen
                and competitors[candidate.competitor] < competitor_share + extra
                and outlets[candidate.outlet] < outlet_share + extra
            ):
                chosen.add(position)
                competitors[candidate.competitor] += 1
                outlets[candidate.outlet] += 1
    return [ranked[position] for position in sorted(chosen)]
