"""A digest as a page, and unsubscribing. A signed link is all the access that these need, and all that they give."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Form, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from pipeline.desk.digests import OpenDigest, open_digest, subscriber
from pipeline.desk.reading import with_translation
from pipeline.readers import unsubscribe
from pipeline.signing import BadToken, ExpiredToken
from vedette.web.guards import CurrentHome, Visitor
from vedette.web.pages.story import Ballot, take_ballot
from vedette.web.rendering import page

PROPOSALS = ("relevant", "not_relevant")

router = APIRouter()
unsubscribing = APIRouter()  # mail providers post to it from their own sites (RFC 8058)


def from_token(home: CurrentHome, token: str) -> OpenDigest:
    try:
        return open_digest(home, token)
    except ExpiredToken:
        raise HTTPException(410, "This digest's link has expired. Reload the page to sign in.") from None


Digest = Annotated[OpenDigest, Depends(from_token)]


@router.get("/d/{token}")
def show(request: Request, home: CurrentHome, user: Visitor, token: str, story: str = "", vote: str = "") -> Response:
    asked = vote if vote in PROPOSALS else None
    try:
        digest = open_digest(home, token)
    except BadToken as error:
        back = f"/stories/{story}" + (f"?{urlencode({'vote': asked})}" if asked else "") if story.isdecimal() else "/"
        if user:
            return RedirectResponse(back, 303)
        status = 410 if isinstance(error, ExpiredToken) else 404
        return page(request, "login.html", status, next=back, notice=f"{error} Sign in to go on.")
    own = user == digest.sent.recipient  # then the cards lead on to the other pages
    return page(
        request,
        "digest.html",
        user=user if own else None,
        voter=digest.sent.recipient,
        story_base="" if own else f"/d/{token}",
        day=digest.sent.day,
        sections=digest.sections(),
        opened=story,
        asked=asked,
    )


@router.get("/d/{token}/stories/{development}/translation")
def translation(request: Request, home: CurrentHome, digest: Digest, development: int) -> Response:
    story = with_translation(home, digest.sent.recipient, digest.story(development))
    return page(request, "translation.html", story=story)


@router.post("/d/{token}/stories/{development}/vote")
def cast(
    request: Request, home: CurrentHome, digest: Digest, token: str, development: int, ballot: Annotated[Ballot, Form()]
) -> Response:
    return take_ballot(
        request, home, digest.sent.recipient, digest.story(development), ballot, story_base=f"/d/{token}"
    )


@unsubscribing.api_route("/unsubscribe/{token}", methods=["GET", "HEAD", "POST"])
def leave(request: Request, home: CurrentHome, token: str) -> Response:
    if request.method == "POST":
        unsubscribe(home, subscriber(home, token).email)
    return page(request, "unsubscribe.html", reader=subscriber(home, token))
