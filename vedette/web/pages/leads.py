"""Leads: those that are marked, and likely ones."""

from io import BytesIO
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response

from pipeline.desk.listing import PAGE_LENGTH
from pipeline.desk.reading import languages_of, stories_for, story_for
from pipeline.leads import marks
from pipeline.leads.exporting import write_leads
from pipeline.leads.suggestions import stored_suggestions, suggestions
from vedette.web.destinations import back_to
from vedette.web.downloads import download
from vedette.web.forms import Fields
from vedette.web.guards import CurrentHome, User
from vedette.web.rendering import page, wants_fragment

SUGGESTED = 15

router = APIRouter()


@router.get("/leads")
def marked(
    request: Request, home: CurrentHome, user: User, status: str = "", start: Annotated[int, Query(ge=0)] = 0
) -> Response:
    leads = marks.list_leads(home, languages_of(home, user), status, slice(start, start + PAGE_LENGTH + 1))
    return page(
        request,
        "leads.html",
        leads=leads[:PAGE_LENGTH],
        more=start + PAGE_LENGTH if leads[PAGE_LENGTH:] else None,
        shown=status,
        counts=marks.status_counts(home),
        statuses=marks.STATUSES,
    )


@router.get("/leads/suggested")
def suggested(request: Request, home: CurrentHome, user: User, fresh: bool = False) -> Response:
    """The page comes at once with what is stored, and then asks for fresh ones."""
    found = (suggestions if fresh else stored_suggestions)(home, SUGGESTED)
    stories = stories_for(home, user, list(found.chances))
    return page(request, "leads_suggested.html", found=found, stories=stories)


@router.get("/leads/export.{format}")
def export(home: CurrentHome, user: User, format: Literal["csv", "xlsx"], status: str = "") -> Response:
    file = BytesIO()
    write_leads(home, marks.list_leads(home, languages_of(home, user), status, translate=True), file, format)
    return download(file, f"vedette-leads-{home.today()}.{format}")


@router.get("/leads/{development}")
def form(request: Request, home: CurrentHome, user: User, development: int) -> Response:
    story = story_for(home, user, development)
    return page(request, "lead.html", story=story, lead=marks.lead_of(home, story), statuses=marks.STATUSES)


@router.post("/leads/{development}")
def save(request: Request, home: CurrentHome, user: User, development: int, fields: Fields) -> Response:
    story = story_for(home, user, development)
    if "remove" in fields:
        marks.unmark(home, development)
    else:
        marks.mark(home, user, development, fields.get("party"), fields.get("note"), fields.get("status"))
    if wants_fragment(request):
        return page(request, "lead_actions.html", story=story, lead=marks.lead_of(home, story))
    return back_to(fields.get("back", "/leads"))
