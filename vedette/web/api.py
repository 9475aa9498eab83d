"""Stories, search and labels. `vedette token create NAME` makes the token to send as `Authorization: Bearer TOKEN`."""

from datetime import date
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Path, Query, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BeforeValidator
from starlette.routing import Route

from pipeline.desk import access, listing, searching, voting
from pipeline.desk.listing import PAGE_LENGTH, Filters, VoteFilter
from pipeline.desk.reading import story_for
from pipeline.search import LONGEST_QUERY
from pipeline.store.stories import LARGEST_ID
from vedette.web.cursors import Cursor, cursor_of, place_of
from vedette.web.guards import READING, CurrentHome
from vedette.web.shapes import Labelled, LabelPage, NewLabel, NewVote, Problem, Stories, Story, StoryPage, Text

PROBLEMS = {
    400: "The body is not JSON.",
    401: "The token is missing, unknown or revoked.",
    403: "The token is read-only.",
    404: "There is no such story or link.",
    409: "The request does not fit this story, or this home's settings.",
    413: "The body is over 1 MB.",
    422: "A parameter is not valid.",
    503: "The database or the settings cannot be read.",
}


def problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    plain: dict[str, Any] = {
        "content": {"text/plain": {}}
    }  # an oversized body is turned away before it reaches the application
    return {
        each: {"description": PROBLEMS[each], **(plain if each == 413 else {"model": Problem})} for each in statuses
    }


def token_holder(
    request: Request,
    home: CurrentHome,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
) -> str:
    if not bearer or not (holder := access.holder(home, bearer.credentials, *access.TOKENS)):
        raise HTTPException(401, PROBLEMS[401], {"WWW-Authenticate": "Bearer"})
    if request.method not in READING and not holder.may_write:
        raise HTTPException(403, PROBLEMS[403])
    return holder.user


User = Annotated[str, Depends(token_holder)]
Day = Annotated[date, BeforeValidator(date.fromisoformat)]  # pydantic would take a number for a timestamp
StoryId = Annotated[int, Path(ge=1, le=LARGEST_ID)]
Limit = Annotated[int, Query(ge=1, le=searching.MOST_RESULTS)]

router = APIRouter(prefix="/api", dependencies=[Depends(token_holder)], responses=problems(401, 422, 503))


def allowed_methods(path: str) -> str:
    """For a 405: the framework lists only the first route that has the path."""
    routes = (route for route in router.routes if isinstance(route, Route) and route.path_regex.match(path))
    return ", ".join(sorted({method for route in routes for method in route.methods or ()}))


@router.get("/stories")
def list_stories(
    home: CurrentHome,
    user: User,
    since: Annotated[Day | None, Query(description="The first day, in the home's time zone.")] = None,
    until: Annotated[Day | None, Query(description="The last day.")] = None,
    competitor: Annotated[Text | None, Query(description="A name, or `-` for stories that name none.")] = None,
    language: Text | None = None,
    source: Text | None = None,
    vote: Annotated[VoteFilter | None, Query(description="Anyone's verdict, or `unvoted` by the token's user.")] = None,
    after: Cursor | None = None,
    limit: Limit = PAGE_LENGTH,
) -> StoryPage:
    """The best first. With no dates, those of the latest day that brought news."""
    filters = Filters("dates" if since or until else "latest", since, until, competitor, language, source, vote)
    found = listing.list_stories(home, user, filters, place_of(after), limit)
    return StoryPage(stories=list(map(Story.of, found.stories)), next=cursor_of(found.next) if found.next else None)


@router.get("/stories/{id}", responses=problems(404))
def get_story(home: CurrentHome, user: User, id: StoryId) -> Story:
    return Story.of(story_for(home, user, id))


@router.get("/stories/{id}/similar", responses=problems(404))
def similar_stories(home: CurrentHome, user: User, id: StoryId, limit: Limit = PAGE_LENGTH) -> Stories:
    return Stories(stories=list(map(Story.of, searching.similar(home, user, story_for(home, user, id), limit))))


@router.put("/stories/{id}/vote", responses=problems(400, 403, 404, 409, 413))
def vote(home: CurrentHome, user: User, id: StoryId, vote: NewVote) -> Story:
    """Replaces the vote of the token's user."""
    choice = voting.Choice(vote.verdict, vote.competitor)
    return Story.of(voting.vote(home, user, story_for(home, user, id), choice)[0])


@router.delete("/stories/{id}/vote", responses=problems(403, 404))
def withdraw_vote(home: CurrentHome, user: User, id: StoryId) -> Story:
    return Story.of(voting.vote(home, user, story_for(home, user, id), voting.Choice(None))[0])


@router.get("/search", responses=problems(409))
def search(
    home: CurrentHome,
    user: User,
    q: Annotated[Text, Query(max_length=LONGEST_QUERY)],
    by: searching.By = "words",
    limit: Limit = PAGE_LENGTH,
) -> Stories:
    return Stories(stories=list(map(Story.of, searching.search(home, user, q, by, limit))))


@router.get("/labels")
def list_labels(
    home: CurrentHome,
    after: Annotated[int, Query(ge=0, le=LARGEST_ID)] = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
) -> LabelPage:
    """Every vote and imported label, the oldest first. An author's newest for a link is the one that stands."""
    rows = voting.vote_history(home, after, limit)
    return LabelPage.model_validate({"labels": rows, "next": rows[-1]["id"] if len(rows) == limit else None})


@router.post("/labels", responses=problems(400, 403, 404, 413))
def label_link(home: CurrentHome, user: User, label: NewLabel) -> Labelled:
    """Labels every item with this link."""
    return Labelled(items=len(voting.label_link(home, user, label.url, label.relevant)))
