"""Likely leads, from the ranking's classifier trained on the lead marks. They are kept until something changes."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import Connection

from pipeline import clock
from pipeline.home import Home
from pipeline.leads.marks import DISMISSED
from pipeline.store import marks, reports, scores, state
from pipeline.store.database import batches

STATE = "lead suggestions"
RECENT = timedelta(days=90)
MOST_READ = 15_000  # the newest stories; the earlier suggestions are judged again with them
KEPT = 200


@dataclass(frozen=True)
class Suggestions:
    chances: dict[int, float]  # by development, the likeliest first
    outdated: bool
    marks: int


def stored_suggestions(home: Home, limit: int) -> Suggestions:
    """Quick, and without the stories that have been marked since."""
    with home.db.read() as connection:
        marked, stored = marks.by_development(connection, marks.leads), state.get(connection, STATE) or {}
        ranked = dict(stored.get("chances", []))
        stories = scores.stories_of(connection, list(ranked))
        outdated = stored.get("basis") != _basis(home, connection, list(marked.values()))
    chances: dict[int, float] = {}
    for item_id, chance in ranked.items():
        if item_id in stories and stories[item_id][1] not in marked:
            chances.setdefault(stories[item_id][1], chance)
    return Suggestions(dict(list(chances.items())[:limit]), outdated, len(marked))


def suggestions(home: Home, limit: int) -> Suggestions:
    """Trains first, if there are new marks or new stories."""
    with home.db.lock(STATE):
        if stored_suggestions(home, 0).outdated:
            _refresh(home)
    return stored_suggestions(home, limit)


def refresh_suggestions(home: Home) -> None:
    """For the nightly run. A team that marks no leads is spared the work."""
    if stored_suggestions(home, 0).marks:
        suggestions(home, 0)


def _basis(home: Home, connection: Connection, marked: Sequence[Any]) -> str:
    verdicts = sorted((row.item_id, row.status == DISMISSED) for row in marked)
    newest = reports.newest_stories(connection, clock.now() - RECENT, 1), scores.newest_ids(connection, 1)
    facts = verdicts, newest, home.settings.leads, home.settings.model, home.settings.competitors
    return hashlib.blake2b(repr(facts).encode(), digest_size=8).hexdigest()


def _refresh(home: Home) -> None:
    with home.db.read() as connection:
        marked, since = marks.by_development(connection, marks.leads), clock.now() - RECENT
        basis = _basis(home, connection, list(marked.values()))
        earlier = dict((state.get(connection, STATE) or {}).get("chances", []))
        recent = {*reports.newest_stories(connection, since, MOST_READ)}
        recent.update(reports.broke_between(connection, earlier, since, clock.now() + RECENT))
    candidates = sorted(recent - marked.keys())
    chances = _chances(home, list(marked.values()), candidates) if candidates else {}
    best = sorted(chances.items(), key=lambda pair: (-pair[1], -pair[0]))[:KEPT]
    with home.db.write() as connection:
        state.put(connection, STATE, {"basis": basis, "chances": best})


def _chances(home: Home, marked: Sequence[Any], candidates: Sequence[int]) -> dict[int, float]:
    from pipeline.rank.inputs import Judgement, load_items
    from pipeline.rank.training import fit_judgements
    from pipeline.rank.versions import encoder_in_use

    # All of one age: what makes a lead does not go out of date as a reader's interest does.
    now = clock.now()
    judged = [Judgement(row.item_id, row.status != DISMISSED, now) for row in marked]
    ranker = fit_judgements(home, judged, home.settings.leads.interests).ranker
    chances: dict[int, float] = {}
    for batch in batches(candidates, 5000):
        with home.db.read() as connection:
            items = load_items(connection, batch, bool(encoder_in_use(home)))
        chances.update(zip(items.ids, ranker.probabilities(items.documents).tolist(), strict=True))
    return chances
