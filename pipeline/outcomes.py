"""The two ways in which sending fails."""

from pipeline.errors import VedetteError


class Refused(VedetteError):
    """The message was certainly not delivered, so it is safe to try again."""


class Unreachable(Refused):
    """No message can be delivered this way at present."""


class Unconfirmed(VedetteError):
    """The message was handed over, and no answer came. It may have been delivered."""
