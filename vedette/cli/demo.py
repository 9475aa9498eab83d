"""`demo`."""

from pathlib import Path
from typing import Annotated

import typer

from pipeline.errors import VedetteError
from vedette.cli.common import home_path, log, print_table, tell

FOLDER = "vedette-demo"

app = typer.Typer()


@app.command()
def demo(
    context: typer.Context,
    serve: Annotated[bool, typer.Option("--serve", help="Stay, and serve the web pages.")] = False,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="Of the web pages. Default: a free one.")] = None,
    meaning: Annotated[bool, typer.Option(help="Without it: keywords only, and nothing to download.")] = True,
) -> None:
    """Run the whole loop on a local, fictional web."""
    from vedette.demo.script import first_day, mailed_today, next_day
    from vedette.demo.stage import ANALYST, INBOX, new_home, surroundings

    named = home_path(context)
    home = new_home(Path(FOLDER) if named == Path() else named, meaning, port)
    with surroundings(home):
        for heading, runs in (("Day 1", first_day(home)), ("Day 2", next_day(home))):
            log.info(heading)
            for run in runs:
                tell(run)
                if run.problems:
                    raise VedetteError(f"The demo's {run.stage} failed.")
        rows = [
            [f"{s.score:.2f}", ", ".join(s.competitors), s.language, "Update: " * s.is_update + s.title]
            for s in mailed_today(home)
        ]
        print_table(["Score", "Competitor", "Language", "Story"], rows, "The second day's digest")
        print("All companies, outlets and news in the demo are invented.")
        print(f"Digest: {max((home.path / INBOX).glob('*.html'))}")
        print(f"Home:   {home.path}", flush=True)
        if serve:
            from vedette import web

            web.serve(home, "127.0.0.1", home.settings.web.port, user=ANALYST)
