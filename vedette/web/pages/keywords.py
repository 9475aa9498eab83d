"""Keywords: what the model has learned, and the rules that steer it."""

from typing import Annotated, Any, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field

from pipeline.desk.listing import known_languages
from pipeline.desk.steering import preview
from pipeline.errors import UsageError
from pipeline.languages import base
from pipeline.rank.keywords import learned_keywords, rules, save_rule
from pipeline.rank.versions import model_status
from vedette.web.guards import CurrentHome, User
from vedette.web.rendering import language_options, page

router = APIRouter()


class Proposal(BaseModel):
    word: str = ""
    language: str = Field("", pattern=r"^[a-z]{0,3}$")  # empty: all
    rule: Literal["pin", "boost", "ban", "remove"] = "boost"
    tab: str = ""  # the language whose learned words are shown

    @property
    def parts(self) -> tuple[str, str | None, str | None]:
        return self.word, self.language or None, None if self.rule == "remove" else self.rule


@router.get("/keywords")
def show(request: Request, home: CurrentHome, user: User, proposal: Annotated[Proposal, Query()]) -> Response:
    outcome: dict[str, Any] = {"preview": None, "problem": None}
    try:
        outcome["preview"] = preview(home, user, *proposal.parts) if proposal.word.strip() else None
    except UsageError as error:
        outcome["problem"] = str(error)
    learned = learned_keywords(home)
    tab = next((code for code in (proposal.tab, base(home.settings.languages[0]), *learned) if code in learned), "")
    return page(
        request,
        "keywords.html",
        proposal=proposal,
        learned=learned,
        tab=tab,
        rules=rules(home),
        model=model_status(home),
        languages=language_options({*learned, *known_languages(home)}),
        **outcome,
    )


@router.post("/keywords")
def save(home: CurrentHome, user: User, proposal: Annotated[Proposal, Form()]) -> Response:
    save_rule(home, *proposal.parts, user)
    return RedirectResponse("/keywords?" + urlencode({"tab": proposal.tab}), 303)
