"""The application: its routes, and what a failure looks like."""

import logging
from importlib.metadata import version
from pathlib import Path
from urllib.parse import urlencode

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from sqlalchemy.exc import SQLAlchemyError
from starlette.exceptions import HTTPException
from starlette.middleware.gzip import GZipMiddleware

from pipeline.desk.live import LiveHome, Unavailable
from pipeline.desk.searching import MeaningIsOff
from pipeline.desk.voting import NotAboutThem
from pipeline.errors import UsageError, VedetteError
from pipeline.home import Home
from pipeline.runs import describe
from pipeline.signing import BadToken
from pipeline.stories import NotFound
from vedette.web import api
from vedette.web.destinations import came_from
from vedette.web.guards import SecurityHeaders, SignInNeeded, refuse_nul, refuse_other_sites, signed_in
from vedette.web.pages import (
    digest,
    keywords,
    leads,
    login,
    missed,
    model,
    preferences,
    report,
    search,
    sources,
    story,
    teach,
    today,
)
from vedette.web.rendering import page, wants_fragment

OPEN_PAGES = (login, digest)  # each checks its own token
PRIVATE_PAGES = (today, story, search, leads, report, teach, keywords, model, missed, sources, preferences)
NOTHING_HERE = "There is nothing at this address."

log = logging.getLogger(__name__)


def create_app(home: Home) -> FastAPI:
    app = FastAPI(
        title="Vedette",
        version=version("vedette"),
        description=api.__doc__ or "",
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
        max_body_size=2**20,
        dependencies=[Depends(refuse_nul)],
        generate_unique_id_function=lambda route: route.name,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.home = LiveHome(home)
    for module in (*OPEN_PAGES, *PRIVATE_PAGES):
        guards = [Depends(refuse_other_sites), *([Depends(signed_in)] if module in PRIVATE_PAGES else [])]
        app.include_router(module.router, dependencies=guards, include_in_schema=False)
    app.include_router(digest.unsubscribing, include_in_schema=False)
    app.include_router(api.router)
    app.add_api_route("/healthz", healthz, include_in_schema=False)
    # Only static files are compressed: a page's size would give away its secrets to whoever can put text on it.
    app.mount("/static", GZipMiddleware(StaticFiles(directory=Path(__file__).with_name("static"))))
    app.add_middleware(SecurityHeaders)
    app.add_exception_handler(SignInNeeded, ask_to_sign_in)
    for kind in (HTTPException, RequestValidationError, VedetteError, SQLAlchemyError):
        app.add_exception_handler(kind, show_failure)
    return app


def healthz(request: Request) -> dict[str, str]:
    request.app.state.home.check()
    return {"status": "ok"}


def ask_to_sign_in(request: Request, _: Exception) -> Response:
    back = request.url.path + ("?" + request.url.query if request.url.query else "")
    if request.method != "GET" or wants_fragment(request):
        back = came_from(request)
    address = "/login" if back == "/" else "/login?" + urlencode({"next": back})
    if wants_fragment(request):
        return PlainTextResponse("Please sign in again.", 401, {"HX-Redirect": address})
    return RedirectResponse(address, 303)


def show_failure(request: Request, error: Exception) -> Response:
    status, message = _status_and_message(error)
    headers = getattr(error, "headers", None)
    if request.url.path.startswith(("/api/", "/healthz")):
        if status == 405 and (allowed := api.allowed_methods(request.url.path)):
            headers = {"Allow": allowed}
        return JSONResponse({"detail": message}, status, headers)
    if wants_fragment(request):
        return PlainTextResponse(message, status, headers)
    return page(request, "failure.html", status=status, message=message)


def _status_and_message(error: Exception) -> tuple[int, str]:
    match error:
        case HTTPException(status_code=404):
            return 404, NOTHING_HERE
        case HTTPException():
            return error.status_code, error.detail
        case RequestValidationError() if error.errors()[0]["loc"][0] == "path":
            return 404, NOTHING_HERE
        case RequestValidationError():
            message = "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors()[:5])
            return 422, message.encode(errors="replace").decode()
        case NotFound() | BadToken():
            return 404, str(error)
        case NotAboutThem() | MeaningIsOff():
            return 409, str(error)
        case UsageError():
            return 422, str(error)
        case Unavailable() | SQLAlchemyError():  # strangers meet these too, so the cause stays in the log
            log.error("%s", describe(error))
            return 503, "Vedette cannot answer just now. The server's log says why."
    return 503, str(error)
