"""`leads`."""

from typing import Annotated, Literal

import typer

from vedette.cli.common import Json, log, open_home, print_json, print_table
from vedette.cli.insights.options import AUTHOR, Note, Output, Story, format_of, opened

app = typer.Typer()

Status = Annotated[str | None, typer.Option(help="new, contacted, qualified, won, lost, or dismissed for no lead.")]


@app.callback(invoke_without_command=True)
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
    from pipeline.leads.exporting import COLUMNS, as_row, write_leads
    from pipeline.leads.marks import list_leads

    chosen, home = format_of(format, output, {".csv": "csv", ".xlsx": "xlsx"}), open_home(context)
    found = list_leads(home, home.settings.languages[:1], status, translate=bool(chosen))
    if chosen:
        with opened(output, chosen) as file:
            write_leads(home, found, file, chosen, for_excel=bool(output))
    elif as_json:
        print_json([dict(zip(COLUMNS, as_row(home, lead), strict=True)) for lead in found])
    elif found:
        rows = [[each.story.development, each.party, each.status, each.story.title, each.note] for each in found]
        print_table(["Story", "Third party", "Status", "Headline", "Note"], rows)
    else:
        log.info("No leads. `vedette leads suggest` lists likely ones.")


@app.command()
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


@app.command()
def remove(context: typer.Context, story: Story) -> None:
    """Remove a story's mark."""
    from pipeline.leads.marks import unmark

    unmark(open_home(context), story)


@app.command()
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
    elif not stories:
        log.info("Nothing to suggest: no unmarked story of the last 90 days names a competitor.")
    else:
        rows = [[s.development, f"{chances[s.development]:.2f}", ", ".join(s.competitors), s.title] for s in stories]
        print_table(["Story", "Score", "Competitor", "Headline"], rows)
