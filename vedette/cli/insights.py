"""`leads` and `report`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO, Annotated, Literal

import typer

from pipeline.errors import UsageError
from vedette.cli.common import Json, log, open_home, print_json, print_table, printable

AUTHOR = "command line"

app, leads, report = typer.Typer(), typer.Typer(), typer.Typer()
app.add_typer(leads, name="leads")
app.add_typer(report, name="report")

Story = Annotated[int, typer.Argument(help="The story's number, as in /stories/NUMBER and in these commands' lists.")]
Status = Annotated[str | None, typer.Option(help="new, contacted, qualified, won, lost, or dismissed for no lead.")]
Note = Annotated[str | None, typer.Option(help="Replaces the story's note.")]
Output = Annotated[Path | None, typer.Option(help="Default: standard output.")]
Day = Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="That day included.")]


def _format(given: str | None, output: Path | None, endings: dict[str, str]) -> str | None:
    if given or not output:
        return given
    if output.suffix.lower() not in endings:
        raise UsageError(f"Name a --format, or end the file's name in one of {', '.join(endings)}.")
    return endings[output.suffix.lower()]


@contextmanager
def _opened(output: Path | None, format: str) -> Iterator[IO[bytes]]:
    from pipeline.files import replacing

    if output:
        with replacing(output) as file:
            yield file
        log.info("Wrote %s", output)
    elif format == "xlsx" and sys.stdout.isatty():
        raise UsageError("A workbook cannot be shown on a terminal. Add --output FILE.xlsx.")
    else:
        yield sys.stdout.buffer


@leads.callback(invoke_without_command=True)
def list_(
    context: typer.Context,
    status: Status = None,
    format: Annotated[Literal["csv", "xlsx"] | None, typer.Option(help="Default: the output's ending.")] = None,
    output: Output = None,
    as_json: Json = False,
) -> None:
    """List, export, mark and suggest sales leads."""
    if context.invoked_subcommand:
        return
    from pipeline.leads.marks import COLUMNS, as_row, list_leads, write_leads

    chosen, home = _format(format, output, {".csv": "csv", ".xlsx": "xlsx"}), open_home(context)
    found = list_leads(home, home.settings.languages[:1], status)
    if chosen:
        with _opened(output, chosen) as file:
            write_leads(home, found, file, chosen, for_excel=bool(output))
    elif as_json:
        print_json([dict(zip(COLUMNS, as_row(home, lead), strict=True)) for lead in found])
    elif found:
        rows = [[each.story.development, each.party, each.status, each.story.title, each.note] for each in found]
        print_table(["Story", "Third party", "Status", "Headline", "Note"], rows)
    else:
        log.info("No leads. `vedette leads suggest` lists likely ones.")


@leads.command()
def mark(
    context: typer.Context,
    story: Story,
    party: Annotated[str | None, typer.Option(help="The customer, partner or buyer.")] = None,
    note: Note = None,
    status: Status = None,
) -> None:
    """Mark a story as a lead, or change its mark."""
    from pipeline.leads import marks

    marks.mark(open_home(context), AUTHOR, story, party, note, status)


@leads.command()
def remove(context: typer.Context, story: Story) -> None:
    """Remove a story's mark."""
    from pipeline.leads.marks import unmark

    unmark(open_home(context), story)


@leads.command()
def suggest(
    context: typer.Context, limit: Annotated[int, typer.Option(min=1, max=200)] = 20, as_json: Json = False
) -> None:
    """List the likeliest leads, learning from the marks so far."""
    from pipeline.leads.suggestions import suggestions
    from pipeline.stories import load_stories

    home = open_home(context)
    chances = suggestions(home, limit).chances
    stories = load_stories(home, list(chances), home.settings.languages[:1])
    if as_json:
        fields = ("competitors", "title", "url")
        print_json(
            [
                {"story": s.development, "score": chances[s.development]} | {name: getattr(s, name) for name in fields}
                for s in stories
            ]
        )
    else:
        rows = [[s.development, f"{chances[s.development]:.2f}", ", ".join(s.competitors), s.title] for s in stories]
        print_table(["Story", "Score", "Competitor", "Headline"], rows)


@report.callback(invoke_without_command=True)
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
    from pipeline.report.building import build_report
    from pipeline.report.periods import choose_period
    from pipeline.report.sheets import write_report
    from pipeline.report.writing import summary

    endings = {".html": "html", ".htm": "html", ".xlsx": "xlsx", ".json": "json", ".txt": "text"}
    chosen, home = _format("json" if as_json else format, output, endings), open_home(context)
    period = choose_period(home.today(), since.date() if since else None, until.date() if until else None, month, days)
    for address in mail_to or []:
        from pipeline.report.monthly import send_now

        send_now(home, period, address)
        log.info("Sent to %s", address)
    if output or chosen in ("html", "xlsx", "json"):
        with _opened(output, str(chosen)) as file:
            write_report(home, build_report(home, period), file, str(chosen))
    elif chosen or not mail_to:
        print(printable(summary(home, build_report(home, period))))


def _edit(context: typer.Context, story: int, place: str | None, note: str | None) -> None:
    from pipeline.report.editing import edit

    edit(open_home(context), AUTHOR, story, place, note)


@report.command()
def pin(context: typer.Context, story: Story, note: Note = None) -> None:
    """Put a story among the highlights."""
    _edit(context, story, "pinned", note)


@report.command()
def drop(context: typer.Context, story: Story) -> None:
    """Leave a story out of the lists and the counts."""
    _edit(context, story, "dropped", None)


@report.command()
def restore(context: typer.Context, story: Story) -> None:
    """Undo a pin or a drop."""
    _edit(context, story, "ranked", None)


@report.command()
def note(context: typer.Context, story: Story, text: Annotated[str, typer.Argument(help='"" removes it.')]) -> None:
    """Show a note under a story."""
    _edit(context, story, None, text)


@report.command()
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
