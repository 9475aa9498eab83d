"""A place in the ranking, written for an address. Unlike an offset, it skips nothing when votes shorten a list."""

from typing import Annotated

from pydantic import StringConstraints

from pipeline.desk.listing import Place

Cursor = Annotated[str, StringConstraints(pattern=r"^[0-9](\.[0-9]{1,24})?(e-[0-9]{1,3})?_[0-9]{1,10}$")]


def cursor_of(place: Place) -> str:
    return f"{abs(float(place.score))!r}_{place.item_id}"


def place_of(cursor: str | None) -> Place | None:
    if not cursor:
        return None
    score, item_id = cursor.split("_")
    return Place(float(score), int(item_id))
