"""What the operator should know about deliveries."""

from datetime import timedelta
from urllib.parse import urlsplit

from sqlalchemy import Row

from pipeline.home import Home
from pipeline.settings import Settings
from pipeline.settings.delivery import is_loopback
from pipeline.store import deliveries
from pipeline.store.deliveries import State

LOCK = "the digest"
REMEMBERED = timedelta(days=7)


def base_url_warning(settings: Settings) -> str | None:
    if not settings.email or _stays_here(settings):
        return None
    host = urlsplit(settings.web.base_url or "").hostname
    if host and host != "0.0.0.0" and not is_loopback(host):
        return None
    fault = f"is {settings.web.base_url}" if host else "is not set"
    return (
        f"[web] base_url {fault}, so the digest's vote links open only on this machine, and without votes the model "
        "never learns. Set it to the address at which readers reach `vedette serve`."
    )


def _stays_here(settings: Settings) -> bool:
    """A server on this machine at one of mail's own ports is a relay. At any other, it is a test inbox."""
    email = settings.email
    return email is None or (is_loopback(email.host) and email.port not in (None, 25, 465, 587))


def describe(delivery: Row) -> str:
    what = f"The digest of {delivery.day} for {delivery.recipient}"
    cause = (delivery.error or "the run was interrupted").rstrip(".")
    if delivery.state in (State.REFUSED, State.PENDING):
        return f"{what} was not delivered: {cause}. The next run tries again."
    return (
        f"{what} may or may not have arrived: {cause}. "
        f"If it did not, run `vedette digest --resend {delivery.recipient}`."
    )


def delivery_warnings(home: Home) -> list[str]:
    """The last week's unknown outcomes, and the refusals that no later digest has made good."""
    with home.db.claim([LOCK]) as idle, home.db.read() as connection:
        recent = deliveries.since(connection, home.today() - REMEMBERED)
    newest = {(row.channel, row.recipient): row.id for row in recent}.values()
    unknown = (State.UNKNOWN, State.SENDING) if idle else (State.UNKNOWN,)
    refused = (State.REFUSED, State.PENDING) if idle else (State.REFUSED,)
    return [describe(row) for row in recent if row.state in unknown or (row.state in refused and row.id in newest)]
