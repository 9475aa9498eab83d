"""What a reader could be sent: the recent stories about their competitors that they have not had."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Connection, Row

from pipeline.readers import Reader
from pipeline.store import deliveries
from pipeline.store.deliveries import Addressee

WAITING = timedelta(days=7)  # for a story that found no place
LONGEST_GAP = timedelta(days=90)


@dataclass(frozen=True)
class Period:
    since: datetime  # stories from here on may still be waiting for a place
    new_since: datetime
    last_day: date | None  # of the previous digest
    best_of: bool


class Candidate(NamedTuple):
    development: int
    story: int
    item_id: int  # its best-scored item
    kind: str
    score: float
    predicted: bool
    competitor: str
    outlet: str
    first_seen: datetime
    happened: datetime
    new: bool  # one of its items came after the previous digest
    catch_up: bool
    is_update: bool = False
    earlier: tuple["Candidate", ...] = ()  # turns of the story that it has overtaken


def period(connection: Connection, addressee: Addressee, reader: Reader, day: date, now: datetime) -> Period:
    previous = deliveries.previous(connection, addressee, day)
    if not previous:
        start = max((deliveries.first_attempt(connection, addressee) or now) - WAITING, now - LONGEST_GAP)
        resumed = reader.paused_until is not None and day - reader.paused_until < WAITING
        return Period(start, start, None, resumed)
    new_since = max(previous.covers_until, now - LONGEST_GAP)
    since = max(filter(None, (now - WAITING, deliveries.last_best_of(connection, addressee, day))))
    resumed = reader.paused_until is not None and previous.day + timedelta(days=1) < reader.paused_until <= day
    return Period(min(since, new_since), new_since, previous.day, resumed or day - previous.day > WAITING)


def gather(rows: Iterable[Row], competitors: Sequence[str], new_since: datetime) -> list[Candidate]:
    """One candidate a development, or a job."""
    wanted, groups = set(competitors), defaultdict(list)
    for row in rows:
        if row.competitor in wanted and (row.mailing != "catch_up" or row.first_seen >= new_since):
            groups[row.development, row.id if row.kind == "job" else None].append(row)
    return [_candidate(group, new_since) for group in groups.values()]


def _candidate(rows: list[Row], new_since: datetime) -> Candidate:
    best = max(rows, key=lambda row: (row.score, -row.id, row.prominence, row.competitor))
    return Candidate(
        development=best.development,
        story=best.story,
        item_id=best.id,
        kind=best.kind,
        score=best.score,
        predicted=best.predicted,
        competitor=best.competitor,
        outlet=best.publisher or best.source,
        first_seen=min(row.first_seen for row in rows),
        happened=min(row.published or row.first_seen for row in rows),
        new=any(row.first_seen >= new_since for row in rows),
        catch_up=all(row.mailing == "catch_up" for row in rows),
    )


def untold(candidates: Iterable[Candidate], told: Sequence[Row], dismissed: set[int]) -> list[Candidate]:
    """One candidate a story: its latest turn, if that is news to this reader."""
    told_items = {row.item_id for row in told}
    told_turns = {row.then for row in told} | {row.development for row in told} | dismissed
    latest_told: dict[int, int] = {}
    for row in told:
        latest_told[row.story] = max(row.development or 0, latest_told.get(row.story, 0))
    jobs, stories = [], defaultdict(list)
    for candidate in candidates:
        if candidate.kind == "job":
            jobs += [candidate] if candidate.item_id not in told_items else []
        elif candidate.development not in told_turns:
            is_update = candidate.story in latest_told
            if not is_update:
                stories[candidate.story].append(candidate)
            elif candidate.story != candidate.development > latest_told[candidate.story]:
                stories[candidate.story].append(candidate._replace(is_update=True))
    return jobs + [_latest(turns) for turns in stories.values()]


def _latest(turns: list[Candidate]) -> Candidate:
    if len(turns) == 1:
        return turns[0]
    *earlier, latest = sorted(turns, key=lambda turn: (turn.development != turn.story, turn.happened, turn.development))
    return latest._replace(
        score=max(turn.score for turn in turns),
        predicted=any(turn.predicted for turn in turns),
        new=any(turn.new for turn in turns),
        earlier=tuple(reversed(earlier)),
    )
