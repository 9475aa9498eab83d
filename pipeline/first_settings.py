"""The commented vedette.toml that `init` writes."""

import textwrap
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomlkit

from pipeline.collect.coverage import DEFAULT_SOURCES, OTHER_SOURCES
from pipeline.collect.roster import all_sources
from pipeline.errors import UsageError
from pipeline.files import replacing
from pipeline.settings import FILE_NAME, parse_settings

USUAL_INTERESTS = [
    "A competitor launches a product or changes its prices",
    "A competitor wins a customer, an order or a contract",
    "A competitor buys a company, raises money or signs a partnership",
]
LOCAL_LIBRETRANSLATE = "http://127.0.0.1:5000"

TEMPLATE = """\
# Vedette's settings. After an edit, `vedette check` tries them.
# Secrets go in the environment, as VEDETTE_SECTION__KEY.

{timezone}
# What to search in. Items in other languages are kept too.
{languages}
# What matters to you, in plain sentences. They rank the news until there are votes.
{interests}
# database = "postgresql://vedette@db/vedette"  # default: SQLite in this folder

# A competitor may also have:
#   aliases = ["Another Name"]    exclude = ["a word that means something else"]
#   website = "https://..."       mastodon = "name@server"    bluesky = "handle"    x = "name"
{competitors}
# A feed is a source too:
#   [[sources]]
#   name = "trade-press"
#   type = "feed"
#   url = "https://news.example/feed.xml"
# Other types:
{other_sources}
{sources}
# Private and loopback addresses are refused unless they are listed.
{network}
# Without [email], the digest is written to the digests folder. The password is VEDETTE_EMAIL__PASSWORD.
{email}
{recipients}
# Where readers reach `vedette serve`. The digest's vote links lead there.
{web}
# Translates headlines: libretranslate, deepl or openai. The key is VEDETTE_TRANSLATION__KEY.
{translation}
# For `vedette airflow`.
# [schedule]
# daily = "06:00"
# operator = "ops@example.com"
"""
EXAMPLES = {
    "network": {"allow_private": ["10.1.0.0/16"]},
    "email": {"host": "smtp.example.com", "security": "starttls", "sender": "vedette@example.com"},
    "recipients": [{"email": "analyst@example.com"}],
    "web": {"base_url": "https://vedette.example.com"},
    "translation": {"service": "libretranslate", "url": LOCAL_LIBRETRANSLATE},
}


@dataclass
class Answers:
    timezone: str
    competitors: list[tuple[str, str]]  # name, website
    languages: list[str]
    interests: list[str]
    search: bool = True
    allow_private: list[str] = field(default_factory=list)
    recipients: list[str] = field(default_factory=list)
    email: dict[str, str | None] = field(default_factory=dict)
    translation: dict[str, str | None] = field(default_factory=dict)
    base_url: str | None = None


def refuse_existing(folder: Path) -> None:
    if (folder / FILE_NAME).exists():
        raise UsageError(f"{folder / FILE_NAME} exists already. Edit it, or name another --home.")


def write_first_settings(folder: Path, answers: Answers) -> Path:
    refuse_existing(folder)
    text = _text(answers)
    all_sources(parse_settings(tomllib.loads(text)))  # a wrong answer leaves no file behind
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / FILE_NAME) as file:
        file.write(text.encode())
    return folder / FILE_NAME


def _text(answers: Answers) -> str:
    values = {
        "timezone": answers.timezone,
        "languages": answers.languages,
        "interests": tomlkit.item(answers.interests or USUAL_INTERESTS).multiline(True),
        "competitors": [_given({"name": name, "website": website}) for name, website in answers.competitors],
        "sources": list(DEFAULT_SOURCES) if answers.search else [],
        "network": _given({"allow_private": answers.allow_private}),
        "email": _given(answers.email),
        "recipients": [{"email": address} for address in answers.recipients],
        "web": _given({"base_url": answers.base_url}),
        "translation": _given(answers.translation),
    }
    others = (
        textwrap.fill(f"{name}: {needs}", 110, initial_indent="#   ", subsequent_indent="#     ")
        for name, needs in OTHER_SOURCES.items()
    )
    return TEMPLATE.format(other_sources="\n".join(others), **{key: _toml(key, value) for key, value in values.items()})


def _given(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value}


def _toml(key: str, value: Any) -> str:
    if value:
        return tomlkit.dumps({key: value})
    return textwrap.indent(tomlkit.dumps({key: EXAMPLES[key]}), "# ") if key in EXAMPLES else ""
