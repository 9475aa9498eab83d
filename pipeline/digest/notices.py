"""What a digest says about its sources, and the news that it may be missing."""

from collections.abc import Sequence
from datetime import timedelta

from pipeline import clock
from pipeline.collect.health import source_states, uncovered_competitors
from pipeline.collect.roster import all_sources
from pipeline.extracts import shorten
from pipeline.home import Home

CAUSES_SHOWN = 5
NAMES_SHOWN = 50
LONG_UNREAD = timedelta(days=2)


class Coverage:
    def __init__(self, home: Home) -> None:
        self.states = source_states(home)
        self.uncovered = uncovered_competitors(home)
        self.sources = {source.name: source for source in all_sources(home.settings)}

    def notices(self, competitors: Sequence[str]) -> list[str]:
        """For a reader who follows these competitors, or all if none is named."""
        states = [
            state for state in self.states if not competitors or any(map(self.sources[state.name].covers, competitors))
        ]
        failed = [state for state in states if state.state in ("failing", "blocked")]
        notices = []
        if uncovered := [name for name in self.uncovered if not competitors or name in competitors]:
            notices.append(f"No working source for {_listed(uncovered)}.")
        for state in failed[:CAUSES_SHOWN]:
            notices.append(f"Source {state.name} is {state.state}: {shorten(state.error or '', 160).rstrip('.')}.")
        if others := [state.name for state in failed[CAUSES_SHOWN:]]:
            notices.append(f"Also failing or blocked: {_listed(others)}.")
        if silent := [state.name for state in states if state.silent]:
            notices.append(f"Usually busy, but silent of late: {_listed(silent)}.")
        # Or a schedule that has stopped collecting would look like one quiet day after another.
        lately = clock.now() - LONG_UNREAD
        if unread := [s.name for s in states if s.state == "ok" and s.last_success and s.last_success < lately]:
            notices.append(f"Not collected for over {LONG_UNREAD.days} days: {_listed(unread)}.")
        return notices


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - NAMES_SHOWN} more" if len(names) > NAMES_SHOWN else ""
    return ", ".join(shorten(name, 60) for name in names[:NAMES_SHOWN]) + more
