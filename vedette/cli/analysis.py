"""The model's report, pruning, and the training of summaries."""

from dataclasses import asdict
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from vedette.cli.common import Json, log, open_home, print_json, print_table, printable, tell

if TYPE_CHECKING:
    from pipeline.analysis.report import ModelReport
    from pipeline.home import Home

app = typer.Typer()

SHADES = "·░▒▓█"
ROWS = 8  # of a long series


class Kind(StrEnum):
    KEYWORDS = "keywords"
    FIELDS = "fields"
    SOURCES = "sources"


@app.command()
def report(
    context: typer.Context,
    keywords: Annotated[int | None, typer.Option(min=1, help="How many of the best keywords to show.")] = None,
    as_json: Json = False,
) -> None:
    """How good the model is, how it learned, and what adds nothing."""
    from pipeline.analysis import wording
    from pipeline.analysis.report import SHOWN, model_report

    home = open_home(context)
    found = model_report(home, keywords or SHOWN)
    if as_json:
        print_json(asdict(found))
        return
    print(found.note)
    if found.model and found.analysis:
        print(wording.quality(found.model), end="\n\n")
        _print_quality(home, found.history, found.model, found.analysis["curve"])
        _print_independence(found.analysis)
        _print_evolution(found.model, found.analysis["settled"])
        _print_findings(found)
    else:
        print("The report needs a model that has learned from votes both for and against.\n")
    _print_summaries(found.summaries)


@app.command()
def prune(
    context: typer.Context,
    only: Annotated[list[Kind] | None, typer.Option(help="Prune this kind alone. May be repeated.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Bring back all that was ever pruned.")] = False,
    as_json: Json = False,
) -> None:
    """Leave out what adds nothing, if a second run ranks no worse without it."""
    from pipeline.analysis import pruning, wording
    from pipeline.analysis.report import model_report
    from pipeline.rank.score import score

    home = open_home(context)
    if undo:
        result: dict[str, Any] = {"restored": pruning.restore(home)}
        log.info("Brought back: %s.", result["restored"] or "nothing, since nothing was pruned")
    else:
        result = pruning.prune(home, [kind.removesuffix("s") for kind in only or Kind])
        log.info("%s %s", wording.verdict(result), wording.pruned(model_report(home)) or "")
    tell(score(home))
    if as_json:
        print_json(result)


@app.command()
def summaries(context: typer.Context, as_json: Json = False) -> None:
    """Train the summaries now, as the nightly run does, and compare them with the lead sentences."""
    from pipeline.summaries import summary_trials, train_summaries

    home = open_home(context)
    train_summaries(home)
    (print_json if as_json else _print_summaries)(summary_trials(home))


def _share(value: float | None) -> str:
    return "-" if value is None else f"{value:.1%}"


def _some(rows: list[Any]) -> list[Any]:
    """Evenly spaced, with the first and the last."""
    return [rows[n] for n in sorted({round(step * (len(rows) - 1) / (ROWS - 1)) for step in range(ROWS)})]


def _print_quality(home: "Home", history: list[dict], model: dict[str, Any], curve: list[list[float]]) -> None:
    def cells(figures: dict[str, Any]) -> list[Any]:
        shares = (_share(figures[name]) for name in ("average_precision", "recall", "precision"))
        return [figures["labels"], figures["relevant"], *shares]

    headers = ["Votes", "For", "Ranking quality", "Found (recall)", "Right (precision)"]
    rows = [[m["version"], m["created"].astimezone(home.settings.timezone).date(), *cells(m)] for m in _some(history)]
    print_table(["Model", "Trained", *headers], rows, "Quality over time")
    rows = [[code or "unknown", *cells(figures)] for code, figures in model["by_language"].items()]
    print_table(["Language", *headers], rows, "Quality by language")
    points: list[tuple[Any, ...]] = [(*point, "") for point in _some(curve)]
    points.append((model["threshold"], model["overall"]["recall"], model["overall"]["precision"], "← the threshold"))
    points.sort(key=lambda point: -point[0])
    rows = [[f"{score:.3f}", _share(recall), _share(precision), mark] for score, recall, precision, mark in points]
    print_table(["From a score of", *headers[-2:], ""], rows, "Precision and recall")


def _print_independence(analysis: dict[str, Any]) -> None:
    from pipeline.analysis.wording import FIELD_NAMES

    for kind, features in analysis["independence"].items():
        step = max((each["best_fitness"] for each in features), default=0) / (len(SHADES) - 1) or 1
        rows = [
            [
                FIELD_NAMES[each["name"]] if kind == "field" else each["label"],
                _share(each["best_fitness"]),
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
    from pipeline.analysis import wording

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


def _print_findings(found: "ModelReport") -> None:
    from pipeline.analysis import wording

    lines = [*wording.findings(found), wording.pruned(found)]
    lines += [wording.verdict(found.last_pruning)] if found.last_pruning else []
    lines += ["`vedette model prune` checks these in a second run, and leaves them out."] * any(found.idle.values())
    print("What adds nothing", *(printable(f"  {line}") for line in lines if line), "", sep="\n")


def _print_summaries(trials: dict[str, dict[str, Any]]) -> None:
    from pipeline.analysis.wording import METHODS, extracts

    if not trials:
        print("Extracts are the lead sentences, until a nightly run finds enough articles to try summaries on.")
        return
    rows = [[code, t["unseen"], *(_share(t[method]) for method in METHODS), extracts(t)] for code, t in trials.items()]
    headers = ["Language", "Unseen articles", *METHODS.values(), "Shown"]
    print_table(headers, rows, "Summaries: agreement with the headline (ROUGE F1)")
