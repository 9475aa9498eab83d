"""The digest."""

from typing import Annotated

import typer

from pipeline.errors import UsageError
from vedette.cli.common import Json, conclude, open_home, printable

app = typer.Typer()


@app.command()
def digest(
    context: typer.Context,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the next digests, and send nothing.")] = False,
    resend: Annotated[
        list[str] | None,
        typer.Option(metavar="RECIPIENT", help="Their digest with an unknown outcome did not arrive: send it again."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Send each recipient's digest, at most once a day. With no [email], write it to a file."""
    from pipeline.digest import digest

    if dry_run and resend:
        raise UsageError("Give either --dry-run or --resend.")

    def show(text: str) -> None:
        if not as_json:
            print(printable(text))

    conclude(digest(open_home(context), dry_run, resend or [], show), as_json)
