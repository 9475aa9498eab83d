"""The model's report, for a terminal."""

from typing import Any

from pipeline.analysis import wording
from pipeline.analysis.report import ModelReport
from pipeline.formats import percent
from pipeline.home import Home
from pipeline.languages import language_name
from vedette.cli.common import print_table, printable

SHADES = "·░▒▓█"
ROWS = 8  # of a long series


def print_report(home: Home, found: ModelReport) -> None:
    print(found.note)
    if found.model and found.analysis:
        print(wording.quality(found.model), end="\n\n")
        _print_quality(home, found.history, found.model, found.analysis["curve"])
        _print_independence(found.analysis)
        _print_evolution(found.model, found.analysis["settled"])
        _print_findings(found)
    else:
        print("The report needs a model that has learned from votes both for and against.\n")
    print_summaries(found.summaries)


def _some(rows: list[Any]) -> list[Any]:
    """Evenly spaced, with the first and the last."""
    return [rows[n] for n in sorted({round(step * (len(rows) - 1) / (ROWS - 1)) for step in range(ROWS)})]


def _print_quality(home: Home, history: list[dict], model: dict[str, Any], curve: list[list[float]]) -> None:
    def cells(figures: dict[str, Any]) -> list[Any]:
        shares = (percent(figures[name], 1) for name in ("average_precision", "recall", "precision"))
        return [figures["labels"], figures["relevant"], *shares]

    headers = ["Votes", "For", "Ranking quality", "Found (recall)", "Right (precision)"]
    rows = [[m["version"], m["created"].astimezone(home.settings.timezone).date(), *cells(m)] for m in _some(history)]
    print_table(["Model", "Trained", *headers], rows, "Quality over time")
    rows = [[language_name(code) or "Unknown", *cells(figures)] for code, figures in model["by_language"].items()]
    print_table(["Language", *headers], rows, "Quality by language")
    points: list[tuple[Any, ...]] = [(*point, "") for point in _some(curve)]
    points.append((model["threshold"], model["overall"]["recall"], model["overall"]["precision"], "← the threshold"))
    points.sort(key=lambda point: -point[0])
    rows = [
        [f"{score:.3f}", percent(recall, 1), percent(precision, 1), mark] for score, recall, precision, mark in points
    ]
    print_table(["From a score of", *headers[-2:], ""], rows, "Precision and recall")


def _print_independence(analysis: dict[str, Any]) -> None:
    for kind, features in analysis["independence"].items():
        step = max((each["best_fitness"] for each in features), default=0) / (len(SHADES) - 1) or 1
        rows = [
            [
                wording.FIELD_NAMES[each["name"]] if kind == "field" else each["label"],
                percent(each["best_fitness"], 1),
                "".join(SHADES[round(max(value, 0) / step)] for value in each["fitness"]),
                *(f"{each[name]:.2f}" for name in ("impact", "deviation")),
                each["stories"],
            ]
            for each in features
        ]
        if rows:
            headers = [kind.title(), "Best fitness", "against ← 0 → for", "Entropy impact", "Deviation", "Stories"]
            print_table(headers, rows, f"Each {kind} varied alone ({len(rows):,} of {analysis['counts'][kind]:,})")


def _print_evolution(model: dict[str, Any], settled: dict[str, Any]) -> None:
    course = list(enumerate(zip(model["best_by_generation"], model["mean_by_generation"], strict=True)))
    rows = [[number, f"{best:.4f}", f"{mean:.4f}"] for number, (best, mean) in _some(course)]
    print_table(["Generation", "Best fitness", "Mean fitness"], rows, "Fitness by generation")
    if settled:
        print(wording.settled(settled), end="\n\n")
    for name, found in settled.items():
        rows = [
            [
                wording.FIELD_NAMES.get(field, field),
                f"{total['settled']:,} of {total['weights']:,}",
                *(f"{total[name]:.3f}" for name in ("impact", "total_impact", "deviation")),
            ]
            for field, total in found["by_field"].items()
        ]
        print_table(["Field", "Settled", "Mean impact", "Total impact", "Deviation"], rows, wording.INDIVIDUALS[name])
        for title, side in (("Settled", "firmest"), ("Arbitrary", "loosest")):
            print(printable(f"  {title} keywords: {', '.join(gene['label'] for gene in found[side]) or 'none'}"))
        print()


def _print_findings(found: ModelReport) -> None:
    lines = [*wording.findings(found), wording.pruned(found)]
    lines += [wording.verdict(found.last_pruning)] if found.last_pruning else []
    lines += ["`vedette model prune` checks these in a second run, and leaves them out."] * any(found.idle.values())
    print("What adds nothing", *(printable(f"  {line}") for line in lines if line), "", sep="\n")


def print_summaries(trials: dict[str, dict[str, Any]]) -> None:
    if not trials:
        print("Extracts are the lead sentences, until a nightly run finds enough articles to try summaries on.")
        return
    rows = [
        [language_name(code), t["unseen"], *(percent(t[method], 1) for method in wording.METHODS), wording.extracts(t)]
        for code, t in trials.items()
    ]
    headers = ["Language", "Unseen articles", *wording.METHODS.values(), "Shown"]
    print_table(headers, rows, "Summaries: agreement with the headline (ROUGE F1)")
