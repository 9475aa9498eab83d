"""`leads` and `report`."""

import typer

from vedette.cli.insights import leads, report

app = typer.Typer()
app.add_typer(leads.app, name="leads")
app.add_typer(report.app, name="report")
