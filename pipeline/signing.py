"""Signed tokens for links, on a key that is generated on first use and kept in the database."""

import secrets
from datetime import timedelta
from typing import Any
from weakref import WeakKeyDictionary

from itsdangerous import BadData, TimestampSigner, URLSafeTimedSerializer

from pipeline import clock
from pipeline.errors import VedetteError
from pipeline.home import Home
from pipeline.store import state

KEY_NAME = "signing key"

_keys: WeakKeyDictionary[Home, str] = WeakKeyDictionary()


class BadToken(VedetteError):
    """The token was not made here, or not for this purpose."""


class ExpiredToken(BadToken):
    """The token is ours, but too old. `value` is what it was made for."""

    def __init__(self, value: Any) -> None:
        super().__init__("This link has expired.")
        self.value = value


class _Signer(TimestampSigner):
    def get_timestamp(self) -> int:
        return int(clock.now().timestamp())


def secret_key(home: Home) -> str:
    if home not in _keys:
        with home.db.read() as connection:
            key = state.get(connection, KEY_NAME)
        if not key:
            with home.db.write() as connection:
                key = state.set_default(connection, KEY_NAME, secrets.token_urlsafe(32))
        _keys[home] = key
    return _keys[home]


def _serializer(home: Home, purpose: str) -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(secret_key(home), salt=purpose, signer=_Signer)


def sign(home: Home, purpose: str, value: Any) -> str:
    return _serializer(home, purpose).dumps(value)


def verify(home: Home, purpose: str, token: str, max_age: timedelta | None = None) -> Any:
    """The signed value. Raises ExpiredToken, or BadToken for a forged one."""
    try:
        value, signed = _serializer(home, purpose).loads(token, return_timestamp=True)
    except (BadData, UnicodeError):
        raise BadToken("This link is not valid.") from None
    # Not the library's own check, which also refuses a token from a machine whose clock runs ahead.
    if max_age is not None and clock.now() - signed > max_age:
        raise ExpiredToken(value)
    return value
