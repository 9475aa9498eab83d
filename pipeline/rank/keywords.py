"""What the model has learned about words, and the rules with which analysts steer it."""

from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from sqlalchemy import Connection

from pipeline import clock
from pipeline.errors import UsageError
from pipeline.home import Home
from pipeline.rank.inputs import load_items
from pipeline.rank.score import score_items
from pipeline.rank.spelling import CHARACTERS_READ, Spelling
from pipeline.rank.steering import Rule, load_rules, steered_scores
from pipeline.rank.stored import StoredModel, model_in_use
from pipeline.store import models, scores
from pipeline.text import COMPETITOR, Matcher, terms
from pipeline.text.characters import base_language
from pipeline.text.stems import SLAVIC, SNOWBALL

RULES = ("pin", "boost", "ban")
LONGEST_WORD, MOST_RULES = 100, 500
SHOWN = 20  # words for, and as many against, in each language
RESCORED_AT_ONCE = 50_000  # the newest items; the next `score` does the rest


@dataclass
class Keyword:
    word: str
    weight: float  # what it adds to a story's log odds, on average; below 0 it counts against
    stories: int  # how many of the model's examples in this language hold it


_learned: WeakKeyDictionary[Home, tuple[int, dict[str, list[Keyword]]]] = WeakKeyDictionary()


def learned_keywords(home: Home) -> dict[str, list[Keyword]]:
    """For each language, the words that count most for a story, strongest first, down to those most against."""
    with home.db.read() as connection:
        if not (model := model_in_use(home, connection)):
            return {}
        if _learned.get(home, (None,))[0] != model.version:
            _learned[home] = model.version, _by_language(connection, model)
    return _learned[home][1]


def _by_language(connection: Connection, model: StoredModel) -> dict[str, list[Keyword]]:
    ranker, check = model.ranker, model.check
    item_ids = np.union1d(check.example_ids, check.item_ids[-1000:]).tolist()
    items = load_items(connection, item_ids, model.reads_vectors)
    keywords = ranker.space.features(items.documents).weighted(ranker.gains)
    languages, found = np.array(items.languages), {}
    for language in sorted(set(items.languages) - {""}, key=lambda code: (-items.languages.count(code), code)):
        rows = np.flatnonzero(languages == language)
        held = keywords[rows].tocsc()
        holders = np.diff(held.indptr)
        means = held.sum(axis=0) * ranker.weights.keywords / np.maximum(holders, 1)
        # A word's standing also grows with the number of stories that it moves.
        ranked = [int(c) for c in np.argsort(-means * np.sqrt(holders)) if abs(means[c]) > 0.005]
        ranked = [c for c in ranked if (term := ranker.space.vocabulary[c]) != COMPETITOR and not term[0].isdigit()]
        columns = [c for c in ranked[:SHOWN] if means[c] > 0] + [c for c in ranked[-SHOWN:] if means[c] < 0]
        holder_ids = [items.ids[rows[held.indices[held.indptr[column]]]] for column in columns]
        written = scores.written(connection, holder_ids, CHARACTERS_READ)
        words = [
            Keyword(Spelling(*written[key], language).of(ranker.space.vocabulary[c]), float(means[c]), int(holders[c]))
            for c, key in zip(columns, holder_ids, strict=True)
        ]
        if words:
            found[language] = sorted(words, key=lambda keyword: -keyword.weight)
    return found


def rules(home: Home) -> list[Rule]:
    with home.db.read() as connection:
        return load_rules(connection)


def preview_rule(
    home: Home, word: str, language: str | None, rule: str | None, item_ids: Sequence[int]
) -> dict[int, float]:
    """The scores that these items would have after `save_rule`. Nothing is stored."""
    proposed = _rule(home, word, language, rule)
    with home.db.read() as connection:
        if not (model := model_in_use(home, connection)):
            return {}
        others = [other for other in load_rules(connection) if other.key != proposed.key]
        items = load_items(connection, item_ids, model.reads_vectors)
    values = steered_scores(model.ranker, items, [*others, proposed] if rule else others)
    return dict(zip(items.ids, values.tolist(), strict=True))


def save_rule(home: Home, word: str, language: str | None, rule: str | None, author: str) -> None:
    """Pins, boosts or bans a word or phrase in one language, or with None in all. A rule of None removes it."""
    saved = _rule(home, word, language, rule)
    values = {"word": saved.word, "terms": saved.terms, "rule": rule, "author": author, "at": clock.now()}
    with home.db.write() as connection:
        if rule and sum(other.key != saved.key for other in load_rules(connection)) >= MOST_RULES:
            raise UsageError(f"There are {MOST_RULES} keyword rules already. Remove one first.")
        models.set_rule(connection, *saved.key, values if rule else None)
    with home.db.read() as connection:
        phrases = sorted(set(saved.terms.values()) - {""})
        item_ids = scores.holding(connection, phrases, RESCORED_AT_ONCE) if phrases else []
    score_items(home, item_ids)


def _rule(home: Home, word: str, language: str | None, rule: str | None) -> Rule:
    word, language = " ".join(word.replace("\0", " ").split()), base_language(language) or None
    if rule is not None and rule not in RULES:
        raise UsageError(f"A keyword's rule is pin, boost or ban, not {rule!r}.")
    if len(word) > LONGEST_WORD:
        raise UsageError(f"A keyword can have up to {LONGEST_WORD} characters.")
    # Each language stems in its own way, and those with no stemmer in one more.
    known = {"en", *map(base_language, home.settings.languages)}
    every = {"ja", "ko", "th", "tr", "zh", *SNOWBALL, *SLAVIC, *known}
    matcher = Matcher(home.settings.competitors)
    found = {code: terms(word, code, matcher) for code in ([language] if language else every)}
    if rule and any(set(each) == {COMPETITOR} for each in found.values()):
        raise UsageError(f"“{word}” is a competitor. Choose competitors in your preferences, not as keywords.")
    if rule and not any(each for code, each in found.items() if language or code in known):
        raise UsageError(f"“{word}” is too common or too short to be a keyword." if word else "Give a word.")
    other = {} if language else {"": " ".join(terms(word, "und", matcher))}
    return Rule(word, language, rule or "", {code: " ".join(each) for code, each in found.items()} | other)
