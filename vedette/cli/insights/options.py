"""The arguments that both commands take."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Annotated

import typer

from pipeline.errors import UsageError
from vedette.cli.common import log

AUTHOR = "command line"

Story = Annotated[int, typer.Argument(help="The story's number, as in /stories/NUMBER and in these commands' lists.")]
Note = Annotated[str | None, typer.Option(help="Replaces the story's note.")]
Output = Annotated[Path | None, typer.Option(help="Default: standard output.")]


def format_of(given: str | None, output: Path | None, endings: dict[str, str]) -> str | None:
    if given or not output:
        return given
    if output.suffix.lower() not in endings:
        raise UsageError(f"Name a --format, or end the file's name in one of {', '.join(endings)}.")
    return endings[output.suffix.lower()]


@contextmanager
def opened(output: Path | None, format: str) -> Iterator[IO[bytes]]:
    from pipeline.files import replacing

    if output:
        with replacing(output) as file:
            yield file
        log.info("Wrote %s", output)
    elif format == "xlsx" and sys.stdout.isatty():
        raise UsageError("A workbook cannot be shown on a terminal. Add --output FILE.xlsx.")
    else:
        yield sys.stdout.buffer
