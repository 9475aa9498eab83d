"""`init` and `check`."""

import re
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from pipeline.errors import UsageError
from vedette.cli.common import PARTLY_FAILED, home_path, log, open_home, print_table

if TYPE_CHECKING:
    from pipeline.first_settings import Answers
    from pipeline.home import Home

app = typer.Typer()

Many = list[str] | None
Translator = Literal["libretranslate", "deepl", "openai"]


@app.command()
def init(
    context: typer.Context,
    competitor: Annotated[Many, typer.Option(help="NAME or NAME=WEBSITE. Repeat it. Without it, init asks.")] = None,
    language: Annotated[Many, typer.Option(help="Codes such as en,de. Default: en.")] = None,
    interest: Annotated[Many, typer.Option(help="A sentence on what matters. Repeat it.")] = None,
    timezone: Annotated[str | None, typer.Option(help="Default: this machine's.")] = None,
    recipient: Annotated[Many, typer.Option(help="An address that gets the digest. Repeat it.")] = None,
    smtp_host: Annotated[str | None, typer.Option(help="The mail server.")] = None,
    sender: Annotated[str | None, typer.Option(help="The address that the digest comes from.")] = None,
    base_url: Annotated[str | None, typer.Option(help="Where readers reach the web pages.")] = None,
    translator: Annotated[Translator | None, typer.Option(help="Default: none.")] = None,
    translator_url: Annotated[str | None, typer.Option(help="For libretranslate and openai.")] = None,
    translator_model: Annotated[str | None, typer.Option(help="For openai.")] = None,
    allow_private: Annotated[Many, typer.Option(help="A private address that sources may have. Repeat it.")] = None,
    search: Annotated[bool, typer.Option(help="Turn on the search services that need no key.")] = True,
    check: Annotated[bool, typer.Option(help="Try the sources and the mail server afterwards.")] = True,
) -> None:
    """Write a commented vedette.toml, and try it."""
    from tzlocal import get_localzone_name

    from pipeline import checkup
    from pipeline.collect.coverage import OTHER_SOURCES
    from pipeline.first_settings import Answers, refuse_existing, write_first_settings

    refuse_existing(home_path(context))
    answers = Answers(
        timezone=timezone or get_localzone_name() or "UTC",
        competitors=[(name.strip(), site.strip()) for name, _, site in (c.partition("=") for c in competitor or [])],
        languages=_words(" ".join(language or ["en"])),
        interests=interest or [],
        search=search,
        allow_private=allow_private or [],
        recipients=recipient or [],
        email={"host": smtp_host, "sender": sender},
        translation={"service": translator, "url": translator_url, "model": translator_model},
        base_url=base_url,
    )
    if not answers.competitors:
        _ask(answers)
    log.info("Wrote %s", write_first_settings(home_path(context), answers))
    home = open_home(context)
    if check:
        _check(home)
    else:
        _warn(checkup.warnings(home))
    print_table(["Source to add", "What it needs"], [list(pair) for pair in OTHER_SOURCES.items()])
    log.info("Next: `vedette run` makes the first digest.")


@app.command()
def check(context: typer.Context) -> None:
    """Validate vedette.toml, and try the database, the mail server and the sources."""
    if not _check(open_home(context)):
        raise typer.Exit(PARTLY_FAILED)


def _check(home: "Home") -> bool:
    from pipeline.checkup import check
    from pipeline.collect.coverage import LEGEND

    log.info("Trying the sources. Search services allow only a request every few seconds.")
    found = check(home)
    print_table(["Part", "State", ""], [[f.part, f.state, f.detail] for f in found.findings])
    print_table(*found.coverage, title="Coverage")
    print(LEGEND, flush=True)
    _warn(found.warnings)
    return all(finding.state == "ok" for finding in found.findings)


def _warn(warnings: list[str]) -> None:
    for warning in warnings:
        log.warning("Note: %s", warning)


def _words(typed: str) -> list[str]:
    return re.findall(r"[^\s,;]+", typed)


def _question(text: str, default: str = "") -> str:
    try:
        return typer.prompt(text, default=default, show_default=bool(default), err=True).strip()
    except typer.Abort:
        raise UsageError("init got no answer. To run it without questions, give --competitor NAME=WEBSITE.") from None


def _ask(answers: "Answers") -> None:
    from pipeline.first_settings import LOCAL_LIBRETRANSLATE, USUAL_INTERESTS

    while True:
        if name := _question("Another competitor (Enter: no more)" if answers.competitors else "A competitor's name"):
            answers.competitors.append((name, _question(f"{name}'s website (Enter: skip)")))
        elif answers.competitors:
            break
    answers.languages = _words(_question("Languages to search in, as codes", ", ".join(answers.languages)))
    if not answers.interests:
        log.info("What matters to you? By default:\n  %s", "\n  ".join(USUAL_INTERESTS))
        answers.interests = list(iter(lambda: _question("An interest, as a sentence (Enter: no more)"), ""))
    if not answers.translation["service"]:
        while (service := _question("Translator: libretranslate, deepl, openai or none", "none").lower()) != "none":
            if service in ("libretranslate", "deepl", "openai"):
                usual = LOCAL_LIBRETRANSLATE if service == "libretranslate" else ""
                url = None if service == "deepl" else _question("Its address", usual)
                model = _question("Its model") if service == "openai" else None
                answers.translation = {"service": service, "url": url, "model": model}
                break
    answers.recipients = answers.recipients or _words(_question("Who gets the digest (Enter: write it to a file)"))
    if answers.recipients and not answers.email["host"] and (host := _question("Mail server (Enter: later)")):
        answers.email = {"host": host, "sender": _question("Sender's address", answers.recipients[0])}
        answers.base_url = answers.base_url or _question("Address of the web pages, for votes (Enter: later)")
