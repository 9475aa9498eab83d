"""A source from one run to the next: whether it is due, what it starts from, and what is kept of its turn."""

from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection

from pipeline.links import text_hash
from pipeline.store import sources as stored
from scrapers.messages import SourceOrder, SourceResult
from scrapers.source import Source

FREE_FAILURES = 2
FIRST_REST = timedelta(minutes=15)
LONGEST_REST = timedelta(hours=20)  # so that a daily run always tries


def _settings_hash(source: Source) -> int:
    return text_hash(source.model_dump_json())


def _target_hash(source: Source) -> int:
    return text_hash(repr([source.type, *(getattr(source, key) for key in source.target)]))


def own_state(source: Source, states: dict[str, Any]) -> Any:
    """None for a source that is new, or that now reads something else under its old name."""
    state = states.get(source.name)
    return state if state and state.target_hash in (None, _target_hash(source)) else None


def rests_until(source: Source, state: Any, named: bool) -> datetime | None:
    """Naming or editing a source ends our own back-off, but not a pause that its server asked for."""
    if not state or state.paused_until:
        return state and state.paused_until
    if named or state.failures <= FREE_FAILURES or state.settings_hash != _settings_hash(source):
        return None
    return state.last_tried + min(FIRST_REST * 2 ** min(state.failures - FREE_FAILURES - 1, 10), LONGEST_REST)


def order_for(connection: Connection, source: Source, state: Any) -> SourceOrder:
    if not state:
        return SourceOrder(source)
    kept = stored.remembered(connection, source.name)
    unedited = state.settings_hash == _settings_hash(source)  # after an edit, an unchanged page is read again
    return SourceOrder(source, kept.memory, kept.validators if unedited else {}, state.last_success)


def record(connection: Connection, source: Source, state: Any, result: SourceResult, new: int, now: datetime) -> None:
    ok = result.state == "ok"
    pause = min(timedelta(seconds=min(result.wait_seconds, 1e6)), LONGEST_REST)
    row = {
        "name": source.name,
        "state": result.state,
        "error": result.error,
        "last_tried": now,
        "last_success": now if ok else state and state.last_success,
        "memory": result.memory,
        "validators": result.validators,
        "failures": 0 if ok or result.refused else 1 + (state.failures if state else 0),
        "paused_until": now + pause if pause else None,
        "settings_hash": _settings_hash(source),
        "target_hash": _target_hash(source),
    }
    stored.record_attempt(connection, row, new)
