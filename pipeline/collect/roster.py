"""All sources: those that are listed, and those that follow from a competitor's website and accounts."""

import re
from collections.abc import Iterator

from pydantic import ValidationError

from pipeline.errors import UsageError
from pipeline.settings import Settings
from pipeline.settings.competitors import Competitor
from scrapers.source import Source, source_type

# Each type, and the setting that a competitor's key of that name fills.
DERIVED = {"website": "url", "mastodon": "account", "bluesky": "account", "x": "account"}
SITE_NEWS = ("feed", "website", "page", "sitemap")


def all_sources(settings: Settings) -> list[Source]:
    """A listed source takes the place of a derived one with its name."""
    found = {source.name.casefold(): source for source in settings.sources}
    for competitor in settings.competitors:
        for source in _derived(competitor):
            if not any(_same_news(source, listed) for listed in settings.sources):
                found.setdefault(source.name.casefold(), source)
    return list(found.values())


def credit_lines(settings: Settings) -> list[str]:
    """What the services' terms ask to be said wherever their results are passed on."""
    return list(dict.fromkeys(source.credit for source in settings.sources if source.credit))


def chosen_sources(settings: Settings, names: list[str] | None) -> list[Source]:
    sources = {source.name.casefold(): source for source in all_sources(settings)}
    if unknown := [name for name in names or [] if name.casefold() not in sources]:
        raise UsageError(f"There is no source named {unknown[0]!r}. `vedette sources list` shows them all.")
    return [sources[name] for name in dict.fromkeys(map(str.casefold, names or sources))]


def _derived(competitor: Competitor) -> Iterator[Source]:
    slug = re.sub(r"[\s,./]+", "-", competitor.name.lower()).strip("-")
    for kind, key in DERIVED.items():
        if value := getattr(competitor, kind):
            values = {"name": f"{slug}-{kind}", "type": kind, "competitor": competitor.name, key: value}
            try:
                yield source_type(kind).model_validate(values)
            except ValidationError as error:
                reason = error.errors()[0]["msg"].removeprefix("Value error, ")
                raise UsageError(f"The competitor {competitor.name}, {kind}: {reason}") from None


def _same_news(derived: Source, listed: Source) -> bool:
    if derived.competitor != listed.competitor or derived.type != "website" or listed.type not in SITE_NEWS:
        return False
    return derived.host.removeprefix("www.") == listed.host.removeprefix("www.")
