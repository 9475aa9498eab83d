"""How the sources are doing."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from pipeline import clock
from pipeline.collect.roster import all_sources
from pipeline.collect.turns import own_state
from pipeline.home import Home
from pipeline.store import sources as stored
from scrapers.messages import Company

HISTORY = timedelta(days=120)
BUSY_DAYS = 5  # with new items, before a source has a rhythm
SHORTEST_SILENCE = timedelta(days=5)  # longer than a holiday weekend
USUAL_GAPS = 4


@dataclass(frozen=True)
class SourceState:
    name: str
    type: str
    state: str  # new, ok, failing or blocked
    error: str | None = None
    last_success: datetime | None = None
    silent: bool = False  # it answers, but has brought nothing for much longer than is usual for it
    last_new_item: datetime | None = None


def source_states(home: Home) -> list[SourceState]:
    with home.db.read() as connection:
        states = stored.states(connection)
        activity = {row.source: row for row in stored.activity(connection, clock.now() - HISTORY)}
    found = []
    for source in all_sources(home.settings):
        if state := own_state(source, states):
            past = activity.get(source.name)
            facts = state.state, state.error, state.last_success, _is_silent(state, past), past.last if past else None
            found.append(SourceState(source.name, source.type, *facts))
        else:
            found.append(SourceState(source.name, source.type, "new"))
    return found


def _is_silent(state: Any, past: Any) -> bool:
    if state.state != "ok" or not past or past.days < BUSY_DAYS:
        return False
    usual_gap = (past.last - past.first) / (past.days - 1)
    return state.last_success - past.last > max(SHORTEST_SILENCE, usual_gap * USUAL_GAPS)


def uncovered_competitors(home: Home) -> list[str]:
    """Those that no working source could bring news of."""
    broken = {state.name for state in source_states(home) if state.state in ("failing", "blocked")}
    working = [source for source in all_sources(home.settings) if source.name not in broken]
    return [
        company.name
        for company in (Company(one.name, tuple(one.aliases)) for one in home.settings.competitors)
        if not any(source.searches(company, language) for source in working for language in home.settings.languages)
    ]
