"""Sources: how each is doing."""

from fastapi import APIRouter, Request, Response

from pipeline.collect.health import uncovered_competitors
from pipeline.desk.sources import source_reports
from vedette.web.guards import CurrentHome
from vedette.web.rendering import page

router = APIRouter()


@router.get("/sources")
def sources(request: Request, home: CurrentHome) -> Response:
    return page(request, "sources.html", reports=source_reports(home), uncovered=uncovered_competitors(home))
