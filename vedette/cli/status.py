"""`status`."""

from dataclasses import asdict
from datetime import datetime

import typer

from vedette.cli.common import Json, open_home, print_json, print_table, printable, summary

app = typer.Typer()


@app.command()
def status(context: typer.Context, as_json: Json = False) -> None:
    """Show the sources, the last runs, the model, and what needs attention."""
    from pipeline.status import status

    home = open_home(context)
    found = status(home)
    if as_json:
        print_json(asdict(found))
        return

    def local(moment: datetime | None) -> str:
        return f"{moment.astimezone(home.settings.timezone):%Y-%m-%d %H:%M}" if moment else "never"

    sources = [
        [s.name, s.state, local(s.last_success), s.error or ("Silent for longer than usual." if s.silent else "")]
        for s in found.sources
    ]
    print_table(["Source", "State", "Last success", ""], sources)
    runs = [
        [run["stage"], local(run["started"]), run["outcome"], "\n".join([summary(run["counts"]), *run["problems"][:3]])]
        for run in found.runs
    ]
    if runs:
        print_table(["Stage", "Last run", "Outcome", ""], runs)
    print(f"Model: {found.model.note}")
    for warning in found.warnings:
        print(f"Warning: {printable(warning)}")
