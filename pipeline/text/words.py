"""From text to terms: stems in scripts with spaces, and pairs of characters in the others."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import regex

from pipeline.text.characters import PAIRED, SPACED, base_language, clean
from pipeline.text.names import KOREAN_PARTICLES, Match, Matcher
from pipeline.text.stems import stem

COMPETITOR = "_competitor_"  # no word can give this term
LONGEST_WORD = 40

_TOKENS = regex.compile(rf"([{PAIRED}]+)|(\d+(?:[.,]\d+)+|{SPACED}+(?:['’]{SPACED}+)*)", regex.V1)
_PARTICLE = regex.compile(rf"(?<=\p{{Hangul}}{{2}})(?:{KOREAN_PARTICLES})$")
_HIRAGANA = regex.compile(r"\p{Hiragana}+")
_IDEOGRAPH = regex.compile(r"\p{Han}")
_ELISION = regex.compile(r"^(?:[cdjlmnst]|qu|dell|all|nell|sull|dall|un)'", regex.IGNORECASE)


def terms(text: str, language: str | None, matcher: Matcher | None = None) -> list[str]:
    """In their order, without stop words. With a matcher, each competitor's name becomes COMPETITOR."""
    text = clean(text)
    return terms_around(text, base_language(language), matcher.find(text, language).matches if matcher else ())


def readable_terms(text: str, language: str | None, matcher: Matcher | None = None) -> dict[str, str]:
    """Each term, with the first word that gave it."""
    text, base = clean(text), base_language(language)
    matches = matcher.find(text, language).matches if matcher else []
    readable = {COMPETITOR: text[matches[0].start : matches[0].end]} if matches else {}
    for piece in _between(text, matches):
        for term, word in _read(piece, base):
            readable.setdefault(term, word)
    return readable


def terms_around(text: str, language: str, matches: Sequence[Match]) -> list[str]:
    """The terms of a clean text whose names are known."""
    found: list[str] = []
    for piece in _between(text, matches):
        for chunk in piece.split():
            found += (_cached_terms if len(chunk) < 24 else _terms)(chunk, language)
        found.append(COMPETITOR)
    return found[:-1]


def _between(text: str, matches: Sequence[Match]) -> Iterator[str]:
    start = 0
    for match in matches:
        yield text[start : match.start]
        start = match.end
    yield text[start:]


def _terms(chunk: str, language: str) -> tuple[str, ...]:
    return tuple([term for term, _ in _read(chunk, language)])


_cached_terms = lru_cache(maxsize=150_000)(_terms)


def _read(text: str, language: str) -> Iterator[tuple[str, str]]:
    for run, word in _TOKENS.findall(text):
        if run:
            if language == "ko":
                run = _PARTICLE.sub("", run)
            for start in range(max(1, len(run) - 1)):
                pair = run[start : start + 2]
                # Among other characters, hiragana alone are endings and particles.
                if not (min(pair) >= "ぁ" and max(pair) <= "ゟ") or (len(run) > 1 and _HIRAGANA.fullmatch(run)):
                    yield pair, pair
            continue
        if "'" in word or "’" in word:
            word = _without_clitics(word.replace("’", "'"), language)
        lower = (word.replace("I", "ı") if language == "tr" else word).replace("İ", "i").lower()
        if (1 < len(word) <= LONGEST_WORD or word.isdigit()) and (term := stem(lower, language)):
            yield term.replace(",", "."), word


def _without_clitics(word: str, language: str) -> str:
    if language == "uk":  # where the apostrophe is a letter
        return word.replace("'", "")
    if word.lower().endswith("n't"):
        return ""
    head, _, tail = _ELISION.sub("", word).partition("'")
    return head if len(head) > 1 or len(tail) < 3 else tail


def single_characters(text: str) -> set[str]:
    """The ideographs, each of which may be a word by itself."""
    return set(_IDEOGRAPH.findall("".join(set(text))))
