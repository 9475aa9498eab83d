"""The digest as paragraphs of styled text, in which nothing can ping anyone."""

from collections.abc import Iterator
from typing import NamedTuple

from pipeline.digest.edition import Edition, Entry
from pipeline.digest.wording import Wording
from pipeline.formats import plural


class Span(NamedTuple):
    text: str
    url: str | None = None
    bold: bool = False


Line = list[Span]
Paragraph = list[Line]


def defused(text: str) -> str:
    """An invisible joiner after @ keeps @channel from being a mention."""
    return text.replace("@", "@\u2060")


def paragraphs(edition: Edition, say: Wording) -> Iterator[Paragraph]:
    yield [[Span(f"Vedette, {edition.date_line}", bold=True)], [Span(edition.summary)]]
    yield from ([[Span(line)]] for line in edition.spikes)
    for heading, _, entries in edition.sections:
        yield [[Span(heading.upper(), bold=True)]]
        yield from (list(_story(entry, say)) for entry in entries)
    if edition.hiring:
        yield [[Span("HIRING", bold=True)]]
    for line in edition.hiring:
        jobs = _listed([(title, say.address(url)) for title, url in line.examples])
        count = plural(len(line.jobs), "new job")
        yield [[Span(line.competitor, bold=True), Span(f": {count}{'. ' if jobs else ''}"), *jobs]]
    yield from ([[Span(note)]] for note in (*edition.notices, *edition.footnotes))


def _story(entry: Entry, say: Wording) -> Iterator[Line]:
    story = entry.story
    headline = Span(story.translated_title or story.title, say.link(story), bold=not entry.brief)
    yield [Span("Update: "), headline] if story.is_update else [headline]
    if story.translated_title:
        yield [Span(story.title)]
    facts = " · ".join([say.competitors(story), *say.origin(story)])
    yield [Span(f"{facts} · "), Span("Vote", say.story_page(story))]
    yield from ([Span(line)] for line in (story.translated_extract or story.extract).splitlines())
    if interest := say.interest(story):
        yield [Span(f"Closest to your interest: {interest}")]
    if not entry.brief and (others := say.others(story)):
        yield [Span("Also in "), *_listed(list(others))]
    if not entry.brief and (reasons := say.reasons(story)):
        yield [Span(f"Why: {' · '.join(reasons)}")]
    for turn in entry.earlier:
        yield [Span("Earlier: "), Span(turn.translated_title or turn.title, say.link(turn))]


def _listed(links: list[tuple[str, str | None]]) -> Line:
    return [span for name, url in links for span in (Span(", "), Span(name, url))][1:]
