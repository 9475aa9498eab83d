"""`import` and `export`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from pipeline.errors import UsageError
from vedette.cli.common import Json, conclude, open_home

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
    output: Annotated[Path | None, typer.Option(help="Default: standard output.")] = None,
) -> None:
    """Write out every stored item."""
    from pipeline.exchange.exporting import export
    from pipeline.files import replacing

    home = open_home(context)
    chosen = format or {".csv": "csv", ".xlsx": "xlsx"}.get(output.suffix.lower() if output else "", "jsonl")
    if output:
        with replacing(output) as file:
            export(home, file, chosen, for_excel=True)
    elif chosen == "xlsx" and sys.stdout.isatty():
        raise UsageError("A workbook cannot be shown on a terminal. Add --output FILE.xlsx.")
    else:
        export(home, sys.stdout.buffer, chosen, for_excel=False)
