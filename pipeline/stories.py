"""A story as a reader sees it: one development, shown by the best of the items that tell it."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

from sqlalchemy import Row

from pipeline.errors import UsageError
from pipeline.extracts import extract, load_summarisers, shorten
from pipeline.home import Home
from pipeline.languages import reads
from pipeline.store import labels
from pipeline.store import stories as store
from pipeline.store.unsent import MAILED

TITLE_LENGTH = 300
CHANGE_LINES = 6


class NotFound(UsageError):
    pass


@dataclass(frozen=True)
class Link:
    item_id: int
    url: str  # a urn: where the item has no link
    title: str
    publisher: str
    language: str | None


@dataclass(frozen=True)
class Story:
    development: int
    story: int
    item_id: int  # the item that is shown
    url: str  # a urn: where the item has no link
    title: str
    extract: str
    language: str | None
    source: str
    publisher: str
    kind: str
    date: datetime
    competitors: list[str]  # the most prominent first
    score: float  # the best of its items'
    predicted: bool
    is_update: bool
    also_in: list[Link]  # one a publisher
    item_ids: list[int]
    votes: list[labels.Vote]
    reasons: list[str] = field(default_factory=list)
    interest: str | None = None
    translated_title: str | None = None
    translated_extract: str | None = None
    translated_into: str | None = None


def load_stories(
    home: Home,
    development_ids: Sequence[int],
    languages: Sequence[str],
    mailed_only: bool = False,
    hits: Collection[int] = (),
) -> list[Story]:
    """In the order asked for. `mailed_only` leaves out imported, old and baseline items.

    `hits` are the items that a search or a filter found. Only a telling that the reader can read goes before them.
    """
    from pipeline.rank.explain import explain

    with home.db.read() as connection:
        members = store.members(connection, development_ids)
        groups = [
            sorted(rows, key=lambda row: _preference(row, languages, hits))
            for development in development_ids
            if (rows := [row for row in members.get(development, []) if row.mailing in MAILED or not mailed_only])
        ]
        item_ids = [row.id for rows in groups for row in rows]
        texts = store.openings(connection, [rows[0].id for rows in groups])
        summarisers = load_summarisers(connection, {rows[0].language for rows in groups})
        prominences = store.prominences(connection, item_ids)
        votes = labels.votes(connection, item_ids)
    best = [max(rows, key=lambda row: row.score or 0) for rows in groups]
    # The words that are quoted should be ones that the reader can read, and can find behind the link.
    explanations = explain(home, [rows[0].id for rows in groups]) if groups else {}

    def story(rows: list[Row], best: Row) -> Story:
        shown, ids = rows[0], {row.id for row in rows}
        text, explanation = texts.get(shown.id, ""), explanations.get(shown.id)
        competitors: Counter[str] = Counter()
        for row in rows:
            competitors.update(prominences.get(row.id, {}))
        return Story(
            development=shown.development,
            story=shown.story,
            item_id=shown.id,
            url=shown.url,
            title=_title(shown, text),
            extract=_change(shown.title, text)
            if shown.kind == "change"
            else extract(shown.title, text, shown.language, summarisers if shown.kind == "article" else {}),
            language=shown.language,
            source=shown.source,
            publisher=_publisher(shown),
            kind=shown.kind,
            date=shown.published or shown.first_seen,
            competitors=[name for name, _ in competitors.most_common()],
            score=best.score or 0.0,
            predicted=bool(best.predicted),
            is_update=shown.development != shown.story,
            also_in=_other_publishers(rows),
            item_ids=sorted(ids),
            votes=[vote for vote in votes if vote.item_id in ids],
            reasons=explanation.reasons if explanation else [],
            interest=explanation.interest if explanation else None,
        )

    return list(map(story, groups, best))


def is_link(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))


def _preference(row: Row, languages: Sequence[str], hits: Collection[int]) -> tuple[Any, ...]:
    return (
        row.mailing not in MAILED,
        not reads(languages, row.language),
        row.id not in hits,
        not is_link(row.url),
        row.aggregated,
        row.kind != "article",
        not reads(languages[:1], row.language),
        not row.publisher,
        -(row.score or 0),
        row.id,
    )


def _title(row: Row, text: str = "") -> str:
    return shorten(row.title, TITLE_LENGTH) or shorten(text, 120) or shorten(row.url, 120)


def _change(title: str, difference: str) -> str:
    """A watched page's difference keeps its lines, but for one that the headline quotes."""
    lines = [line for line in difference.splitlines() if line.strip() not in title]
    more = [f"and {len(lines) - CHANGE_LINES} more"] if len(lines) > CHANGE_LINES else []
    return "\n".join([*(shorten(line, TITLE_LENGTH) for line in lines[:CHANGE_LINES]), *more])


def host_of(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "").removeprefix("www.")
    except ValueError:
        return ""


def _publisher(row: Row) -> str:
    host = host_of(row.url)
    named = host[-1:].isalpha() and ":" not in host  # an IP address names nobody
    return shorten(row.publisher or (host if named else row.source), 60)


def _other_publishers(rows: list[Row]) -> list[Link]:
    links: dict[tuple[str, str | None], Link] = {}
    named = {host_of(row.url) for row in rows if row.publisher}  # a search knows an outlet only by its host
    for row in rows:
        if not links or (is_link(row.url) and (row.publisher or host_of(row.url) not in named)):
            link = Link(row.id, row.url, _title(row), _publisher(row), row.language)
            links.setdefault((link.publisher.casefold(), link.language), link)
    return list(links.values())[1:]
