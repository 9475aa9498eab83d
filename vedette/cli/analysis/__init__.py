"""The model's report, pruning, and the training of summaries."""

from dataclasses import asdict
from enum import StrEnum
from typing import Annotated, Any

import typer

from vedette.cli.common import Json, log, open_home, print_json, tell

app = typer.Typer()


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
    from pipeline.analysis.report import SHOWN, model_report
    from vedette.cli.analysis.printing import print_report

    home = open_home(context)
    found = model_report(home, keywords or SHOWN)
    if as_json:
        print_json(asdict(found))
    else:
        print_report(home, found)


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
    from vedette.cli.analysis.printing import print_summaries

    home = open_home(context)
    train_summaries(home)
    (print_json if as_json else print_summaries)(summary_trials(home))
