"""Gathers a period's stories into themes, and names them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection

from models import themes
from pipeline.extracts import shorten
from pipeline.home import Home
from pipeline.languages import reads
from pipeline.report.counting import Counted
from pipeline.store import prepared, scores, stories
from pipeline.store.database import batches
from pipeline.text import COMPETITOR, Matcher, readable_terms

TYPICAL = 40  # stories of a theme that are read for its name
WORDS_IN_A_NAME = 3
OPENING_TERMS = 25
UNSPACED = ("ja", "zh", "ko", "th")  # their terms are pairs of characters, which make no name


@dataclass(frozen=True)
class Theme:
    name: str
    stories: list[Counted]  # the most typical first


class Member(NamedTuple):
    """All that a story's theme depends on, beside its text."""

    development: int
    competitor: str
    languages: tuple[str, ...]


def gather_themes(home: Home, counted: Sequence[Counted], language: str) -> list[Theme]:
    if len(counted) < themes.FEWEST_STORIES:
        return []
    by_id = {story.development: story for story in counted}
    members = (Member(key, story.competitors[0], tuple(sorted(story.languages))) for key, story in by_id.items())
    found = _named_groups(home, tuple(sorted(members)), language, home.settings.model.meaning)
    return [Theme(name, [by_id[member.development] for member in group]) for name, group in found]


@lru_cache(maxsize=4)  # the page is drawn again after every pin and note
def _named_groups(
    home: Home, members: tuple[Member, ...], language: str, meaning: bool
) -> list[tuple[str, list[Member]]]:
    with home.db.read() as connection:
        points = themes.reduced(_vectors(connection, members, meaning), [[each.competitor for each in members]])
        found = themes.find_themes(points, themes.theme_count(len(members)))
        groups = [[members[row] for row in rows] for rows in found.members]
        return list(zip(_names(home, connection, groups, language), groups, strict=True))


def _vectors(connection: Connection, members: Sequence[Member], meaning: bool) -> np.ndarray:
    item_ids = [member.development for member in members]
    if meaning:
        return prepared.load_vectors(connection, item_ids)
    words = (pair for batch in batches(item_ids, 1000) for pair in prepared.load_words(connection, batch))
    return themes.word_vectors([{*title, *body[:OPENING_TERMS]} - {COMPETITOR} for title, body in words])


def _names(home: Home, connection: Connection, groups: Sequence[Sequence[Member]], language: str) -> list[str]:
    """The words that set each theme's headlines apart; failing that, its most typical headline."""
    headlines = [_headlines(connection, group, language) for group in groups]
    matcher = Matcher(home.settings.competitors)
    words = [[_words(title, code, matcher) for title, code in titles] for titles in headlines]
    telling = themes.telling_terms([[set(each) for each in theme] for theme in words], WORDS_IN_A_NAME)
    names = []
    for terms, theme, titles in zip(telling, words, headlines, strict=True):
        name = ", ".join(_usual_spelling([each[term] for each in theme if term in each]) for term in terms)
        names.append(name[:1].upper() + name[1:] or f"Like “{shorten(titles[0][0], 70)}”")
    return names


def _headlines(connection: Connection, group: Sequence[Member], language: str) -> list[tuple[str, str | None]]:
    """One for each typical story, with its language: the reader's, or else the theme's commonest."""
    told_in = Counter(code for story in group for code in story.languages)
    chosen = next((code for code in told_in if code and reads([language], code)), told_in.most_common(1)[0][0])
    typical = [story.development for story in group if chosen in story.languages][:TYPICAL]
    members = stories.members(connection, typical)
    rows = [min(members[key], key=lambda row: ((row.language or "") != chosen, row.id)) for key in typical]
    rows = list({row.story: row for row in reversed(rows)}.values())[::-1]  # a story's turns repeat its words
    written = scores.written(connection, [row.id for row in rows], 200)
    return [(written[row.id][0] or written[row.id][1], row.language) for row in rows]


def _words(title: str, language: str | None, matcher: Matcher) -> dict[str, str]:
    if language in UNSPACED:
        return {}
    words = readable_terms(title, language, matcher).items()
    return {term: word.lower() if title.isupper() else word for term, word in words if term.isalpha()}


def _usual_spelling(words: list[str]) -> str:
    usual = Counter(word.lower() for word in words).most_common(1)[0][0]
    return usual if usual in words else next(word for word in words if word.lower() == usual)
