"""Search, by words, by meaning, or for more like one story."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from pipeline.desk.listing import PAGE_LENGTH
from pipeline.desk.reading import story_for
from pipeline.desk.searching import MOST_RESULTS, By, search, similar
from vedette.web.guards import CurrentHome, User
from vedette.web.rendering import page

router = APIRouter()


@router.get("/search")
def results(
    request: Request,
    home: CurrentHome,
    user: User,
    q: str = "",
    by: By = "words",
    like: int | None = None,
    limit: Annotated[int, Query(ge=1, le=MOST_RESULTS)] = PAGE_LENGTH,
) -> Response:
    example = story_for(home, user, like) if like is not None else None
    stories = similar(home, user, example, limit) if example else search(home, user, q, by, limit)
    more = None
    if len(stories) == limit < MOST_RESULTS:
        query = request.url.include_query_params(limit=min(2 * limit, MOST_RESULTS)).query
        more = f"/search?{query}#story-{stories[-1].development}"
    return page(request, "search.html", q=q.strip(), by=by, like=example, stories=stories, more=more)
