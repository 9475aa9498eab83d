"""Named locks that are free as soon as their process dies."""

import fcntl
import hashlib
import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from sqlalchemy import URL, NullPool, create_engine, func, select

_held: set[tuple[Path, str]] = set()
_held_guard = threading.Lock()


def _number(name: str) -> int:
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=7).digest())


@cache
def _descriptor(path: Path) -> int:
    # Never closed: closing any descriptor of a file drops all of this process's locks on it.
    return os.open(path, os.O_RDWR | os.O_CREAT, 0o600)


@contextmanager
def claim_in_file(path: Path, names: Iterable[str]) -> Iterator[set[str]]:
    """One byte a name. Forked children do not inherit record locks, but threads share them: hence `_held`."""
    mine = set()
    with _held_guard:
        for name in names:
            if (path, name) not in _held:
                with suppress(BlockingIOError, PermissionError):
                    fcntl.lockf(_descriptor(path), fcntl.LOCK_EX | fcntl.LOCK_NB, 1, _number(name))
                    _held.add((path, name))
                    mine.add(name)
    try:
        yield set(mine)
    finally:
        with _held_guard:
            for name in mine:
                fcntl.lockf(_descriptor(path), fcntl.LOCK_UN, 1, _number(name))
                _held.remove((path, name))


@contextmanager
def claim_in_postgres(url: URL, names: Iterable[str]) -> Iterator[set[str]]:
    """Advisory locks, on a connection of their own."""
    with create_engine(url, poolclass=NullPool, isolation_level="AUTOCOMMIT").connect() as connection:
        # By default, a machine that loses power would keep its locks for two hours.
        connection.exec_driver_sql("SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10")
        try:
            yield {name for name in names if connection.scalar(select(func.pg_try_advisory_lock(_number(name))))}
        finally:
            with suppress(Exception):  # a lost connection has freed them already
                connection.execute(select(func.pg_advisory_unlock_all()))
            connection.invalidate()
