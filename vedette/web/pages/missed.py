"""Why did I miss this?"""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from pipeline.desk.missed import add_link, trace
from pipeline.errors import UsageError, VedetteError
from vedette.web.guards import CurrentHome, User
from vedette.web.rendering import page

router = APIRouter()


@router.get("/missed")
def ask(request: Request, home: CurrentHome, user: User, url: str = "") -> Response:
    try:
        return page(request, "missed.html", url=url, trace=trace(home, user, url) if url.strip() else None)
    except UsageError as error:
        return page(request, "missed.html", 422, url=url, trace=None, problem=str(error))


@router.post("/missed")
def add(request: Request, home: CurrentHome, user: User, url: Annotated[str, Form()]) -> Response:
    try:
        add_link(home, url)
    except VedetteError as error:
        return page(request, "missed.html", 422, url=url, trace=trace(home, user, url), problem=str(error))
    return RedirectResponse("/missed?" + urlencode({"url": url}), 303)
