"""A home for a long-running server, which follows the edits to vedette.toml."""

import gc
import logging
from contextlib import suppress
from threading import Lock

from sqlalchemy.exc import SQLAlchemyError

from pipeline.desk.access import forget_removed_users
from pipeline.desk.listing import Filters, list_stories
from pipeline.desk.searching import search
from pipeline.errors import UsageError, VedetteError
from pipeline.home import Home
from pipeline.rank.keywords import learned_keywords
from pipeline.readers import LOCAL
from pipeline.runs import describe
from pipeline.settings import FILE_NAME, load_settings
from pipeline.store import state

log = logging.getLogger(__name__)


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


def warm_up(home: Home) -> None:
    """Loads the model, the tokenisers, the encoder and the vectors before a reader waits for them."""
    try:
        if list_stories(home, LOCAL, Filters()).stories:
            search(home, LOCAL, home.settings.interests[0], "words", 1)
            learned_keywords(home)
            if home.settings.model.meaning:
                search(home, LOCAL, home.settings.interests[0], "meaning", 1)
    except (VedetteError, SQLAlchemyError) as error:
        log.warning("%s", describe(error))
    gc.freeze()  # or every full collection walks all of that again, and holds up a page for a tenth of a second
