"""The model's versions, and how well it learns."""

from typing import Annotated, Any

import typer

from pipeline.errors import UsageError
from vedette.cli import analysis
from vedette.cli.common import Json, log, open_home, print_json, print_table, tell

app = typer.Typer()
model_app = typer.Typer(no_args_is_help=True, help="List and pin the model's versions, read its report, and prune it.")
model_app.add_typer(analysis.app)
app.add_typer(model_app, name="model")

Version = Annotated[int | None, typer.Argument(help="Default: the one in use.")]
MEASURES = ("precision", "recall", "f1", "average_precision", "precision_at_length")


def headers(length: int) -> list[str]:
    return ["Precision", "Recall", "F1", "Avg. precision", f"In top {length}"]


def cells(figures: dict[str, Any]) -> list[str]:
    return ["-" if figures[name] is None else f"{figures[name]:.2f}" for name in MEASURES]


@model_app.command("list")
def list_versions(context: typer.Context, as_json: Json = False) -> None:
    """Every version, newest first, with its figures on labels that were left out."""
    from pipeline.rank.versions import list_models

    home = open_home(context)
    models = list_models(home)
    if as_json:
        print_json(models)
    elif not models:
        print("There is no model yet. Run `vedette train`.")
    else:
        rows = [
            [
                m["version"],
                m["created"].astimezone(home.settings.timezone).date(),
                m["state"],
                m["labels"],
                *cells(m["overall"]),
            ]
            for m in models
        ]
        print_table(["Version", "Trained", "State", "Labels", *headers(models[0]["length"])], rows)


@model_app.command()
def show(context: typer.Context, version: Version = None, as_json: Json = False) -> None:
    """One version's figures, overall and by language."""
    from pipeline.rank.versions import describe_model

    home = open_home(context)
    model = describe_model(home, version)
    if as_json:
        print_json(model)
        return
    created = model["created"].astimezone(home.settings.timezone)
    print(f"Model {model['version']} ({model['state']}), {model['recipe']} recipe, trained {created:%Y-%m-%d %H:%M}")
    print(f"Stories are flagged from a score of {model['threshold']:.2f}.")
    if not model["trained"]:
        print("It ranks by the interests alone.")
    if model["half_life_days"]:
        print(f"A label counts half after {model['half_life_days']:.0f} days.")
    if rival := model.get("comparison"):
        print(
            f"Average precision on the {rival['labels']} newest labels: {rival['this']:.2f}, "
            f"against {rival['that']:.2f} for model {rival['with']}."
        )
    if model["labels"]:
        groups = {"all": model["overall"], **model["by_language"]}
        rows = [[name or "unknown", each["labels"], each["relevant"], *cells(each)] for name, each in groups.items()]
        print_table(["Language", "Labels", "Relevant", *headers(model["length"])], rows)


@model_app.command()
def use(
    context: typer.Context, version: Annotated[str, typer.Argument(help="A version to pin, or `latest` to release it.")]
) -> None:
    """Pin a version, whatever is trained later, and score with it."""
    from pipeline.rank.score import score
    from pipeline.rank.versions import model_status, pin_model

    if version != "latest" and not (version.isdecimal() and len(version) < 10):
        raise UsageError(f"Give a version from `vedette model list`, or `latest`, not {version!r}.")
    home = open_home(context)
    pin_model(home, None if version == "latest" else int(version))
    tell(score(home))
    log.info("%s", model_status(home).note)


@app.command()
def evaluate(context: typer.Context, as_json: Json = False) -> None:
    """Show how the ranking improves with the number of your labels."""
    from pipeline.rank.evaluate import learning_curve

    home = open_home(context)
    curve = learning_curve(home)
    if as_json:
        print_json(curve)
    else:
        title = f"Judged on {curve[0]['labels']:,} labels left out, of which {curve[0]['relevant']:,} are relevant"
        rows = [
            [point["learned_from"], *cells(point), "█" * round(20 * (point["average_precision"] or 0))]
            for point in curve
        ]
        print_table(["Labels", *headers(home.settings.digest.length), ""], rows, title)
