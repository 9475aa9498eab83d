"""Headlines and extracts in the reader's language. Only what is shown is translated, once."""

import time
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace
from threading import Thread

from pipeline.extracts import shorten
from pipeline.home import Home
from pipeline.languages import language_name, reads
from pipeline.settings.delivery import Translation
from pipeline.store import translations
from pipeline.store.database import batches
from pipeline.stories import Story

TEXTS_PER_REQUEST = 16
LONGEST_TRANSLATION = 600


class Translator:
    """Has one allowance of time for all its work, so that a slow service holds up no digest. Never raises."""

    def __init__(self, home: Home, fetch: bool = True) -> None:
        self.home = home
        self.settings = home.settings.translation
        self.seconds_left = self.settings.timeout_seconds if self.settings and fetch else 0
        self.failures: dict[tuple[str, str], str] = {}  # by pair of languages

    def translated(self, stories: Sequence[Story], languages: Sequence[str]) -> list[Story]:
        foreign = [story for story in stories if not reads(languages, story.language)]
        if not self.settings or not foreign:
            return list(stories)
        target = languages[0]
        sources = {text: story.language or "" for story in foreign for text in (story.title, story.extract) if text}
        with self.home.db.read() as connection:
            known = translations.known(connection, sources, target)
        missing = defaultdict(list)
        for text, source in sources.items():
            if text not in known:
                missing[source].append(text)
        for source, texts in missing.items():
            for batch in batches(texts, TEXTS_PER_REQUEST):
                if self.seconds_left > 0 and (source, target) not in self.failures:
                    known |= self._fetch(self.settings, list(batch), source, target)
        return [
            replace(
                story,
                translated_title=known[story.title],
                translated_extract=known.get(story.extract),
                translated_into=target,
            )
            if known.get(story.title) and not reads(languages, story.language)
            else story
            for story in stories
        ]

    def notes(self) -> list[str]:
        causes = defaultdict(set)
        for (source, _), cause in self.failures.items():
            causes[cause].add(language_name(source))
        return [f"The translator left {', '.join(sorted(names))} as is: {cause}." for cause, names in causes.items()]

    def _fetch(self, settings: Translation, texts: list[str], source: str, target: str) -> dict[str, str]:
        from pipeline.translate.services import translate

        seconds, started = self.seconds_left, time.monotonic()
        reply: Future[list[str]] = Future()

        def ask() -> None:
            try:
                reply.set_result(translate(settings, texts, source, target, seconds))
            except ValueError as error:
                reply.set_exception(error)

        # A socket's timeout starts again with every byte; only a thread can be left behind on time.
        Thread(target=ask, daemon=True).start()
        try:
            fetched = dict(zip(texts, map(_tidy, reply.result(seconds)), strict=True))
        except (ValueError, TimeoutError) as error:
            self.failures[source, target] = str(error) or "it did not answer in time"
            return {}
        finally:
            self.seconds_left -= time.monotonic() - started
        with self.home.db.write() as connection:
            translations.save(connection, fetched, target)
        return fetched


def _tidy(text: str) -> str:
    return shorten(
        "".join(c for c in text if c.isspace() or not (c < " " or "\ud800" <= c <= "\udfff")), LONGEST_TRANSLATION
    )


def translated(home: Home, stories: Sequence[Story], languages: Sequence[str], fetch: bool) -> list[Story]:
    """Without `fetch`, only stored translations are used."""
    return Translator(home, fetch).translated(stories, languages)
