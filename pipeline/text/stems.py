"""Each language's stop words (spaCy), irregular forms (spaCy's lookups) and stems (NLTK's Snowball)."""

import gzip
import json
import re
import runpy
import sys
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from pipeline.text.characters import unaccented

SNOWBALL = {
    "ar": "arabic",
    "da": "danish",
    "de": "german",
    "en": "english",
    "es": "spanish",
    "fi": "finnish",
    "fr": "french",
    "hu": "hungarian",
    "it": "italian",
    "nl": "dutch",
    "no": "norwegian",
    "pt": "portuguese",
    "ro": "romanian",
    "ru": "russian",
    "sv": "swedish",
}
STRONG_VERBS = ("en", "de", "nl")  # win, won: no stemmer can join them
SLAVIC = ("pl", "cs", "sk", "sl", "hr", "uk", "bg", "mk")
BORROW_ENGLISH = ("", "zh", "ja", "ko", "th")  # for their words in Latin letters
_SLAVIC_ENDING = re.compile(
    r"(?<=...)(?:ami|ach|ego|emu|owi|ych|ich|i?e[mj]|o[mw]|ами|ах|ів|ом|ою|[aeiouyаеиіоуюяї]+)$"
)


@lru_cache(maxsize=100_000)
def stem(word: str, language: str) -> str:
    """The term for a word in lower case, or "" for a stop word."""
    if language in BORROW_ENGLISH:
        language = "en"
    if word in stop_words(language):
        return ""
    if not word.isalpha():
        return word
    if language in STRONG_VERBS:
        word = _dictionary(language)[0].get(word, word)
    if language in SNOWBALL:
        return unaccented(_snowball(language)(word) or word)
    if language in SLAVIC:
        return _SLAVIC_ENDING.sub("", unaccented(word))[:7]
    # Turkish piles up suffixes; its first five letters serve search as well as a stemmer does.
    return unaccented(word)[: 5 if language == "tr" else None]


@cache
def stop_words(language: str) -> frozenset[str]:
    # Only the list is read: importing spaCy itself takes most of a second and 100 MB.
    path = _folder("spacy") / "lang" / ("nb" if language == "no" else language) / "stop_words.py"
    return frozenset(runpy.run_path(str(path))["STOP_WORDS"] if language.isalpha() and path.is_file() else ())


def is_common_word(word: str, language: str) -> bool:
    """Whether a word in lower case is in the dictionary. Without one, every word is."""
    if language not in STRONG_VERBS:
        return True
    irregular, lemmas = _dictionary(language)
    return word in irregular or any(word[: len(word) - ending] in lemmas for ending in range(min(3, len(word) - 2)))


@cache
def _dictionary(language: str) -> tuple[dict[str, str], set[str]]:
    """The irregular forms with their lemmas, and all lemmas."""
    path = _folder("spacy_lookups_data") / "data" / f"{language}_lemma_lookup.json.gz"
    lemmas = json.loads(gzip.decompress(path.read_bytes()))
    # A form that merely adds an ending is left to the stemmer, which keeps the table small.
    irregular = {
        form: lemma.lower()
        for form, lemma in lemmas.items()
        if form.islower() and lemma.isalpha() and not (form.startswith(lemma) or lemma.startswith(form))
    }
    return irregular, set(map(str.lower, set(lemmas.values())))


@cache
def _snowball(language: str) -> Callable[[str], str]:
    # NLTK takes a second to import these wherever it finds them, though no stemmer uses them. None hides a module.
    hidden = {name: None for name in ("scipy.stats", "sklearn") if name not in sys.modules}
    sys.modules.update(hidden)  # type: ignore[arg-type]
    try:
        from nltk.stem.snowball import SnowballStemmer
    finally:
        for name in hidden:
            sys.modules.pop(name, None)

    if language == "ar":  # this one carries state from word to word
        return lambda word: SnowballStemmer("arabic").stem(word)
    return SnowballStemmer(SNOWBALL[language]).stem


def _folder(package: str) -> Path:
    spec = find_spec(package)
    assert spec and spec.origin
    return Path(spec.origin).parent
