"""The report on a period, and the analyst's edits to it."""

from datetime import date
from functools import partial
from io import BytesIO
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Request, Response
from pydantic import Field

from pipeline.desk.reading import languages_of, story_for
from pipeline.home import Home
from pipeline.periods import Period, choose_period
from pipeline.report import editing, monthly
from pipeline.report.building import build_report
from pipeline.report.exporting import file_stem, write_report
from pipeline.report.writing import page_body, style_sheet
from vedette.web.destinations import back_to
from vedette.web.downloads import download
from vedette.web.forms import Choices, Fields
from vedette.web.guards import CurrentHome, User
from vedette.web.rendering import page

PERIODS = [
    ("7", "Last 7 days"),
    ("30", "Last 30 days"),
    ("90", "Last 90 days"),
    ("this", "This month"),
    ("last", "Last month"),
    ("dates", "Between dates"),
]

router = APIRouter()


class Asked(Choices):
    period: Literal["7", "30", "90", "this", "last", "dates"] = "30"
    since: date | None = None
    until: date | None = None
    translate: bool = Field(False, exclude=True)  # the page comes at once, and then asks for its translations

    def chosen(self, home: Home) -> Period:
        if self.period == "dates":
            return choose_period(home.today(), self.since, self.until)
        if self.period.isdigit():
            return choose_period(home.today(), days=int(self.period))
        return choose_period(home.today(), month=self.period)


@router.get("/report")
def show(request: Request, home: CurrentHome, user: User, choices: Annotated[Asked, Query()]) -> Response:
    report = build_report(home, choices.chosen(home), languages_of(home, user), choices.translate)
    return page(
        request,
        "report.html",
        report=report,
        body=partial(page_body, home, report),
        choices=choices,
        periods=PERIODS,
        subscribed=user in monthly.audience(home),
    )


@router.get("/report/style.css")
def style() -> Response:
    return Response(style_sheet(), media_type="text/css")


@router.get("/report/export.{format}")
def export(
    home: CurrentHome, user: User, format: Literal["html", "xlsx"], choices: Annotated[Asked, Query()]
) -> Response:
    period, file = choices.chosen(home), BytesIO()
    write_report(home, build_report(home, period, languages_of(home, user)), file, format)
    return download(file, f"{file_stem(period)}.{format}")


@router.get("/report/stories/{development}")
def form(request: Request, home: CurrentHome, user: User, development: int) -> Response:
    story = story_for(home, user, development)
    place, note = editing.mark_of(home, development)
    return page(request, "report_story.html", story=story, place=place, note=note)


@router.post("/report/stories/{development}")
def save(home: CurrentHome, user: User, development: int, fields: Fields) -> Response:
    editing.edit(home, user, story_for(home, user, development).development, fields.get("place"), fields.get("note"))
    return back_to(fields.get("back", "/report"))


@router.post("/report/monthly")
def subscribe(
    home: CurrentHome, user: User, wanted: Annotated[bool, Form()], back: Annotated[str, Form()] = "/report"
) -> Response:
    monthly.subscribe(home, user, wanted)
    return back_to(back)
