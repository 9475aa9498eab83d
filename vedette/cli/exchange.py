"""`import` and `export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from vedette.cli.common import Json, conclude, open_home
from vedette.cli.insights.options import Output, opened

app = typer.Typer()


@app.command("import")
def import_(
    context: typer.Context,
    file: Annotated[
        Path, typer.Argument(help="With the column url, and any of title, text, language, published, relevant.")
    ],
    dates: Annotated[Literal["dmy", "mdy"] | None, typer.Option(help="How to read dates such as 01/02/2026.")] = None,
    as_json: Json = False,
) -> None:
    """Add items and labels from CSV, TSV, XLSX or JSON Lines."""
    from pipeline.exchange.importing import import_file

    conclude(import_file(open_home(context), file, None if dates is None else dates == "dmy"), as_json)


@app.command()
def export(
    context: typer.Context,
    format: Annotated[
        Literal["jsonl", "csv", "xlsx"] | None, typer.Option(help="Default: the output's ending, else jsonl.")
    ] = None,
    output: Output = None,
) -> None:
    """Write out every stored item."""
    from pipeline.exchange.exporting import export

    home = open_home(context)
    chosen = format or {".csv": "csv", ".xlsx": "xlsx"}.get(output.suffix.lower() if output else "", "jsonl")
    with opened(output, chosen) as file:
        export(home, file, chosen, for_excel=bool(output))
