"""Today: the ranked stories."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, field_validator

from pipeline.desk.listing import NO_COMPETITOR, Filters, Period, VoteFilter, list_stories, seen_languages
from pipeline.desk.sources import source_names
from pipeline.languages import language_name
from pipeline.rank.versions import model_status
from vedette.web.cursors import Cursor, cursor_of, place_of
from vedette.web.guards import CurrentHome, User
from vedette.web.rendering import page, wants_fragment

PERIODS = [
    ("latest", "Latest day"),
    ("3d", "Last 3 days"),
    ("7d", "Last 7 days"),
    ("30d", "Last 30 days"),
    ("all", "All time"),
    ("dates", "Between dates"),
]

router = APIRouter()


class Choices(BaseModel):
    period: Period = "latest"
    since: date | None = None
    until: date | None = None
    competitor: str | None = None
    language: str | None = None
    source: str | None = None
    vote: VoteFilter | None = None
    after: Cursor | None = None

    @field_validator("*", mode="before")
    @classmethod
    def _blank_is_unset(cls, value: str) -> str | None:
        return value or None


@router.get("/")
def today(request: Request, home: CurrentHome, user: User, choices: Annotated[Choices, Query()]) -> Response:
    filters = Filters(**choices.model_dump(exclude={"after"}))
    listing = list_stories(home, user, filters, place_of(choices.after))
    more = listing.next and "/?" + request.url.include_query_params(after=cursor_of(listing.next)).query
    if choices.after and wants_fragment(request):
        return page(request, "today_page.html", listing=listing, more=more)
    languages = seen_languages(home) | {code.partition("-")[0] for code in home.settings.languages}
    return page(
        request,
        "today.html",
        listing=listing,
        more=more,
        filters=filters,
        filtered=filters != Filters(),
        all_time="/?" + request.url.include_query_params(period="all").query,
        untrained=not model_status(home).trained,
        periods=PERIODS,
        competitors=[*((each.name, each.name) for each in home.settings.competitors), (NO_COMPETITOR, "No competitor")],
        languages=sorted(((code, language_name(code)) for code in languages), key=lambda pair: pair[1]),
        sources=[(name, name) for name in source_names(home)],
    )
