"""The stages of the daily job."""

from typing import Annotated

import typer

from vedette.cli.common import PARTLY_FAILED, Json, conclude, open_home, print_json, tell

app = typer.Typer()


@app.command()
def run(context: typer.Context, as_json: Json = False) -> None:
    """Collect, prepare, score and send the digest."""
    from pipeline.daily import daily_job

    runs = []
    for finished in daily_job(open_home(context)):
        tell(finished)
        runs.append(finished)
    if as_json:
        print_json({finished.stage: dict(finished.counts) for finished in runs})
    if any(finished.problems for finished in runs):
        raise typer.Exit(PARTLY_FAILED)


@app.command()
def collect(
    context: typer.Context,
    source: Annotated[list[str] | None, typer.Option(help="Only this source. May be repeated.")] = None,
    as_json: Json = False,
) -> None:
    """Fetch what is new, with the articles' full text."""
    from pipeline.collect import collect

    conclude(collect(open_home(context), source), as_json)


@app.command()
def prepare(context: typer.Context, as_json: Json = False) -> None:
    """Find the language, words, meaning, competitors and story of new items."""
    from pipeline.prepare import prepare

    conclude(prepare(open_home(context)), as_json)


@app.command()
def train(context: typer.Context, as_json: Json = False) -> None:
    """Evolve a model from the labels."""
    from pipeline.rank.train import train

    conclude(train(open_home(context)), as_json)


@app.command()
def score(context: typer.Context, as_json: Json = False) -> None:
    """Score items with the current model."""
    from pipeline.rank.score import score

    conclude(score(open_home(context)), as_json)
