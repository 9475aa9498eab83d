"""Running unattended."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from vedette.cli.common import Json, conclude, home_path, log, open_home, print_json, print_table, summary

app = typer.Typer()


@app.command()
def airflow(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=1, max=65535, help="Airflow's port.")] = 8080,
    web_port: Annotated[int | None, typer.Option(min=1, max=65535, help="The pages' port, as for `serve`.")] = None,
    web: Annotated[bool, typer.Option(help="Serve the web pages too.")] = True,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
) -> None:
    """Run Airflow with Vedette's DAGs, and the web pages, until stopped."""
    from pipeline.operations.airflow import Started, run_airflow
    from pipeline.operations.airflow_settings import password_file
    from pipeline.operations.alerts import why_no_alerts
    from vedette.demo import surroundings

    home = open_home(context)

    def announce(started: Started) -> None:
        schedule = home.settings.schedule
        password = started.password if sys.stdout.isatty() else f"in {password_file(home)}"  # never into a log
        print(f"Airflow    {started.airflow_url}  (sign in as {started.user}, with the password {password})")
        if started.web_url:
            print(f"Web pages  {started.web_url}  (`vedette login EMAIL` prints a link that signs you in)")
        print(f"The daily run is at {schedule.daily:%H:%M} and the nightly run at {schedule.nightly:%H:%M}", end=" ")
        print(f"({home.settings.timezone}). A first or missed run starts now. Ctrl-C stops everything.", flush=True)
        if warning := why_no_alerts(home.settings):
            log.warning(warning)

    with surroundings(home):
        run_airflow(home, host, port, (web_port or home.settings.web.port) if web else None, announce)


@app.command()
def worker(
    context: typer.Context,
    airflow_url: Annotated[str, typer.Argument(help="Where `vedette airflow` listens, such as http://scheduler:8080.")],
    serve_logs: Annotated[bool, typer.Option("--serve-logs", help="Offer Airflow the logs on port 8793.")] = False,
) -> None:
    """Run a Celery worker for Airflow, until stopped."""
    from pipeline.operations.airflow import run_worker

    run_worker(open_home(context), airflow_url, serve_logs)


@app.command()
def schedule(
    context: typer.Context,
    groups: Annotated[bool, typer.Option("--groups", help="Show which sources are collected together.")] = False,
    as_json: Json = False,
) -> None:
    """Show the schedule that the DAGs follow."""
    if groups:
        from pipeline.collect.groups import source_groups

        grouped = source_groups(open_home(context).settings)
        rows = [[label, ", ".join(names)] for label, names in grouped.items()]
        return print_json(grouped) if as_json else print_table(["Task", "Sources"], rows)
    from pipeline.operations.schedule import describe_schedule

    values = describe_schedule(home_path(context))
    return print_json(values) if as_json else print_table(["Key", "Value"], [list(pair) for pair in values.items()])


@app.command()
def alert(context: typer.Context, subject: str, text: str = typer.Argument("")) -> None:
    """Mail the operator."""
    from pipeline.operations.alerts import alert

    log.info("%s", alert(open_home(context), subject, text))


@app.command()
def housekeeping(context: typer.Context, as_json: Json = False) -> None:
    """Drop old text and logs, mail the monthly report when due, train the summaries and analyse the model."""
    from pipeline.operations.housekeeping import housekeeping

    conclude(housekeeping(open_home(context)), as_json)


@app.command()
def backup(
    context: typer.Context,
    target: Annotated[
        Path | None, typer.Argument(help="A new file, or a folder. Default: the home's backups/.")
    ] = None,
) -> None:
    """Copy the whole database to one file, also while Vedette runs. Prints the file's path."""
    from pipeline.operations.backups import backup

    print(backup(open_home(context), target))


@app.command()
def restore(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="What `vedette backup` wrote.")],
    replace: Annotated[bool, typer.Option("--replace", help="Discard what the database holds now.")] = False,
) -> None:
    """Load a backup into this home's database, SQLite or PostgreSQL."""
    from pipeline.operations.backups import restore

    log.info("Restored %s.", summary(restore(open_home(context), file, replace)))
