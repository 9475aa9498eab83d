"""The web pages, the ways in to them, and search."""

from typing import Annotated

import typer

from vedette.cli.common import Json, log, open_home, print_json, print_table, printable

app = typer.Typer()
tokens = typer.Typer(no_args_is_help=True)
app.add_typer(tokens, name="token", help="Create, list and revoke tokens for the JSON API.")


@app.command()
def serve(
    context: typer.Context,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="Default: 8000, or a local base_url's.")] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
) -> None:
    """Serve the web pages and the API."""
    home = open_home(context)
    from vedette.web import serve

    serve(home, host, port)


@app.command()
def login(
    context: typer.Context,
    email: Annotated[str | None, typer.Argument(help="A recipient. Default: the local user.")] = None,
) -> None:
    """Print a link that signs in once, within an hour."""
    from pipeline.desk.access import LOCAL, sign_in_link

    print(sign_in_link(open_home(context), email or LOCAL))


@app.command()
def search(
    context: typer.Context,
    words: Annotated[list[str] | None, typer.Argument(help="What to look for.")] = None,
    meaning: Annotated[bool, typer.Option("--meaning", help="By meaning, across languages, not by words.")] = False,
    like: Annotated[int | None, typer.Option(metavar="ID", help="More like the story with this id.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=200)] = 10,
    as_json: Json = False,
) -> None:
    """Search the stored stories."""
    from pipeline.desk import reading, searching
    from pipeline.errors import UsageError
    from pipeline.readers import LOCAL

    if bool(words) == (like is not None):
        raise UsageError("Give either words to look for, or --like and a story's id.")
    home = open_home(context)
    if like is not None:
        stories = searching.similar(home, LOCAL, reading.story_for(home, LOCAL, like), limit)
    else:
        stories = searching.search(home, LOCAL, " ".join(words or []), "meaning" if meaning else "words", limit)
    if as_json:
        from vedette.web.shapes import Story

        print_json([Story.of(story).model_dump(mode="json") for story in stories])
        return
    for story in stories:
        facts = (
            f"{story.date.astimezone(home.settings.timezone):%Y-%m-%d}",
            *story.competitors,
            f"id {story.development}",
        )
        print(printable(f"{story.title}\n  {' · '.join(facts)}\n  {story.url}"))
    if not stories:
        log.info("Nothing found.")


@tokens.command("create")
def create_token(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="What it is for, such as crm.")],
    user: Annotated[str, typer.Option(help="The recipient whose votes it casts.")] = "local",
    read_only: Annotated[bool, typer.Option("--read-only", help="It cannot vote.")] = False,
) -> None:
    """Print a new token. It cannot be shown again."""
    from pipeline.desk.access import create_token

    print(create_token(open_home(context), name, user, read_only))


@tokens.command("list")
def list_tokens(context: typer.Context, as_json: Json = False) -> None:
    """List the tokens that work."""
    from pipeline.desk.access import list_tokens

    found = list_tokens(open_home(context))
    if as_json:
        print_json(found)
        return
    rows = [
        [each["name"], each["user"], "no" if each["read_only"] else "yes", f"{each['created']:%F}"] for each in found
    ]
    print_table(["Name", "User", "May vote", "Created"], rows)


@tokens.command("revoke")
def revoke_token(context: typer.Context, name: str) -> None:
    """End a token at once."""
    from pipeline.desk.access import revoke_token

    revoke_token(open_home(context), name)
