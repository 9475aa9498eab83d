"""The fictional web's items, laid out around the demo's second day."""

import random
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from importlib.resources import files
from typing import Any

SOCIAL = "social"
PRESS = "norvane"
DAYS_OF_NOISE = 21


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((files("vedette.demo") / name).read_text(encoding="utf-8"))


SCENERY = _read("scenery.toml")
EVENTS: list[dict[str, Any]] = _read("events.toml")["events"]
OUTLETS: dict[str, list[str]] = SCENERY["outlets"]


@dataclass(frozen=True)
class Piece:
    outlet: str
    language: str
    title: str
    text: str
    published: datetime
    relevant: bool


def all_pieces(second_day: datetime) -> dict[str, Piece]:
    """By their path on the fictional web."""
    chance = random.Random(0)
    return {
        f"/{outlet}/{number}": Piece(outlet, language, title, text, published, relevant)
        for number, (day, outlet, language, title, text, relevant) in enumerate(_drafts(chance), 1000)
        for published in [second_day + timedelta(days=day, minutes=-chance.randrange(30, 600))]
    }


def _drafts(chance: random.Random) -> Iterator[tuple[int, str, str, str, str, bool]]:
    for event in EVENTS:
        for language in (language for language in OUTLETS if language in event):
            outlets = OUTLETS[language] + [PRESS] * ("own" in event and language == "en")
            title, text = event[language]
            for outlet in outlets:
                yield event["day"], outlet, language, title, text, event["relevant"]
    for language, noise in SCENERY["noise"].items():
        for day in range(DAYS_OF_NOISE):
            for title, text in noise["texts"]:
                blanks = {"town": chance.choice(noise["towns"]), "number": 11 + day}
                yield -day, OUTLETS[language][0], language, title.format(**blanks), text.format(**blanks), False
    for post in SCENERY["posts"]:
        yield post["day"], SOCIAL, "en", "", post["text"], post["relevant"]
