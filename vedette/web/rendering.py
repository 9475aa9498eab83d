"""The templates, and the little that they compute."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from pipeline import clock
from pipeline.desk.reading import languages_of
from pipeline.desk.voting import own_vote
from pipeline.formats import short_day
from pipeline.languages import language_name, reads
from pipeline.stories import is_link
from pipeline.templating import environment
from vedette.web.destinations import came_from
from vedette.web.guards import csrf_token

# Path, icon and name, by group.
NAVIGATION = {
    "Read": [
        ("/", "today", "Today"),
        ("/search", "search", "Search"),
        ("/leads", "leads", "Leads"),
        ("/report", "report", "Report"),
    ],
    "Steer": [("/teach", "teach", "Teach"), ("/keywords", "keywords", "Keywords"), ("/model", "model", "Model")],
    "Check": [("/missed", "missed", "Why did I miss this?"), ("/sources", "sources", "Sources")],
}
VERDICTS = {
    "relevant": "Relevant",
    "not_relevant": "Not relevant",
    "already_knew": "Already knew",
    "wrong_company": "Wrong company",
}


def wants_fragment(request: Request) -> bool:
    return "HX-Request" in request.headers


def page(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    """Renders a page or a fragment. `user` is who is signed in; `voter` is whose votes the story cards take."""
    home, user = getattr(request.state, "home", None), getattr(request.state, "user", None)
    context: dict[str, Any] = {
        "request": request,
        "home": home,
        "user": user,
        "voter": user,
        "story_base": "",
        "status": status,
    } | values
    if home and context["voter"] and status < 500:
        context["read_languages"] = languages_of(home, context["voter"])
    return HTMLResponse(templates.get_template(template).render(context), status)


@pass_context
def csrf(context: Context) -> Markup:
    return Markup('<input type="hidden" name="csrf" value="{}">').format(csrf_token(context["request"]))


def icon(name: str) -> Markup:
    return Markup('<svg class="icon" aria-hidden="true"><use href="/static/icons.svg#{}"/></svg>').format(name)


@pass_context
def when(context: Context, moment: datetime) -> str:
    home = context["home"]
    local, today = moment.astimezone(home.settings.timezone), home.today()
    if local.date() == today and moment <= clock.now():
        return f"{local:%H:%M}" if local.hour or local.minute else "Today"
    if (today - local.date()).days == 1:
        return "Yesterday"
    return short_day(local) + ("" if local.year == today.year else f" {local.year}")


def language_options(codes: Iterable[str]) -> list[tuple[str, str]]:
    """Codes and names, in the names' order."""
    return sorted(((code, language_name(code)) for code in codes), key=lambda pair: pair[1])


templates = environment("vedette.web")
templates.globals.update(NAVIGATION=NAVIGATION, VERDICTS=VERDICTS)
templates.globals.update(came_from=came_from, csrf=csrf, icon=icon, own_vote=own_vote, reads=reads)
templates.filters["when"] = when
templates.tests["link"] = is_link
