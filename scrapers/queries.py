"""What a search asks of a service, and what comes back."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Self

from scrapers.messages import Entry

ANY_MARKET = "any"  # of a service that is not searched by language


@dataclass(frozen=True)
class Term:
    text: str  # in the service's syntax
    subject: str  # the competitor, account or tag that it stands for


@dataclass(frozen=True)
class Query:
    terms: tuple[Term, ...]
    market: str  # the service's own code for a language or region
    since: datetime
    until: datetime
    catch_up: bool = False
    cursor: Any = None  # where a later page starts

    @property
    def text(self) -> str:
        return either(self.terms)

    @property
    def grouped(self) -> str:
        return f"({self.text})" if len(self.terms) > 1 else self.text

    @property
    def subjects(self) -> list[str]:
        return list(dict.fromkeys(term.subject for term in self.terms))

    def halves(self) -> list[Self]:
        """The same question in two, so that a much-covered name cannot crowd out the others. Empty for one name."""
        middle = len(self.terms) // 2
        return [replace(self, terms=terms) for terms in (self.terms[:middle], self.terms[middle:]) if middle]

    def continued(self, cursor: Any) -> list[Self]:
        return [replace(self, cursor=cursor)] if cursor else []


@dataclass
class Answer:
    entries: list[Entry] = field(default_factory=list)
    rest: list[Query] = field(default_factory=list)  # what to ask for the results that did not fit
    cut: bool = False  # some did not fit, and there is no way to ask for them
    fault: str | None = None  # why this query failed, where the next may well succeed


def either(terms: Iterable[Term]) -> str:
    return " OR ".join(term.text for term in terms)


def phrase(name: str) -> str:
    """No service has an escape for quotes, and a name must never be read as an operator."""
    words = "".join(" " if character in '"“”„\\' else character for character in name).split()
    return f'"{" ".join(words)}"' if words else ""


def parts(language: str) -> tuple[str, str]:
    """The language, and the country that is named or else is most likely meant: `zh-Hant` is zh and TW."""
    from babel.core import get_global

    code, _, variant = language.partition("-")
    if len(variant) == 2:
        return code, variant
    likely = get_global("likely_subtags")
    return code, (likely.get(f"{code}_{variant}") or likely.get(code, "")).rpartition("_")[2]
