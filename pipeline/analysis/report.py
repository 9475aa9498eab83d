"""Gathers the report on the model in use. Its analysis is made once for each version, and kept."""

from dataclasses import dataclass
from typing import Any

from pipeline.home import Home
from pipeline.rank.versions import current_model, list_models, model_status
from pipeline.store import models, state
from pipeline.summaries import summary_trials

ANALYSIS, PRUNING = "model analysis", "last pruning"
KINDS = ("keyword", "field", "source")
SHOWN, MOST_SHOWN = 25, 2000  # keywords
FEWEST_A_CLASS = 10  # labels; with fewer, a second run could not tell whether pruning does harm


@dataclass
class ModelReport:
    note: str
    model: dict[str, Any] | None  # as `list_models` gives it
    history: list[dict[str, Any]]  # the versions that labels could judge, oldest first
    analysis: dict[str, Any] | None
    idle: dict[str, dict[str, str]]  # by kind: the names that add nothing and are not yet pruned, with their labels
    pruned: dict[str, dict[str, str]]
    last_pruning: dict[str, Any] | None
    summaries: dict[str, dict[str, Any]]

    @property
    def can_check(self) -> bool:
        overall = self.model["overall"] if self.model else {"labels": 0, "relevant": 0}
        return min(overall["relevant"], overall["labels"] - overall["relevant"]) >= FEWEST_A_CLASS


def model_report(home: Home, keywords: int = SHOWN) -> ModelReport:
    versions = list_models(home)
    model = next((each for each in versions if each["state"] in ("in use", "pinned")), None)
    found = analysis_in_use(home, keywords)
    with home.db.read() as connection:
        names, last = state.get(connection, models.PRUNED) or [], state.get(connection, PRUNING)
    pruned: dict[str, dict[str, str]] = {kind: {} for kind in KINDS}
    for full_name in names:
        kind, name = full_name.split(":", 1)
        pruned[kind][name] = last["labels"].get(full_name, name) if last else name
    history = [
        {name: each[name] for name in ("version", "created", "state")} | each["overall"]
        for each in reversed(versions)
        if each["overall"]["average_precision"] is not None
    ]
    report = ModelReport(model_status(home).note, model, history, found, {}, pruned, last, summary_trials(home))
    for kind in KINDS:
        idle = found["idle"][kind] if found and report.can_check else {}
        report.idle[kind] = {name: label for name, label in idle.items() if name not in pruned[kind]}
    return report


def analysis_in_use(home: Home, keywords: int = SHOWN) -> dict[str, Any] | None:
    """The nightly run asks too, so that the page need not wait for it."""
    with home.db.read() as connection:
        if not (row := current_model(home, connection)) or not row.trained:
            return None
        stored = state.get(connection, ANALYSIS)
        if stored and stored["version"] == row.version and keywords == SHOWN:
            return stored["analysis"]
        from pipeline.analysis.weights import analyse
        from pipeline.rank.stored import model_in_use

        model = model_in_use(home, connection)
    found = analyse(home, model, keywords) if model else None
    if keywords == SHOWN:
        with home.db.write() as connection:
            state.put(connection, ANALYSIS, {"version": row.version, "analysis": found})
    return found
