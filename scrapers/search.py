"""A source that searches a service for the competitors' names. A type says how one query is put and answered."""

from collections import defaultdict, deque
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Annotated, ClassVar, Literal

from pydantic import AfterValidator, Field

from scrapers.errors import Failure
from scrapers.messages import Company, Entry
from scrapers.queries import ANY_MARKET, Answer, Query, Term, either, phrase
from scrapers.source import Service, Text, Url
from scrapers.visit import OVERLAP, Visit

NAMES_IN_A_NOTE = 6
LONG_ABSENCE = timedelta(days=7)  # what it missed is a catch-up too

BaseUrl = Annotated[Url, AfterValidator(lambda url: url.rstrip("/"))]


@dataclass
class Tally:
    answered: int = 0
    cut: list[str] = field(default_factory=list)
    put_off: list[str] = field(default_factory=list)
    faults: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


class Search(Service):
    base_url: BaseUrl
    competitors: list[Text] = []  # default: all
    max_pages: int = Field(4, ge=1)  # for one competitor in one language
    max_requests: int = Field(2000, ge=1)  # a run

    joins: ClassVar[Literal["competitors", "aliases", "nothing"]] = "nothing"  # what one query may join with OR
    longest_query: ClassVar[int] = 200  # characters and words, of the joined names alone
    most_words: ClassVar[int] = 100
    depth: ClassVar[str] = "`max_pages`"  # the settings that end a long list
    overlap: ClassVar[timedelta] = OVERLAP
    advice: ClassVar[dict[int, str]] = {}  # what an HTTP status means at this service

    async def ask(self, visit: Visit, query: Query) -> Answer:
        raise NotImplementedError

    def market(self, language: str) -> str | None:
        """The service's own code for a language. None where it has no such market."""
        return ANY_MARKET

    def spellings(self, name: str) -> list[str]:
        """A name in the service's syntax. Empty where it cannot be searched for."""
        return [quoted] if (quoted := phrase(name)) else []

    def terms(self, companies: list[Company]) -> list[Term]:
        found = (Term(text, one.name) for one in companies for name in one.names for text in self.spellings(name))
        return list({term.text.casefold(): term for term in found}.values())

    def spent(self, visit: Visit) -> str | None:
        """The setting whose cap this run has reached."""
        return "max_requests" if visit.session.get("requests", 0) >= self.max_requests else None

    @property
    def by_name(self) -> bool:
        """Whether it finds what anyone writes about a competitor."""
        return True

    def covers(self, competitor: str) -> bool:
        return super().covers(competitor) and (not self.competitors or competitor in self.competitors)

    def searches(self, company: Company, language: str) -> bool:
        return self.covers(company.name) and bool(self.market(language) and self.terms([company]))

    async def crawl(self, visit: Visit) -> AsyncIterator[Entry]:
        tally, seen = Tally(), set()
        try:
            for query in self._queries(visit):
                async for entry in self._exhaust(visit, query, tally):
                    if entry.url not in seen:
                        seen.add(entry.url)
                        yield entry
        except Failure as failure:
            if advice := self.advice.get(failure.status or 0):
                raise Failure(f"{failure}: {advice}", failure.status, failure.wait_seconds) from None
            raise
        finally:
            self._report(visit, tally)
        if tally.faults and not tally.answered:
            raise Failure(next(iter(tally.faults)))
        for fault, subjects in tally.faults.items():
            visit.note(f"not searched: {_some(subjects)}, since {fault}")

    def _queries(self, visit: Visit) -> Iterator[Query]:
        """Those that have waited longest come first, so that a run that always ends early still gets round to all."""
        if left_out := [company.name for company in visit.competitors if not self.terms([company])]:
            visit.note(f"it cannot search for {_some(left_out)}; add a longer alias in Latin letters")
        markets = {language: self.market(language) for language in visit.languages}
        if missing := [language for language, market in markets.items() if not market]:
            visit.note(f"it cannot search in {_some(missing)}")
        terms, alike = self.terms(visit.competitors), defaultdict(list)
        if not terms or not any(markets.values()):
            raise Failure("it can search for none of the names in any of the languages")
        for market in filter(None, dict.fromkeys(markets.values())):
            for term in terms:
                alike[visit.window(term.text, market, overlap=self.overlap), market].append(term)
        for window, market in sorted(alike, key=lambda key: key[0].since):
            catch_up = window.catch_up or visit.now - window.since > LONG_ABSENCE
            for batch in self.batches(alike[window, market]):
                yield Query(batch, market, window.since, visit.now, catch_up)

    def batches(self, terms: list[Term]) -> Iterator[tuple[Term, ...]]:
        batch: tuple[Term, ...] = ()
        for term in terms:
            if batch and not self._may_join(batch, term):
                yield batch
                batch = ()
            batch += (term,)
        if batch:
            yield batch

    def _may_join(self, batch: tuple[Term, ...], term: Term) -> bool:
        text = either([*batch, term])
        related = self.joins == "competitors" or (self.joins == "aliases" and term.subject == batch[0].subject)
        return related and len(text) <= self.longest_query and len(text.split()) <= self.most_words

    async def _exhaust(self, visit: Visit, first: Query, tally: Tally) -> AsyncIterator[Entry]:
        """Follows a query through its pages and splits. Its window moves on unless it is to be asked again."""
        pages = 1 if visit.trial else self.max_pages * len(first.subjects)
        had_whole_budget = not visit.session.get("requests")
        waiting, failed = deque([first]), set[Term]()
        while waiting and pages and not self.spent(visit):
            query = waiting.popleft()
            visit.session["requests"] = visit.session.get("requests", 0) + 1
            answer = await self.ask(visit, query)
            waiting += answer.rest
            if not answer.fault:
                tally.answered += 1
                pages -= 1
            elif not answer.rest:
                tally.faults[answer.fault] += query.subjects
                failed.update(query.terms)
            tally.cut += query.subjects if answer.cut else []
            for entry in answer.entries:
                entry.catch_up = first.catch_up
                yield entry
        unfinished = {term: None for query in waiting for term in query.terms}
        if pages and not had_whole_budget:
            tally.put_off += [term.subject for term in unfinished]
            failed.update(unfinished)
        else:
            tally.cut += [term.subject for term in unfinished]
        for term in set(first.terms) - failed:
            visit.searched(term.text, first.market)

    def _report(self, visit: Visit, tally: Tally) -> None:
        cap = self.spent(visit)
        if visit.trial and (tally.cut or tally.put_off):
            visit.note(f"a trial reads only a sample: there may be more on {_some(tally.cut + tally.put_off)}")
            return
        if tally.cut:
            limit = f"`{cap}`" if cap else self.depth
            visit.note(f"some results are left out for {_some(tally.cut)}, by {limit} or the service's own limit")
        if tally.put_off:
            visit.note(f"`{cap}` was reached; the next run starts with {_some(tally.put_off)}")


def _some(names: list[str]) -> str:
    names = list(dict.fromkeys(names))
    more = len(names) - NAMES_IN_A_NOTE
    return ", ".join(names[:NAMES_IN_A_NOTE]) + (f" and {more} more" if more > 0 else "")
