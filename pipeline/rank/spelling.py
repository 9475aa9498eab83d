"""From a term back to the word that an item wrote."""

import re
from functools import cached_property, lru_cache

import regex

from pipeline.text import readable_terms, terms
from pipeline.text.characters import KATAKANA

CHARACTERS_READ = 12_000
MOST_TRIES = 8
_WORD = re.compile(r"[^\W_]+")
_JAPANESE_WORD = regex.compile(rf"\p{{Han}}{{1,8}}|[{KATAKANA}]+")  # hiragana between them are endings and particles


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

    def whole(self, term: str) -> str:
        """As `of`, but a pair of Japanese characters becomes the longest word that it touches."""
        word = self.of(term)
        if self.language != "ja" or len(term) != 2 or (start := self.text.find(term)) < 0:
            return word
        near = _JAPANESE_WORD.finditer(self.text, max(0, start - 20), start + 20)
        return max((each[0] for each in near if each.start() < start + 2 and each.end() > start), key=len, default=word)

    @cached_property
    def _all(self) -> dict[str, str]:
        return readable_terms(self.text, self.language)


_terms = lru_cache(maxsize=50_000)(terms)
