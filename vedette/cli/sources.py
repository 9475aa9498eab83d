"""`sources list`, `try`, `import` and `export`."""

import sys
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vedette.cli.common import PARTLY_FAILED, Json, log, open_home, print_json, print_table, printable

if TYPE_CHECKING:
    from pipeline.collect.trial import Trial
    from pipeline.home import Home

app = typer.Typer()
sources = typer.Typer(no_args_is_help=True, help="List and try the sources, and exchange feeds as OPML.")
app.add_typer(sources, name="sources")

ITEM_KEYS = ("url", "title", "text", "published", "language", "publisher", "kind")


@sources.command("list")
def list_(context: typer.Context, as_json: Json = False) -> None:
    """Show every source, with those that follow from competitors' websites and accounts."""
    from pipeline.collect.health import source_states
    from pipeline.collect.roster import all_sources

    home = open_home(context)
    listed = list(zip(all_sources(home.settings), source_states(home), strict=True))
    if as_json:
        print_json([asdict(state) | {"host": source.host, "competitor": source.competitor} for source, state in listed])
    elif not listed:
        log.info("There are no sources. Give a competitor a `website`, or add [[sources]].")
    else:
        rows = [
            [
                *(source.name, source.type, source.competitor, source.host),
                state.state + (f": {state.error}" if state.error else ", but silent" if state.silent else ""),
                _local(home, state.last_success),
            ]
            for source, state in listed
        ]
        print_table(["Source", "Type", "Competitor", "Host", "State", "Last success"], rows)


@sources.command("try")
def try_(
    context: typer.Context,
    names: Annotated[list[str] | None, typer.Argument(help="Default: all, with a table of their coverage.")] = None,
    limit: Annotated[int, typer.Option(min=0, help="How many items to show of each source.")] = 10,
    as_json: Json = False,
) -> None:
    """Show what sources would bring, and store nothing."""
    from pipeline.collect.coverage import LEGEND, coverage_table
    from pipeline.collect.trial import try_sources

    home = open_home(context)
    trials = try_sources(home, names)
    if as_json:
        print_json([_as_data(trial) for trial in trials])
    else:
        for trial in trials:
            _show(home, trial, limit)
        if not names:
            print_table(*coverage_table(home, trials), title="Coverage")
            print(LEGEND)
    if any(trial.error for trial in trials):
        raise typer.Exit(PARTLY_FAILED)


@sources.command("import")
def import_(context: typer.Context, file: Annotated[Path, typer.Argument(help="OPML, from any feed reader.")]) -> None:
    """Add the feeds of an OPML file to vedette.toml."""
    from pipeline.collect.subscriptions import import_opml

    result = import_opml(open_home(context), file)
    if result.added:
        rows = [[entry["name"], entry.get("competitor")] for entry in result.added]
        print_table(["Added", "Competitor"], rows)
    for title in result.skipped:
        log.warning("Skipped %s: it has no http:// or https:// address.", title)
    log.info("Feeds: %d added, %d there already, %d skipped.", len(result.added), result.known, len(result.skipped))


@sources.command()
def export(
    context: typer.Context, output: Annotated[Path | None, typer.Option(help="Default: standard output.")] = None
) -> None:
    """Write out the feeds as OPML."""
    from pipeline.collect.subscriptions import export_opml
    from pipeline.files import replacing

    content, left_out = export_opml(open_home(context))
    if output:
        with replacing(output) as file:
            file.write(content)
    else:
        sys.stdout.buffer.write(content)
    if left_out:
        log.info("Sources left out, since OPML lists only feeds: %d.", left_out)


def _as_data(trial: "Trial") -> dict[str, object]:
    items = [{key: getattr(entry, key) for key in ITEM_KEYS} for entry in trial.entries]
    return {key: getattr(trial, key) for key in ("name", "type", "state", "error", "notes")} | {"items": items}


def _show(home: "Home", trial: "Trial", limit: int) -> None:
    count = len(trial.entries)
    outcome = f"{trial.state}: {trial.error}" if trial.error else f"{count:,} item{'s' * (count != 1)}"
    lines = [f"{trial.name} ({trial.type}): {outcome}", *(f"  Note: {note}" for note in trial.notes)]
    if any(entry.baseline for entry in trial.entries):
        lines.append("  Note: the first fetch is a baseline; only what appears after it is mailed")
    for entry in trial.entries[:limit]:  # not a table, which would break the links
        lines += [f"  {_local(home, entry.published):16}  {entry.title}", f"  {'':16}  {entry.url or ''}".rstrip()]
    if count > limit > 0:
        lines.append(f"  … and {count - limit:,} more")
    print(printable("\n".join(lines)), end="\n\n")


def _local(home: "Home", moment: datetime | None) -> str:
    return f"{moment.astimezone(home.settings.timezone):%Y-%m-%d %H:%M}" if moment else ""
