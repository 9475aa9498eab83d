"""What one item says: its language, the competitors that it is about, and its terms."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from pipeline.text import COMPETITOR, Matcher, detect_language
from pipeline.text.characters import base_language, clean
from pipeline.text.words import single_characters, terms_around

CHARACTERS_READ = 50_000  # of a text; the rest is stored, but not ranked or searched
HEADLINE = 120  # characters that stand in for a missing title
LEAD = 400  # characters
TITLE_WEIGHT = 8  # in search, a word of the title counts as this many in the text


def stable_hash(*values: object) -> int:
    return int.from_bytes(hashlib.blake2b(repr(values).encode(), digest_size=7).digest())


def language_of(title: str, text: str, stated: str | None, expected: Sequence[str]) -> str | None:
    code = base_language(stated)
    if len(code) == 2 and code.isascii() and code.isalpha():
        return code
    return detect_language(f"{title} {text[:1000]}", expected)


class Reading:
    def __init__(self, title: str, text: str, language: str | None, owner: str | None, matcher: Matcher) -> None:
        """`owner` is the competitor whose own source the item came from."""
        self.title, self.text = clean(title[:CHARACTERS_READ]), clean(text[:CHARACTERS_READ])
        self.language = language or ""
        self.owner = owner if owner in matcher.competitors else None
        self._watched = matcher.competitors
        self._body_start = len(self.title) + 3
        # No name runs across the bar.
        self.matches, self.refused = matcher.find(f"{self.title}\n|\n{self.text}", language, certain=self.owner)

    def prominences(self) -> dict[str, float]:
        """1 for a competitor that the item is about, down to 0.1 for one named once, far into the text."""
        starts = defaultdict(list)
        for match in self.matches:
            starts[match.competitor].append(match.start - self._body_start)
        found = {}
        for name, places in starts.items():
            in_headline = places[0] < (0 if self.title else HEADLINE)
            first = 0.5 if places[0] < LEAD else 0.1
            found[name] = 1.0 if in_headline else round(min(0.9, first + 0.1 * (len(places) - 1)), 1)
        return found | ({self.owner: 1.0} if self.owner else {})

    def still_valid(self, earlier: Mapping[str, float]) -> dict[str, float]:
        """Those of an earlier reading's competitors that are still watched, and that no rule now refuses."""
        return {name: value for name, value in earlier.items() if name in self._watched and name not in self.refused}

    def terms(self) -> tuple[list[str], list[str]]:
        in_title = [match for match in self.matches if match.start < self._body_start]
        in_text = [
            match._replace(start=match.start - self._body_start, end=match.end - self._body_start)
            for match in self.matches[len(in_title) :]
        ]
        return terms_around(self.title, self.language, in_title), terms_around(self.text, self.language, in_text)

    def search_weights(self, title: list[str], body: list[str]) -> Counter[str]:
        """What finds the item: its terms, its competitors under any of their names, and single ideographs."""
        weights = Counter(body)
        for term in title:
            weights[term] += TITLE_WEIGHT
        del weights[COMPETITOR]
        for match in self.matches:
            for term in (competitor_term(match.competitor), *terms_around(match.name, self.language, ())):
                weights[term] += TITLE_WEIGHT if match.start < self._body_start else 1
        if self.owner:
            weights[competitor_term(self.owner)] += 1
        if self.language in ("zh", "ja"):
            weights.update(single_characters("".join(weights)))
        return weights


def competitor_term(name: str) -> str:
    return f"@{name}"
