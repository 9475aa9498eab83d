"""Preferences: what a reader's digest holds, and when it comes."""

import calendar
from dataclasses import replace
from datetime import date
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel

from pipeline.desk.listing import known_languages
from pipeline.errors import UsageError
from pipeline.home import Home
from pipeline.languages import base
from pipeline.readers import Reader, reader, save_preferences, unsubscribe
from pipeline.settings.delivery import LONGEST_DIGEST, WEEKDAYS, Weekday
from vedette.web.guards import CurrentHome, SignInNeeded, User
from vedette.web.rendering import language_options, page

COMMON_LANGUAGES = "ar cs da de el en es fi fr he hi id it ja ko nb nl pl pt ro ru sv th tr uk vi zh"

router = APIRouter()


class Preferences(BaseModel):
    competitors: list[str] = []
    interests: str = ""
    language: str
    languages: list[str] = []
    days: list[Weekday] = []
    length: int
    paused_until: date | None = None
    subscribed: bool = False


@router.get("/preferences")
def show(request: Request, home: CurrentHome, user: User, saved: bool = False) -> Response:
    return _form(request, home, _reader(home, user), saved=saved)


@router.post("/preferences")
def save(request: Request, home: CurrentHome, user: User, form: Annotated[Preferences, Form()]) -> Response:
    changes: dict[str, Any] = form.model_dump(exclude={"language", "subscribed"}) | {
        "interests": [line.strip() for line in form.interests.splitlines() if line.strip()],
        "languages": list(dict.fromkeys([form.language, *form.languages])),
    }
    try:
        if not form.days:
            raise UsageError("Choose at least one day. To get no digest, pause it or turn it off.")
        save_preferences(home, user, **changes)
    except UsageError as error:
        typed = replace(_reader(home, user), **changes, unsubscribed=not form.subscribed)
        return _form(request, home, typed, problem=str(error))
    unsubscribe(home, user, not form.subscribed)
    return RedirectResponse("/preferences?saved=true", 303)


def _reader(home: Home, user: str) -> Reader:
    if found := reader(home, user):
        return found
    raise SignInNeeded


def _form(request: Request, home: Home, shown: Reader, saved: bool = False, problem: str = "") -> Response:
    def named(*codes: str) -> list[tuple[str, str]]:
        variants = {base(code): code for code in (*codes, *shown.languages)}  # a reader's pt-BR stands in for pt
        return language_options(variants.values())

    met = [*known_languages(home), *home.settings.languages]
    return page(
        request,
        "preferences.html",
        422 if problem else 200,
        reader=shown,
        saved=saved,
        problem=problem,
        competitors=[(each.name, each.name) for each in home.settings.competitors],
        languages=named(*met),
        all_languages=named(*COMMON_LANGUAGES.split(), *met),
        days=list(zip(WEEKDAYS, calendar.day_abbr, strict=True)),
        longest=LONGEST_DIGEST,
    )
