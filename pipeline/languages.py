"""Language codes, as readers meet them."""

from collections.abc import Iterable
from functools import cache

RIGHT_TO_LEFT = frozenset({"ar", "fa", "he", "ps", "ur", "yi"})


def base(code: str | None) -> str:
    return (code or "").partition("-")[0].lower()


def reads(languages: Iterable[str], language: str | None) -> bool:
    """A text whose language is unknown counts as readable."""
    return not language or base(language) in map(base, languages)


def direction(language: str | None) -> str:
    return "rtl" if base(language) in RIGHT_TO_LEFT else "ltr"


@cache
def language_name(code: str | None) -> str:
    from babel import Locale

    return Locale("en").languages.get(base(code), code or "")
