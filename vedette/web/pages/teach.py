"""Teach: the stories whose votes would help the model most."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response

from pipeline.desk.teaching import stories_to_teach
from vedette.web.guards import CurrentHome, User
from vedette.web.rendering import page

MOST_SEEN = 100

router = APIRouter()


@router.get("/teach")
def teach(
    request: Request,
    home: CurrentHome,
    user: User,
    seen: Annotated[list[int], Query(default_factory=list, max_length=MOST_SEEN)],
) -> Response:
    """`seen` are the stories of the queues before, so that those that were skipped do not come straight back."""
    queue = stories_to_teach(home, user, seen)
    seen = [*seen, *(story.development for story in queue)][-MOST_SEEN:]
    return page(request, "teach.html", stories=queue, more="/teach?" + urlencode({"seen": seen}, doseq=True))
