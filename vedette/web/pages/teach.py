"""Teach: the stories whose votes would help the model most."""

from fastapi import APIRouter, Request, Response

from pipeline.desk.reading import stories_of_items
from pipeline.rank.teach import teach_queue
from vedette.web.guards import CurrentHome, User
from vedette.web.rendering import page

QUEUE_LENGTH = 10

router = APIRouter()


@router.get("/teach")
def teach(request: Request, home: CurrentHome, user: User) -> Response:
    return page(request, "teach.html", stories=stories_of_items(home, user, teach_queue(home, QUEUE_LENGTH)))
