"""One story, and what its card asks for: votes and translations."""

from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel

from pipeline.desk.reading import other_developments, story_for, with_translation
from pipeline.desk.voting import Choice, vote
from pipeline.home import Home
from pipeline.stories import Story
from vedette.web.destinations import came_from
from vedette.web.guards import CurrentHome, User
from vedette.web.rendering import VERDICTS, page, wants_fragment

router = APIRouter()


class Ballot(BaseModel):
    """Whichever button was pressed."""

    choice: str = ""
    undo: str = ""


@router.get("/stories/{development}")
def show(request: Request, home: CurrentHome, user: User, development: int, vote: str = "") -> Response:
    story = story_for(home, user, development)
    others = other_developments(home, user, story)
    return page(request, "story.html", story=story, others=others, asked=vote if vote in VERDICTS else None)


@router.get("/stories/{development}/translation")
def translation(request: Request, home: CurrentHome, user: User, development: int) -> Response:
    return page(request, "translation.html", story=with_translation(home, user, story_for(home, user, development)))


@router.post("/stories/{development}/vote")
def cast(
    request: Request, home: CurrentHome, user: User, development: int, ballot: Annotated[Ballot, Form()]
) -> Response:
    return take_ballot(request, home, user, story_for(home, user, development), ballot)


def take_ballot(request: Request, home: Home, voter: str, story: Story, ballot: Ballot, **values: Any) -> Response:
    choice = Choice.parse(ballot.undo or ballot.choice)
    story, replaced = vote(home, voter, story, choice)
    if wants_fragment(request):
        undo = Choice(None) if ballot.undo or replaced == choice else replaced
        return page(request, "votes.html", story=story, undo=str(undo), voter=voter, **values)
    back = came_from(request, values.get("story_base") or f"/stories/{story.development}")
    return RedirectResponse(f"{back}#story-{story.development}", 303)
