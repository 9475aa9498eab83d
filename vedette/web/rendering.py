"""The templates, and the little that they compute."""

from datetime import date, datetime
from pathlib import Path
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from pipeline import clock
from pipeline.desk.listing import languages_of
from pipeline.desk.voting import own_vote
from pipeline.languages import direction, language_name, reads
from pipeline.stories import is_link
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


def written_in(language: str | None) -> Markup:
    """A text's attributes. A browser's own guess fails on an Arabic headline that starts with a Latin name."""
    return Markup('lang="{}" dir="{}"').format(language or "", direction(language) if language else "auto")


@pass_context
def when(context: Context, moment: datetime) -> str:
    home = context["home"]
    local, today = moment.astimezone(home.settings.timezone), home.today()
    if local.date() == today and moment <= clock.now():
        return f"{local:%H:%M}" if local.hour or local.minute else "Today"
    if (today - local.date()).days == 1:
        return "Yesterday"
    return f"{local.day} {local:%b}" + ("" if local.year == today.year else f" {local.year}")


def long_day(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B %Y}"


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.globals |= {"NAVIGATION": NAVIGATION, "VERDICTS": VERDICTS}
templates.globals |= {function.__name__: function for function in (csrf, icon, written_in, own_vote, reads)}
templates.filters |= {function.__name__: function for function in (when, long_day, counted, language_name)}
templates.tests["link"] = is_link
