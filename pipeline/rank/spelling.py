"""From a term back to the word that an item wrote."""

import re
from functools import cached_property, lru_cache

from pipeline.text import readable_terms, terms

CHARACTERS_READ = 12_000
MOST_TRIES = 8
_WORD = re.compile(r"[^\W_]+")


class Spelling:
    def __init__(self, title: str, text: str, language: str) -> None:
        self.text, self.language = f"{title}\n{text}", language
        self._lower = self.text.lower()

    def of(self, term: str) -> str:
        """Looks at the words that begin like the term, since reading a whole text costs a hundred times as much."""
        if len(term) <= 2 and not term.isascii() and term in self.text:  # a pair of characters
            return term
        start, beginning = -1, term[: max(3, len(term) - 2)]
        for _ in range(MOST_TRIES):
            if (start := self._lower.find(beginning, start + 1)) < 0:
                break
            word = _WORD.match(self.text, start)
            whole = word and not self.text[start - 1 : start].isalnum()
            if word and whole and (word[0].lower() == term or _terms(word[0], self.language) == [term]):
                return word[0]
        return self._all.get(term, term)

    @cached_property
    def _all(self) -> dict[str, str]:
        return readable_terms(self.text, self.language)


_terms = lru_cache(maxsize=50_000)(terms)
