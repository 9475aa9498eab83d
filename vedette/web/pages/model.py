"""Model: how it learned, how good it is, and what it could do without."""

from typing import Annotated, Literal

from fastapi import APIRouter, BackgroundTasks, Form, Query, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel

from pipeline.analysis import drawing, wording
from pipeline.analysis.report import MOST_SHOWN, SHOWN, model_report
from vedette.web.guards import CurrentHome
from vedette.web.rendering import page

router = APIRouter()


class Pruning(BaseModel):
    version: int
    kinds: list[Literal["keyword", "field", "source"]] = []


@router.get("/model")
def show(request: Request, home: CurrentHome, keywords: Annotated[int, Query(ge=1, le=MOST_SHOWN)] = SHOWN) -> Response:
    more = min(8 * keywords, MOST_SHOWN)
    return page(request, "model.html", report=model_report(home, keywords), more=more, draw=drawing, say=wording)


@router.post("/model/prune")
def prune(home: CurrentHome, later: BackgroundTasks, asked: Annotated[Pruning, Form()]) -> Response:
    from pipeline.analysis import pruning
    from pipeline.rank.score import score

    pruning.prune(home, asked.kinds, asked.version)
    later.add_task(score, home)
    return RedirectResponse("/model#pruning", 303)


@router.post("/model/restore")
def restore(home: CurrentHome, later: BackgroundTasks) -> Response:
    from pipeline.analysis import pruning
    from pipeline.rank.score import score

    pruning.restore(home)
    later.add_task(score, home)
    return RedirectResponse("/model#pruning", 303)
