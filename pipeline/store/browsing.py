"""Finding the stories that a page lists."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, Select, exists, func, select, true

from pipeline.store import labels
from pipeline.store.deliveries import MAY_HAVE_ARRIVED
from pipeline.store.labels import Verdict
from pipeline.store.tables.collected import items
from pipeline.store.tables.delivered import delivered, deliveries
from pipeline.store.tables.prepared import mentions, prepared
from pipeline.store.tables.ranked import scores

RECENT_ITEMS = 5000
BEST_ITEMS = 2000, 16_000

score = func.coalesce(scores.c.score, 0.0)
dated = func.coalesce(items.c.published, items.c.first_seen)


@dataclass(frozen=True)
class Criteria:
    """What one of a development's items must meet."""

    arrived_since: datetime | None = None
    mailings: Sequence[str] | None = None
    since: datetime | None = None
    before: datetime | None = None
    competitor: str | None = None
    matched: bool | None = None  # whether it names a competitor; imported items pass for that too
    language: str | None = None
    source: str | None = None
    verdict: Verdict | None = None
    unvoted_by: str | None = None


class Place(NamedTuple):
    """An item's place in the ranking: by falling score, then the newest first."""

    score: float
    item_id: int


def _voted_developments(**wanted: str) -> Select:
    votes, voted = labels.standing().subquery(), prepared.alias()
    query = select(voted.c.development).join(votes, votes.c.item_id == voted.c.item_id)
    return query.where(voted.c.development.is_not(None), *(votes.c[name] == value for name, value in wanted.items()))


def _conditions(criteria: Criteria) -> list[ColumnElement[bool]]:
    named = exists().where(mentions.c.item_id == items.c.id)
    found: list[ColumnElement[bool]] = [prepared.c.development.is_not(None)]
    if criteria.arrived_since:
        found.append(items.c.first_seen >= criteria.arrived_since)
    if criteria.mailings:
        found.append(items.c.mailing.in_(criteria.mailings))
    if criteria.since:
        found += [items.c.first_seen >= criteria.since, dated >= criteria.since]  # the first has an index
    if criteria.before:
        found.append(dated < criteria.before)
    if criteria.competitor:
        found.append(named.where(mentions.c.competitor == criteria.competitor))
    if criteria.matched is not None:
        found.append(named | (items.c.mailing == "imported") if criteria.matched else ~named)
    if criteria.language:
        found.append(prepared.c.language == criteria.language)
    if criteria.source:
        found.append(items.c.source == criteria.source)
    if criteria.verdict:
        found.append(prepared.c.development.in_(_voted_developments(verdict=criteria.verdict)))
    if criteria.unvoted_by:
        found.append(prepared.c.development.not_in(_voted_developments(author=criteria.unvoted_by)))
    return found


def _behind(
    place: Place, score: ColumnElement[float] = score, item_id: ColumnElement[int] = items.c.id
) -> ColumnElement[bool]:
    return (score <= place.score) & ((score < place.score) | (item_id < place.item_id))


def _best_items(after: Place | None, count: int) -> Select:
    best = scores.alias()
    query = select(best.c.item_id).where(best.c.score > 0).order_by(best.c.score.desc(), best.c.item_id.desc())
    return (query.where(_behind(after, best.c.score, best.c.item_id)) if after else query).limit(count)


def ranked(connection: Connection, criteria: Criteria, after: Place | None, limit: int) -> dict[int, Place]:
    """The next developments, each at the place of its best item."""
    matching = (
        select(prepared.c.development, score, items.c.id)
        .select_from(items.join(prepared).outerjoin(scores))
        .where(*_conditions(criteria))
    )
    # Under a wide filter, a page is usually found among the best items, which spares sorting the archive.
    for count in () if criteria.arrived_since or criteria.verdict else BEST_ITEMS:
        places = _first_places(connection, matching, items.c.id.in_(_best_items(after, count)), after, limit)
        if len(places) == limit:
            return places
    return _first_places(connection, matching, _behind(after) if after else true(), after, limit)


def _first_places(
    connection: Connection, matching: Select, among: ColumnElement[bool], after: Place | None, limit: int
) -> dict[int, Place]:
    query = matching.where(among).order_by(score.desc(), items.c.id.desc())
    wanted = limit * 8  # reprints share a development
    while True:
        rows = connection.execute(query.limit(wanted)).all()
        places: dict[int, Place] = {}
        for development, *place in rows:
            places.setdefault(development, Place(*place))
        if after:
            listed = matching.where(prepared.c.development.in_(places), ~_behind(after))
            for development in set(connection.scalars(listed)):
                del places[development]
        if len(places) >= limit or len(rows) < wanted:
            return dict(list(places.items())[:limit])
        wanted *= 4


def newest_arrival(connection: Connection, mailings: Sequence[str]) -> datetime | None:
    """Of the items that are ready to be shown."""
    query = select(items.c.first_seen).where(items.c.mailing.in_(mailings))
    ready = exists().where(prepared.c.item_id == items.c.id, prepared.c.development.is_not(None))
    return connection.scalar(query.where(ready).order_by(items.c.id.desc()).limit(1))


def recent_languages(connection: Connection) -> set[str]:
    recent = select(prepared.c.language).order_by(prepared.c.item_id.desc()).limit(RECENT_ITEMS).subquery()
    return set(connection.scalars(select(recent.c.language).where(recent.c.language.is_not(None)).distinct()))


def developments_of(connection: Connection, item_ids: Sequence[int]) -> list[int]:
    """In the items' order, each once."""
    query = select(prepared.c.item_id, prepared.c.development).where(prepared.c.item_id.in_(item_ids))
    found = {row.item_id: row.development for row in connection.execute(query)}
    return list(dict.fromkeys(found[item_id] for item_id in item_ids if found.get(item_id)))


def developments_in(connection: Connection, story: int, limit: int) -> list[int]:
    query = select(prepared.c.development).where(prepared.c.story == story).distinct()
    return list(connection.scalars(query.order_by(prepared.c.development.desc()).limit(limit)))


def item(connection: Connection, item_id: int) -> Row:
    query = select(items, prepared.c.development, scores.c.score, scores.c.predicted)
    return connection.execute(
        query.select_from(items.outerjoin(prepared).outerjoin(scores)).where(items.c.id == item_id)
    ).one()


def digests_with(connection: Connection, story: int, recipient: str) -> Sequence[Row]:
    """The day, section and development of each time that this reader was sent any turn of the story."""
    query = (
        select(deliveries.c.day, delivered.c.section, prepared.c.development)
        .select_from(deliveries.join(delivered).join(prepared, prepared.c.item_id == delivered.c.item_id))
        .where(deliveries.c.recipient == recipient, deliveries.c.state.in_(MAY_HAVE_ARRIVED), prepared.c.story == story)
    )
    return connection.execute(query.order_by(deliveries.c.day)).all()


def first_digest_after(connection: Connection, moment: datetime, recipient: str) -> Row | None:
    query = select(deliveries).where(deliveries.c.recipient == recipient, deliveries.c.covers_until >= moment)
    return connection.execute(query.order_by(deliveries.c.day).limit(1)).first()
