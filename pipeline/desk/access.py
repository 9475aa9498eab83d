"""Who may come in: the recipients, and whoever can run the command."""

import logging
from datetime import timedelta
from typing import NamedTuple
from urllib.parse import urlencode

from pipeline import clock
from pipeline.errors import UsageError, VedetteError
from pipeline.home import Home
from pipeline.readers import LOCAL
from pipeline.store import passes, state
from pipeline.store.passes import Kind

LINK_LIFE = timedelta(hours=1)
MAILS_PER_LINK_LIFE = 5  # so whoever is refused a mail has a link that still works
LINKS = (Kind.MAILED_LINK, Kind.PRINTED_LINK)
TOKENS = (Kind.TOKEN, Kind.READING_TOKEN)

SIGN_IN_MAIL = """Open this link to sign in to Vedette:

{link}

It works once, within an hour. If you did not ask for it, there is nothing to do.
"""

log = logging.getLogger(__name__)


class Holder(NamedTuple):
    user: str
    may_write: bool


def users(home: Home) -> set[str]:
    return {LOCAL, *(recipient.email for recipient in home.settings.recipients)}


def known_user(home: Home, address: str) -> str:
    if (user := address.strip().lower()) not in users(home):
        raise UsageError(f"{address} is not a recipient. Add the address under [[recipients]] in vedette.toml.")
    return user


def forget_removed_users(home: Home) -> None:
    """Listing an address again must not revive its old sessions and tokens."""
    with home.db.write() as connection:
        passes.keep_only(connection, users(home))


def holder(home: Home, secret: str, *kinds: Kind) -> Holder | None:
    with home.db.read() as connection:
        found = passes.find(connection, secret, kinds)
    return Holder(found.owner, found.kind != Kind.READING_TOKEN) if found and found.owner in users(home) else None


def note_served_address(home: Home, address: str) -> None:
    with home.db.write() as connection:
        state.put(connection, "served address", address)


def public_address(home: Home) -> str:
    """Never taken from a request, whose Host header anyone can write."""
    with home.db.read() as connection:
        served = state.get(connection, "served address")
    return home.settings.web.base_url or served or f"http://127.0.0.1:{home.settings.web.port}"


def sign_in_link(home: Home, user: str, base: str | None = None, kind: Kind = Kind.PRINTED_LINK) -> str:
    with home.db.write() as connection:
        secret = passes.issue(connection, kind, known_user(home, user), LINK_LIFE)
    return f"{base or public_address(home)}/login/{secret}"


def mail_sign_in_link(home: Home, address: str, destination: str) -> None:
    """Tells the caller nothing, so that a stranger cannot learn who is a recipient."""
    from pipeline.mail import send_text

    if (user := address.strip().lower()) not in users(home) - {LOCAL}:
        return
    with home.db.lock("sign-in mail"):
        with home.db.read() as connection:
            if passes.count_since(connection, Kind.MAILED_LINK, user, clock.now() - LINK_LIFE) >= MAILS_PER_LINK_LIFE:
                return
        link = sign_in_link(home, user, kind=Kind.MAILED_LINK)
    if destination != "/":
        link += "?" + urlencode({"next": destination})
    try:
        send_text(home, user, "Sign in to Vedette", SIGN_IN_MAIL.format(link=link))
    except VedetteError as error:
        log.error("The sign-in link for %s was not sent. %s", user, error)


def start_session(home: Home, link_secret: str) -> str | None:
    """Uses up a sign-in link."""
    with home.db.write() as connection:
        user = passes.spend(connection, link_secret, LINKS)
        if user is None or user not in users(home):
            return None
        return passes.issue(connection, Kind.SESSION, user, timedelta(days=home.settings.web.session_days))


def end_session(home: Home, secret: str) -> None:
    with home.db.write() as connection:
        passes.spend(connection, secret, [Kind.SESSION])


def create_token(home: Home, name: str, user: str, read_only: bool = False) -> str:
    if not name.strip():
        raise UsageError("A token needs a name.")
    with home.db.write() as connection:
        if any(token.name == name for token in passes.of_kinds(connection, TOKENS)):
            raise UsageError(f"There is a token named {name!r} already. Revoke it, or choose another name.")
        kind = Kind.READING_TOKEN if read_only else Kind.TOKEN
        return passes.issue(connection, kind, known_user(home, user), None, name)


def list_tokens(home: Home) -> list[dict[str, object]]:
    with home.db.read() as connection:
        return [
            {"name": row.name, "user": row.owner, "read_only": row.kind == Kind.READING_TOKEN, "created": row.created}
            for row in passes.of_kinds(connection, TOKENS)
            if row.owner in users(home)
        ]


def revoke_token(home: Home, name: str) -> None:
    with home.db.write() as connection:
        if not passes.delete_named(connection, name):
            raise UsageError(f"There is no token named {name!r}. `vedette token list` shows them.")
