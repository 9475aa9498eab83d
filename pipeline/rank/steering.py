"""The analysts' rules for keywords. They are laid over whichever model is in use, so no training can undo them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from sqlalchemy import Connection

from models.classifier.objective import chance
from models.classifier.ranker import Ranker
from pipeline.rank.inputs import Items
from pipeline.store import models

BOOST = 1.5  # in log odds


@dataclass
class Rule:
    word: str
    language: str | None  # None: every language
    rule: str  # pin, boost or ban
    terms: dict[str, str]  # the word as terms, by language; "" stands for the other languages
    author: str = ""
    at: datetime | None = None

    @property
    def key(self) -> tuple[str, str]:
        return self.word.casefold(), self.language or ""

    def phrase(self, language: str) -> str:
        """What to look for among an item's terms; "" where the rule does not apply."""
        terms = self.terms.get(language, self.terms.get(""))
        return f" {terms} " if terms else ""


def load_rules(connection: Connection) -> list[Rule]:
    return [Rule(r.word, r.language or None, r.rule, r.terms, r.author, r.at) for r in models.rules(connection)]


def matches(items: Items, rules: Sequence[Rule]) -> Iterator[tuple[Rule, np.ndarray]]:
    """Each rule, with which of the items hold its word."""
    pairs = zip(items.documents.titles, items.documents.bodies, strict=True)
    texts = [f" {title} | {body} " for title, body in pairs] if rules else []
    for rule in rules:
        phrases = {language: rule.phrase(language) for language in set(items.languages)}
        wanted = zip(map(phrases.__getitem__, items.languages), texts, strict=True)
        yield rule, np.array([bool(phrase) and phrase in text for phrase, text in wanted], bool)


def steered_scores(ranker: Ranker, items: Items, rules: Sequence[Rule]) -> np.ndarray:
    """Pinned items keep their order above the threshold, and banned ones theirs far below it. A pin beats a ban."""
    held = {kind: np.zeros(len(items.ids), int) for kind in ("pin", "boost", "ban")}
    for rule, holders in matches(items, rules):
        held[rule.rule] += holders
    scores = chance(ranker.logits(items.documents) + BOOST * held["boost"])
    floor = (1 + ranker.threshold) / 2
    unpinned = np.where(held["ban"], scores * ranker.threshold / 100, scores)
    return np.where(held["pin"], floor + (1 - floor) * scores, unpinned)
