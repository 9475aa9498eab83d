"""Where a form leads back to. That is always a page of this site."""

import re
from typing import Annotated

from fastapi import Request
from fastapi.responses import RedirectResponse
from pydantic import AfterValidator


def on_this_site(path: str) -> str:
    """Browsers read //host and /\\host as other sites, and skip blanks on the way."""
    return path if re.fullmatch(r"/(?!/)[!-\[\]-~]{0,2000}", path) else "/"


def came_from(request: Request, otherwise: str = "/") -> str:
    return on_this_site(re.sub(r"^https?://[^/]*", "", request.headers.get("Referer", otherwise)))


def back_to(path: str) -> RedirectResponse:
    return RedirectResponse(on_this_site(path), 303)


Destination = Annotated[str, AfterValidator(on_this_site)]
