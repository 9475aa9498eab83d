"""What stands between a request and a page: sign-in, CSRF checks and security headers."""

import hmac
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, HTTPException, Request
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pipeline.desk import access
from pipeline.home import Home

COOKIE = "vedette_session"
READING = ("GET", "HEAD")
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",  # a digest's address is its key
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}


class SignInNeeded(Exception):
    pass


class SecurityHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = "no-cache" if scope["path"].startswith("/static/") else "no-store"
                MutableHeaders(scope=message).update(HEADERS | {"Cache-Control": caching})
            await send(message)

        await self.app(scope, receive, send_with_headers)


def current_home(request: Request) -> Home:
    request.state.home = request.app.state.home.current()
    return request.state.home


CurrentHome = Annotated[Home, Depends(current_home)]


def visitor(request: Request, home: CurrentHome) -> str | None:
    secret = request.cookies.get(COOKIE)
    found = access.holder(home, secret, access.Kind.SESSION) if secret else None
    request.state.user = found and found.user
    return request.state.user


Visitor = Annotated[str | None, Depends(visitor)]


def csrf_token(request: Request) -> str:
    return hmac.new(request.cookies.get(COOKIE, "").encode(), b"csrf", "sha256").hexdigest()


async def signed_in(request: Request, user: Visitor) -> str:
    if user is None:
        raise SignInNeeded
    if request.method not in READING:
        given = request.headers.get("X-CSRF-Token") or (await request.form()).get("csrf")
        if not hmac.compare_digest(str(given).encode(errors="replace"), csrf_token(request).encode()):
            raise HTTPException(403, "This page is out of date. Reload it, and try again.")
    return user


User = Annotated[str, Depends(signed_in)]


async def refuse_other_sites(request: Request, home: CurrentHome) -> None:
    """Also protects the forms that come before a session, and so have no CSRF token."""
    if request.method in READING:
        return
    if site := request.headers.get("Sec-Fetch-Site"):
        ours = site in ("same-origin", "none")
    else:
        hosts = request.headers.get("Host"), urlsplit(home.settings.web.base_url or "//-").netloc
        ours = "Origin" not in request.headers or request.headers["Origin"].partition("://")[2] in hosts
    if not ours:
        raise HTTPException(403, "This request came from another site.")


async def refuse_nul(request: Request) -> None:
    """PostgreSQL cannot hold that character, or even compare with it."""
    values = list(request.query_params.multi_items())
    if request.method not in READING and not request.url.path.startswith("/api/"):
        values += [(name, str(value)) for name, value in (await request.form()).multi_items()]
    if any("\0" in value for _, value in values):
        raise HTTPException(422, "Text cannot hold a NUL character.")
