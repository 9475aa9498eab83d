"""The one clock. The demo and the simulations move it, for child processes too."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

SHIFT = "VEDETTE_CLOCK_SHIFT"  # seconds


def now() -> datetime:
    return datetime.now(UTC) + timedelta(seconds=float(os.environ.get(SHIFT, 0)))


@contextmanager
def set_to(moment: datetime) -> Iterator[None]:
    """Runs the clock on from `moment`."""
    before = os.environ.get(SHIFT, "0")
    os.environ[SHIFT] = str((moment - datetime.now(UTC)).total_seconds())
    try:
        yield
    finally:
        os.environ[SHIFT] = before
