"""The `vedette` command."""

import io
import logging
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from pipeline.errors import VedetteError
from vedette.cli import demo, digest, exchange, insights, model, operations, setup, sources, stages, status, web
from vedette.cli.common import log, printable

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for module in (demo, setup, stages, digest, status, web, sources, model, insights, exchange, operations):
    app.add_typer(module.app)


class PlainFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))  # messages quote scraped text


def show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("vedette"))
        raise typer.Exit


@app.callback()
def options(
    context: typer.Context,
    home: Annotated[Path, typer.Option(envvar="VEDETTE_HOME", help="The folder that holds vedette.toml.")] = Path(),
    version: Annotated[bool, typer.Option("--version", callback=show_version, help="Print the version.")] = False,
) -> None:
    """Vedette reads the web about your competitors every day, and mails each analyst the stories that matter."""
    context.obj = home.expanduser()


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin, and our products are small
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # cron's locale cannot print a headline
    handler = logging.StreamHandler()
    handler.setFormatter(PlainFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    for package in ("vedette", "pipeline"):
        logging.getLogger(package).setLevel(logging.INFO)
    try:
        app(prog_name="vedette")
    except VedetteError as error:
        log.error("Error: %s", error)
        sys.exit(error.exit_status)
    except Exception as error:
        if os.environ.get("VEDETTE_DEBUG"):
            raise
        from pipeline.runs import describe

        log.error("Error: %s\nSet VEDETTE_DEBUG=1 to see where it happened.", describe(error))
        sys.exit(1)
