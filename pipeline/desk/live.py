"""A home for a long-running server, which follows the edits to vedette.toml."""

from contextlib import suppress
from threading import Lock

from pipeline.desk.access import forget_removed_users
from pipeline.errors import UsageError, VedetteError
from pipeline.home import Home
from pipeline.settings import FILE_NAME, load_settings
from pipeline.store import state


class Unavailable(VedetteError):
    pass


class LiveHome:
    def __init__(self, home: Home) -> None:
        self._home, self._lock = home, Lock()
        self._loaded: bytes | None = None
        self.current()

    def current(self) -> Home:
        """Fails while the file is broken: the old settings might let in someone who has been removed."""
        path = self._home.path / FILE_NAME
        with self._lock:
            content = b""
            with suppress(OSError):  # load_settings names the cause
                content = path.read_bytes()
            if content != self._loaded:
                try:
                    self._home.settings = load_settings(path)
                except UsageError as error:
                    raise Unavailable(str(error)) from None
                forget_removed_users(self._home)
                self._loaded = content
        return self._home

    def check(self) -> None:
        """Raises unless both the settings and the database can be read."""
        with self.current().db.read() as connection:
            state.get(connection, "served address")
