"""Access tokens for Microsoft 365 and Gmail."""

from urllib.parse import quote

from pipeline.outcomes import Unreachable
from pipeline.settings.delivery import OAuth

TOKEN_URLS = {
    "microsoft": "https://login.microsoftonline.com/{tenant}/oauth2/v2.0/token",
    "google": "https://oauth2.googleapis.com/token",
}
MICROSOFT_SCOPE = "https://outlook.office365.com/.default"
TIMEOUT_SECONDS = 30


def access_token(settings: OAuth) -> str:
    """Microsoft 365 knows Vedette as an application; Gmail acts for the user who gave the refresh token."""
    import httpx

    form = {"client_id": settings.client_id, "client_secret": settings.client_secret.get_secret_value()}
    if settings.provider == "microsoft":
        form |= {"grant_type": "client_credentials", "scope": MICROSOFT_SCOPE}
    else:
        form |= {"grant_type": "refresh_token", "refresh_token": settings.refresh_token.get_secret_value()}
    if missing := [name for name, value in form.items() if not value]:
        raise Unreachable(f"OAuth needs VEDETTE_EMAIL__OAUTH__{missing[0].upper()}")
    url = settings.token_url or TOKEN_URLS[settings.provider].format(tenant=quote(settings.tenant or "", safe=""))
    try:
        reply = httpx.post(url, data=form, timeout=TIMEOUT_SECONDS).json()
    except (httpx.HTTPError, ValueError) as error:
        raise Unreachable(f"no OAuth token could be had ({type(error).__name__})") from None
    match reply:
        case {"access_token": str(token)}:
            return token
        case {"error": str(code)}:  # its description may quote the request
            raise Unreachable(f"the OAuth token was refused ({code[:60]}). Check [email.oauth] and its secrets")
    raise Unreachable("the OAuth server's reply holds no token")
