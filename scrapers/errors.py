"""Why something could not be had, in words for the user. They name hosts, never addresses, which may hold secrets."""

LIMIT_MB = 20  # for one reply, unpacked


class Failure(Exception):
    def __init__(self, reason: str, status: int | None = None, wait_seconds: float = 0) -> None:
        super().__init__(reason)
        self.status = status
        self.wait_seconds = wait_seconds  # how long the server asked to be left alone


class Refused(Failure):
    """Our own rules forbid it, so trying again is pointless."""


class Blocked(Refused):
    """robots.txt forbids it."""
