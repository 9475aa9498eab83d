"""The report's findings in plain words, for the page and the command alike."""

from collections.abc import Sequence
from typing import Any

from pipeline.analysis.report import FEWEST_A_CLASS, KINDS, ModelReport
from pipeline.formats import plural
from pipeline.summaries import FEWEST_TO_KEEP

FIELD_NAMES = {
    "title": "Headline",
    "lead": "Opening words",
    "body": "Rest of the text",
    "meaning": "Meaning",
    "source": "Source",
    "mention": "Passing mention",
    "keyword": "Keywords",
    "topic": "Topics",
    "interests": "Your interests",
    "bias": "Base rate",
}
INDIVIDUALS = {"winners": "Last winners", "population": "Last generation"}
METHODS = {"lead": "Lead", "first_sentence": "First sentence", "evolved": "Evolved"}
NAMED = 8
FEW_RELEVANT = 20


def quality(model: dict[str, Any]) -> str:
    overall = model["overall"]
    if overall["average_precision"] is None:
        return "It takes votes both for and against to tell how good the model is."
    found = f"finds {overall['recall']:.0%} of the relevant stories"
    right = f", and {overall['precision']:.0%} of those it flags are relevant" if overall["precision"] else ""
    rough = " With so few relevant votes, these figures are rough." if overall["relevant"] < FEW_RELEVANT else ""
    return f"Tested on votes that it had not seen, the model {found}{right}.{rough}"


def findings(report: ModelReport) -> list[str]:
    """What adds nothing: a sentence for each kind."""
    if not report.can_check:
        return [f"It is too early to say: that takes {FEWEST_A_CLASS} votes for stories and as many against."]
    return [_finding(kind, report.idle[kind]) for kind in KINDS]


def _finding(kind: str, idle: dict[str, str]) -> str:
    if not idle:
        return f"No {kind} has proved useless."
    one, names = len(idle) == 1, _listed(labels(kind, idle), "or" if kind == "source" else "and")
    if kind == "source":
        subject = f"Knowing that a story is from {names} adds nothing."
        return f"{subject} Pruning drops only that hint: the stories are still collected and ranked."
    subject = f"One {kind} adds" if one else f"{len(idle):,} {kind}s add"
    why = f"{'It says' if one else 'They say'} much the same of the stories that you want and of the others."
    return f"{subject} nothing: {names}. {why}"


def labels(kind: str, named: dict[str, str]) -> list[str]:
    return [FIELD_NAMES[name] if kind == "field" else label for name, label in named.items()]


def _listed(names: Sequence[str], conjunction: str) -> str:
    shown = [f"“{name}”" for name in names[:NAMED]] + [f"{len(names) - NAMED:,} more"] * (len(names) > NAMED)
    return f" {conjunction} ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def pruned(report: ModelReport) -> str | None:
    counts = [plural(len(named), kind) for kind, named in report.pruned.items() if named]
    return f"Left out of every training: {', '.join(counts)}." if counts else None


def verdict(result: dict[str, Any]) -> str:
    """Of a pruning's check."""
    figures = f"ranking quality went from {result['before']:.1%} to {result['after']:.1%} in a second run"
    if result["kept"]:
        return f"The last pruning was kept: {figures}."
    return f"The last pruning was not kept: {figures}, so nothing was changed."


def settled(found: dict[str, Any]) -> str:
    """Of the analysis of the last winners and the last generation."""
    winners, last = (sum(each["settled"] for each in found[name]["by_field"].values()) for name in INDIVIDUALS)
    total = sum(each["weights"] for each in found["winners"]["by_field"].values())
    return (
        f"The winners of the last {found['winners']['individuals']} generations agree on {winners:,} of the {total:,} "
        f"weights, and the {found['population']['individuals']} members of the last generation on {last:,}."
    )


def extracts(trial: dict[str, Any]) -> str:
    """What a language's digest shows."""
    return METHODS[trial["kept"]] + " (too few articles to tell)" * (trial["unseen"] < FEWEST_TO_KEEP)
