"""Today: the ranked stories."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from pipeline.desk.listing import NO_COMPETITOR, Filters, VoteFilter, When, known_languages, list_stories
from pipeline.desk.sources import source_names
from pipeline.rank.versions import model_status
from vedette.web.cursors import Cursor, cursor_of, place_of
from vedette.web.forms import Choices
from vedette.web.guards import CurrentHome, User
from vedette.web.rendering import language_options, page, wants_fragment

PERIODS = [
    ("latest", "Latest day"),
    ("3d", "Last 3 days"),
    ("7d", "Last 7 days"),
    ("30d", "Last 30 days"),
    ("all", "All time"),
    ("dates", "Between dates"),
]

router = APIRouter()


class Asked(Choices):
    period: When = "latest"
    since: date | None = None
    until: date | None = None
    competitor: str | None = None
    language: str | None = None
    source: str | None = None
    vote: VoteFilter | None = None
    after: Cursor | None = None


@router.get("/")
def today(request: Request, home: CurrentHome, user: User, choices: Annotated[Asked, Query()]) -> Response:
    filters = Filters(**choices.model_dump(exclude={"after"}))
    listing = list_stories(home, user, filters, place_of(choices.after))
    more = listing.next and "/?" + request.url.include_query_params(after=cursor_of(listing.next)).query
    if choices.after and wants_fragment(request):
        return page(request, "today_page.html", listing=listing, more=more)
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
        languages=language_options(known_languages(home)),
        sources=[(name, name) for name in source_names(home)],
    )
