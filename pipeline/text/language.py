"""The language of a text, by langdetect's profiles.

langdetect's own detector samples n-grams at random, in a Python loop. Summing over all of them in NumPy is the same
naive Bayes model with one answer for one text, and many times faster.
"""

import json
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import regex
from langdetect.detector_factory import PROFILES_DIRECTORY
from langdetect.utils.ngram import NGram

from pipeline.text.characters import base_language, clean

SAMPLE = 400  # characters
SMOOTHING = 5e-5  # langdetect's
NAME_WEIGHT = 0.4  # a word with a capital may be a name, which belongs to no language
PRIOR = 12.0  # log odds for a configured language; high, because overlapping n-grams count each letter thrice

_WORDS = regex.compile(r"[\p{L}\p{M}]+")
_LATIN = regex.compile(r"\p{Latin}+")
_WIDE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_HANGUL = regex.compile(r"\p{Hangul}")
_normalized = lru_cache(maxsize=20_000)(NGram.normalize)


def detect_language(text: str, languages: Sequence[str]) -> str | None:
    """A code such as `de`, leaning to `languages` where the text is short. None for a text without letters."""
    sample = " ".join(_WORDS.findall(clean(text[: SAMPLE * 2])))[:SAMPLE]
    expected = tuple(map(base_language, languages))
    if not sample.isascii():
        other = _LATIN.sub("", sample)
        wide = len(_WIDE.findall(other))
        # Names in Latin letters are common in every script, and one wide character says as much as several letters.
        if len(other) - other.count(" ") + 3 * wide > len(sample) - len(other):
            sample = other
            if 2 * wide > len(other) - other.count(" "):
                if len(_HANGUL.findall(other)) * 4 > wide:
                    return "ko"
                if len(_KANA.findall(other)) * 10 > wide or ("ja" in expected and "zh" not in expected and wide < 25):
                    return "ja"
                return "zh"
    words = sample.split()
    capitalised = [row for word in words if word[0].isupper() for row in _rows(word)]
    others = [row for word in words if not word[0].isupper() for row in _rows(word)]
    if not capitalised and not others:
        return None
    codes, _, log_odds = _profiles()
    evidence = log_odds[others].sum(axis=0) + NAME_WEIGHT * log_odds[capitalised].sum(axis=0)
    return codes[int(np.argmax(evidence + _prior(expected)))]


@lru_cache(maxsize=30_000)
def _rows(word: str) -> tuple[int, ...]:
    row_of = _profiles()[1]
    padded = f" {''.join(map(_normalized, word if word[1:].islower() else word.lower()))} "
    grams = (padded[start : start + n] for n in (1, 2, 3) for start in range(len(padded) - n + 1))
    return tuple(row_of[gram] for gram in grams if gram in row_of)


@cache
def _prior(expected: tuple[str, ...]) -> np.ndarray:
    # English turns up in every market.
    return np.array([PRIOR if code in expected else PRIOR / 2 if code == "en" else 0 for code in _profiles()[0]])


@cache
def _profiles() -> tuple[list[str], dict[str, int], np.ndarray]:
    profiles = [json.loads(path.read_bytes()) for path in sorted(Path(PROFILES_DIRECTORY).iterdir())]
    row_of = {gram: row for row, gram in enumerate({gram: 0 for profile in profiles for gram in profile["freq"]})}
    log_odds = np.zeros((len(row_of), len(profiles)), np.float32)
    for column, profile in enumerate(profiles):
        shares = np.array([count / profile["n_words"][len(gram) - 1] for gram, count in profile["freq"].items()])
        log_odds[[row_of[gram] for gram in profile["freq"]], column] = np.log1p(shares / SMOOTHING)
    return [base_language(profile["name"]) for profile in profiles], row_of, log_odds
