"""What the commands share. Import heavy libraries inside a command, so that --help stays quick."""

import json
import logging
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from pipeline.home import Home
    from pipeline.runs import Run

PARTLY_FAILED = 3

Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]

log = logging.getLogger("vedette")


def home_path(context: typer.Context) -> Path:
    return context.obj


def open_home(context: typer.Context) -> "Home":
    from pipeline.home import Home

    return Home(home_path(context))


def print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False, default=lambda moment: moment.isoformat()))


def print_table(headers: list[str], rows: list[list[Any]], title: str | None = None) -> None:
    """Cells are shown as they are, never as markup or as a terminal's control codes."""
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = (Column(Text(header), overflow="fold") for header in headers)
    table = Table(*columns, title=title and Text(title, "bold"), title_justify="left", box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*(Text(printable("" if cell is None else str(cell))) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else 160)
    with console.capture() as drawn:
        console.print(table)
    print(*(line.rstrip() for line in drawn.get().splitlines()), sep="\n", flush=True)


def printable(text: str) -> str:
    return "".join(" " if c != "\n" and (c < " " or "\x7f" <= c <= "\x9f") else c for c in text)


def summary(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in counts.items()) or "nothing to do"


def tell(run: "Run") -> None:
    log.info("%s: %s", run.stage, summary(run.counts))
    for note in run.notes:
        log.info("%s: %s", run.stage, note)
    for problem in run.problems:
        log.warning("%s: %s", run.stage, problem)


def conclude(run: "Run", as_json: bool) -> None:
    """Ends a stage's command."""
    tell(run)
    if as_json:
        print_json(dict(run.counts))
    if run.problems:
        raise typer.Exit(PARTLY_FAILED)
