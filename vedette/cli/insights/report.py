"""`report`."""

from datetime import datetime
from typing import Annotated, Literal

import typer

from vedette.cli.common import Json, log, open_home, printable
from vedette.cli.insights.options import AUTHOR, Note, Output, Story, format_of, opened

app = typer.Typer()

Day = Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="That day included.")]


@app.callback(invoke_without_command=True)
def write(
    context: typer.Context,
    month: Annotated[str | None, typer.Option(help="YYYY-MM, this or last.")] = None,
    days: Annotated[int | None, typer.Option(min=1, help="The last so many days. Default: 30.")] = None,
    since: Day = None,
    until: Day = None,
    format: Annotated[
        Literal["text", "html", "xlsx", "json"] | None, typer.Option(help="Default: the output's ending, else text.")
    ] = None,
    output: Output = None,
    mail_to: Annotated[list[str] | None, typer.Option(help="Mail it to this address now.")] = None,
    as_json: Json = False,
) -> None:
    """Report on a period: each competitor's share, trend, languages and top stories, and the themes."""
    if context.invoked_subcommand:
        return
    from pipeline.periods import choose_period
    from pipeline.report.building import build_report
    from pipeline.report.exporting import write_report
    from pipeline.report.writing import summary

    endings = {".html": "html", ".htm": "html", ".xlsx": "xlsx", ".json": "json", ".txt": "text"}
    chosen, home = format_of("json" if as_json else format, output, endings), open_home(context)
    period = choose_period(home.today(), since.date() if since else None, until.date() if until else None, month, days)
    for address in mail_to or []:
        from pipeline.report.monthly import send_now

        send_now(home, period, address)
        log.info("Sent to %s", address)
    if output or chosen in ("html", "xlsx", "json"):
        with opened(output, str(chosen)) as file:
            write_report(home, build_report(home, period), file, str(chosen))
    elif chosen or not mail_to:
        print(printable(summary(home, build_report(home, period))))


def _edit(context: typer.Context, story: int, place: str | None, note: str | None) -> None:
    from pipeline.report.editing import edit

    edit(open_home(context), AUTHOR, story, place, note)


@app.command()
def pin(context: typer.Context, story: Story, note: Note = None) -> None:
    """Put a story among the highlights."""
    _edit(context, story, "pinned", note)


@app.command()
def drop(context: typer.Context, story: Story) -> None:
    """Leave a story out of the lists and the counts."""
    _edit(context, story, "dropped", None)


@app.command()
def restore(context: typer.Context, story: Story) -> None:
    """Undo a pin or a drop."""
    _edit(context, story, "ranked", None)


@app.command()
def note(context: typer.Context, story: Story, text: Annotated[str, typer.Argument(help='"" removes it.')]) -> None:
    """Show a note under a story."""
    _edit(context, story, None, text)


@app.command()
def monthly(
    context: typer.Context,
    add: Annotated[list[str] | None, typer.Option(metavar="EMAIL", help="A recipient who is to get it.")] = None,
    remove: Annotated[list[str] | None, typer.Option(metavar="EMAIL")] = None,
) -> None:
    """List or change who is mailed each month's report."""
    from pipeline.report.monthly import audience, subscribe

    home = open_home(context)
    for addresses, wanted in ((add, True), (remove, False)):
        for address in addresses or []:
            subscribe(home, address, wanted)
    print("\n".join(audience(home)) or "Nobody is mailed the monthly report.")
