"""Which sources a new home starts with, and how well they reach each competitor in each language."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from pipeline.collect.roster import all_sources
from pipeline.home import Home
from pipeline.languages import base
from pipeline.links import link_hash
from scrapers.messages import Company
from scrapers.search import Search
from scrapers.source import Source

if TYPE_CHECKING:
    from pipeline.collect.trial import Trial

DEFAULT_SOURCES = [{"name": "gdelt", "type": "gdelt"}, {"name": "hackernews", "type": "hackernews"}]

OTHER_SOURCES = {
    "google_news": "Google allows its feed for personal, non-commercial use only, and its robots.txt forbids it: "
    "it needs Google's consent, and then ignore_robots = true.",
    "bing_news": "Microsoft allows its feed for personal, non-commercial use only: it needs their written permission.",
    "searxng": "It needs the base_url of your own SearXNG server, with JSON turned on, and ignore_robots = true.",
    "brave": "It needs a paid key in VEDETTE_KEYS__BRAVE, on a plan that allows storing results.",
    "mastodon": "It needs a competitor's `mastodon` account, or the base_url of a server whose hashtags you may read.",
    "bluesky": "It needs a competitor's `bluesky` handle or, to search, a login and VEDETTE_KEYS__BLUESKY.",
    "x": "It needs a paid token in VEDETTE_KEYS__X, and then reads each competitor's `x` account or searches.",
    "jobs": "It needs a competitor and the address of its board at Greenhouse, Lever or Ashby.",
    "website": "It needs a competitor's `website`, and finds the feed, sitemap or newsroom there.",
    "feed": "It needs the url of an RSS, Atom or JSON feed.",
    "page": "It needs the url of a newsroom that has no feed.",
    "sitemap": "It needs the url of a sitemap.",
    "watch": "It needs the url of a page, such as a price list, whose changes you want to see.",
}

LEGEND = (
    "Items found that name the competitor or are its own. –: no source searches there. failed: those that do failed."
)


def coverage_table(home: Home, trials: "list[Trial]") -> tuple[list[str], list[list[Any]]]:
    """A row a competitor and a column a language. `LEGEND` explains the cells."""
    by_name = {source.name: source for source in all_sources(home.settings)}
    tried = [(by_name[trial.name], trial) for trial in trials]
    found: Counter[tuple[str, str]] = Counter()
    bringing = defaultdict(set)
    for name, language, source_name in _finds(home, tried):
        found[name, language] += 1
        bringing[name].add(source_name)

    def cell(company: Company, language: str) -> int | str:
        states = {trial.state for source, trial in tried if _searches(source, company, language)}
        return found[company.name, base(language)] or (0 if "ok" in states else "failed" if states else "–")

    languages, rows = home.settings.languages, []
    for competitor in home.settings.competitors:
        company = Company(competitor.name, tuple(competitor.aliases))
        working = [
            source.name
            for source, trial in tried
            if trial.state == "ok"
            and (
                source.competitor == company.name
                or source.name in bringing[company.name]
                or any(_searches(source, company, language) for language in languages)
            )
        ]
        rows.append([company.name, *(cell(company, language) for language in languages), ", ".join(working) or "none"])
    return ["Competitor", *languages, "Working sources"], rows


def _searches(source: Source, company: Company, language: str) -> bool:
    return isinstance(source, Search) and source.by_name and source.searches(company, language)


def _finds(home: Home, tried: "list[tuple[Source, Trial]]") -> Iterator[tuple[str, str, str]]:
    """The competitor, language and source of each item, once however many sources bring it."""
    from pipeline.text import Matcher, detect_language

    matcher, seen = Matcher(home.settings.competitors), set()
    for source, trial in tried:
        for entry in trial.entries:
            text = f"{entry.title}\n{entry.text}"
            language = base(entry.language or detect_language(text, home.settings.languages))
            named = {match.competitor for match in matcher.find(text, language).matches} | {source.competitor}
            for competitor in filter(None, named):
                if (key := (competitor, link_hash(entry.url or text))) not in seen:
                    seen.add(key)
                    yield competitor, language, source.name
