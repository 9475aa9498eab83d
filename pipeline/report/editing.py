"""An analyst's pins, drops and notes. They are the team's, and hold in every report that the story falls in."""

from pipeline.errors import UsageError
from pipeline.home import Home
from pipeline.marks import items_of, typed
from pipeline.store import marks

PINNED, RANKED, DROPPED = "pinned", "ranked", "dropped"


def edit(home: Home, author: str, development: int, place: str | None = None, note: str | None = None) -> None:
    """What is not given stays as it is."""
    if place not in (None, PINNED, RANKED, DROPPED):
        raise UsageError(f"{place!r} is no place in the report. Choose from {PINNED}, {RANKED} and {DROPPED}.")
    note, item_ids = note and typed(note, "note"), items_of(home, development)
    with home.db.write() as connection:
        before = marks.by_development(connection, marks.report_marks, development).get(development)
        place = place or (before.place if before else RANKED)
        note = (before.note if before else "") if note is None else note
        marks.remove(connection, marks.report_marks, item_ids)
        if place != RANKED or note:
            marks.save(connection, marks.report_marks, item_ids[0], author, place=place, note=note)


def mark_of(home: Home, development: int) -> tuple[str, str]:
    """The story's place and note."""
    with home.db.read() as connection:
        row = marks.by_development(connection, marks.report_marks, development).get(development)
    return (row.place, row.note) if row else (RANKED, "")
