"""What a headline gives away: the names and numbers that it turns on, and how far the matter has come."""

import tomllib
from functools import cache
from importlib.resources import files

import regex
from babel import Locale

from pipeline.text.characters import PAIRED, SPACED, unaccented
from pipeline.text.stems import is_common_word, stop_words
from pipeline.text.words import COMPETITOR, terms_around

REVERSALS = 3  # the first stages in stages.toml
CASELESS = ("ar", "he", "ja", "ko", "th", "zh")

_WORDS = regex.compile(rf"\d+(?:[.,]\d+)+|{SPACED}+", regex.V1)
_UNSPACED = regex.compile(f"[{PAIRED}]")


def particulars(headline: str, headline_terms: list[str], language: str) -> set[str]:
    """The terms that say which one is meant: numbers, and names as far as capitals tell them, or else countries."""
    words = _WORDS.findall(headline)
    long_words = [word for word in words if len(word) > 3 and word.isalpha()]
    capitals_tell = language != "de" and (
        _UNSPACED.search(headline) or 3 * sum(map(str.islower, long_words)) >= len(long_words)
    )
    if capitals_tell:
        chosen = [word for word in words[0 if _UNSPACED.search(headline) else 1 :] if word.lower() != word]
    else:  # every noun has a capital: take those that no dictionary has, and a closing "in Poland"
        capitals = [word for word in words if word[0].isupper()]
        chosen = [word for word in capitals if not is_common_word(word.lower(), language)]
        if len(words) > 1 and words[-1] in capitals and words[-2].lower() in stop_words(language):
            chosen.append(words[-1])
    chosen += [word for word in words if not word.isalpha() and any(map(str.isdigit, word))]
    if language in CASELESS:
        chosen += [country for country in _countries(language) if country in headline]
    return set(terms_around(" ".join(chosen), language, ())) & set(headline_terms) - {COMPETITOR}


def stage_of(headline: str, language: str) -> int:
    """The number of a stage in stages.toml, negative for a reversal; 0 where the headline tells none."""
    plain = unaccented(headline).lower()
    # A short English headline full of names is often taken for another language.
    stages = (stage for code in dict.fromkeys((language, "en")) for stage in enumerate(_cues(code), 1))
    number = next((number for number, cues in stages if cues.search(plain)), 0)
    return -number if number <= REVERSALS else number


@cache
def _countries(language: str) -> list[str]:
    return list(Locale(language).territories.values())


@cache
def _cues(language: str) -> list[regex.Pattern[str]]:
    stages = tomllib.loads((files("pipeline.text") / "stages.toml").read_text(encoding="utf-8"))
    return [
        regex.compile("|".join(map(_cue_pattern, stage[language].split(", "))))
        for stage in stages.values()
        if language in stage
    ]


def _cue_pattern(cue: str) -> str:
    if _UNSPACED.match(cue):
        return cue
    return ("" if cue[0] == "*" else r"\b") + cue.strip("*").replace(" … ", " .+ ") + ("" if cue[-1] == "*" else r"\b")
