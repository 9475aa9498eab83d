"""A recipient's effective preferences: vedette.toml, overlaid by what they saved on the web."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from pydantic import ValidationError

from pipeline.errors import UsageError
from pipeline.home import Home
from pipeline.settings import Settings
from pipeline.settings.delivery import WEEKDAYS, Taste, Weekday
from pipeline.store import readers as store

LOCAL = "local"  # the one reader of a home with no recipients


@dataclass(frozen=True)
class Reader:
    email: str  # or LOCAL, or a chat's name
    competitors: list[str]  # empty: all
    interests: list[str]  # their own, beside the home's
    languages: list[str]  # those they read; translations go into the first
    length: int
    days: list[Weekday]
    paused_until: date | None  # the first day with a digest again
    unsubscribed: bool = False

    def is_due(self, day: date) -> bool:
        paused = self.paused_until is not None and day < self.paused_until
        return WEEKDAYS[day.weekday()] in self.days and not paused and not self.unsubscribed


def with_defaults(settings: Settings, name: str, taste: Taste, unsubscribed: bool = False) -> Reader:
    known = {competitor.name for competitor in settings.competitors}
    return Reader(
        email=name,
        competitors=[name for name in taste.competitors if name in known],
        interests=taste.interests,
        languages=taste.languages or settings.languages[:1],
        length=taste.length or settings.digest.length,
        days=[day for day in WEEKDAYS if day in taste.days or not taste.days],
        paused_until=taste.paused_until,
        unsubscribed=unsubscribed,
    )


def _configured(settings: Settings, email: str) -> Taste | None:
    if email == LOCAL:
        return Taste()
    return next((recipient for recipient in settings.recipients if recipient.email == email), None)


def _overlaid(taste: Taste, preferences: dict[str, Any]) -> Taste:
    return Taste(**taste.model_dump(exclude={"email"}) | preferences)


def reader(home: Home, email: str) -> Reader | None:
    """None for an address that is not a recipient's."""
    email = email.strip().lower()
    if (taste := _configured(home.settings, email)) is None:
        return None
    with home.db.read() as connection:
        saved = store.saved(connection, email)
    if not saved:
        return with_defaults(home.settings, email, taste)
    return with_defaults(home.settings, email, _overlaid(taste, saved.preferences), saved.unsubscribed)


def readers(home: Home) -> list[Reader]:
    return [found for recipient in home.settings.recipients if (found := reader(home, recipient.email))]


def save_preferences(home: Home, email: str, **changes: Any) -> None:
    """Takes any of Taste's fields. A value that equals vedette.toml's goes on following that file."""
    if (taste := _configured(home.settings, email)) is None:
        raise UsageError(f"{email} is not a recipient.")
    with home.db.write() as connection:
        saved = store.saved(connection, email)
        try:
            wanted = _overlaid(taste, (saved.preferences if saved else {}) | changes)
        except ValidationError as error:
            raise UsageError("; ".join(f"{fault['loc'][0]}: {fault['msg']}" for fault in error.errors())) from None
        before, after = (vars(with_defaults(home.settings, email, each)) for each in (taste, wanted))
        differing = {name for name in Taste.model_fields if before[name] != after[name]}
        store.save(connection, email, preferences=wanted.model_dump(mode="json", include=differing))


def unsubscribe(home: Home, email: str, unsubscribed: bool = True) -> None:
    with home.db.write() as connection:
        store.save(connection, email, unsubscribed=unsubscribed)
