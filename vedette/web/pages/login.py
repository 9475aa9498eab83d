"""Signing in and out."""

from typing import Annotated

from fastapi import APIRouter, BackgroundTasks, Form, Request, Response
from fastapi.responses import RedirectResponse

from pipeline.desk import access
from vedette.web.destinations import Destination
from vedette.web.guards import COOKIE, CurrentHome, User, Visitor
from vedette.web.rendering import page

router = APIRouter()


@router.get("/login")
def offer(request: Request, user: Visitor, next: Destination = "/") -> Response:
    return RedirectResponse(next, 303) if user else page(request, "login.html", next=next)


@router.post("/login")
def mail_link(
    request: Request,
    home: CurrentHome,
    later: BackgroundTasks,
    email: Annotated[str, Form(max_length=320)],
    next: Annotated[Destination, Form()] = "/",
) -> Response:
    if not home.settings.email:
        return page(request, "login.html", next=next)
    later.add_task(access.mail_sign_in_link, home, email, next)  # so the reply takes as long for any address
    return page(request, "login.html", next=next, sent=email)


@router.get("/login/{secret}")
def confirm(request: Request, home: CurrentHome, user: Visitor, secret: str, next: Destination = "/") -> Response:
    """Mail scanners open links, so only the button on this page uses one up."""
    if holder := access.holder(home, secret, *access.LINKS):
        return page(request, "login.html", next=next, holder=holder.user)
    return RedirectResponse(next, 303) if user else _spent(request, next)


@router.post("/login/{secret}")
def sign_in(request: Request, home: CurrentHome, secret: str, next: Destination = "/") -> Response:
    if not (session := access.start_session(home, secret)):
        return _spent(request, next)
    web = home.settings.web
    # A proxy that ends HTTPS may not say so.
    secure = request.url.scheme == "https" or web.is_https_host(request.url.hostname)
    response = RedirectResponse(next, 303)
    response.set_cookie(COOKIE, session, web.session_days * 86400, secure=secure, httponly=True, samesite="lax")
    return response


@router.post("/logout")
def sign_out(request: Request, home: CurrentHome, _: User) -> Response:
    access.end_session(home, request.cookies[COOKIE])
    response = RedirectResponse("/login", 303)
    response.delete_cookie(COOKIE)
    return response


def _spent(request: Request, destination: str) -> Response:
    return page(request, "login.html", 410, next=destination, notice="That link has been used, or has expired.")
