"""One reader's digest for one day, apart from the form in which it is sent."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date, datetime

from pipeline.digest.sent import HEADINGS
from pipeline.formats import long_day, plural, short_day
from pipeline.readers import Reader
from pipeline.store.deliveries import Place
from pipeline.stories import Story

EXPLANATIONS = {
    "catch_up": "The best of the last 30 days, for a competitor or language that is new.",
    "random": "From lower down the ranking. Your votes here show the model what it misses.",
}


@dataclass(frozen=True)
class Entry:
    section: str
    story: Story
    brief: bool  # the headline only
    earlier: list[Story] = field(default_factory=list)
    covers: list[Place] = field(default_factory=list)  # every earlier turn, shown or not

    def briefly(self) -> "Entry":
        return replace(self, brief=True, earlier=[], story=replace(self.story, extract="", translated_extract=None))


@dataclass(frozen=True)
class Hiring:
    competitor: str
    examples: list[tuple[str, str]]  # title and link
    jobs: list[Place]


@dataclass(frozen=True)
class Edition:
    reader: Reader
    day: date
    last_day: date | None
    best_of: bool
    covers_until: datetime
    trained: bool
    entries: list[Entry]
    hiring: list[Hiring]
    held_back: int
    notices: list[str]  # about what may be missing
    spikes: list[str] = field(default_factory=list)  # about competitors that are unusually busy
    credits: list[str] = field(default_factory=list)

    @property
    def sections(self) -> list[tuple[str, str | None, list[Entry]]]:
        """Heading, explanation and entries."""
        headings = HEADINGS | ({"top": "The best while you were away"} if self.best_of else {})
        return [
            (heading, EXPLANATIONS.get(name), entries)
            for name, heading in headings.items()
            if (entries := [entry for entry in self.entries if entry.section == name])
        ]

    @property
    def places(self) -> list[Place]:
        shown = [Place(entry.section, entry.story.development, entry.story.item_id) for entry in self.entries]
        jobs = [job for line in self.hiring for job in line.jobs]
        return shown + jobs + [place for entry in self.entries for place in entry.covers]

    @property
    def leading(self) -> list[Story]:
        return [entry.story for entry in self.entries if entry.section not in ("near_misses", "random")]

    @property
    def date_line(self) -> str:
        return long_day(self.day)

    @property
    def summary(self) -> str:
        gap = self.last_day and (self.day - self.last_day).days > 1
        since = f" since {self.last_day:%A}, {self.last_day.day} {self.last_day:%B}" if self.last_day and gap else ""
        if self.leading:
            return f"{plural(len(self.leading), 'story', 'stories')}{since}."
        if self.notices:
            return f"No top stories{since}, but some news may be missing: see the end."
        return f"A quiet day: nothing new stood out{since}."

    @property
    def subject(self) -> str:
        name = f"Vedette{' best-of' if self.best_of else ''}, {short_day(self.day)}"
        if not self.leading:
            return f"{name}: {'no top stories, but news may be missing' if self.notices else 'a quiet day'}"
        first, more = self.leading[0], len(self.leading) - 1
        return f"{name}: {first.translated_title or first.title}{f' (+{more} more)' if more else ''}"

    @property
    def footnotes(self) -> list[str]:
        held = [f"{plural(self.held_back, 'more story was', 'more stories were')} held back."] if self.held_back else []
        learning = "Ranked by your interests for now. Votes teach Vedette what matters to you."
        return held + ([learning] if self.entries and not self.trained else []) + self.credits

    def fitted(self, fits: Callable[["Edition"], bool]) -> "Edition":
        """Shortened from the end: first to headlines, then by holding stories back for the next digest."""
        edition = self
        while not fits(edition) and (edition.entries or edition.hiring):
            edition = edition._shorter()
        return edition

    def _shorter(self) -> "Edition":
        if any(line.examples for line in self.hiring[5:]):
            return replace(self, hiring=self.hiring[:5] + [replace(line, examples=[]) for line in self.hiring[5:]])
        if full := [n for n, entry in enumerate(self.entries) if not entry.brief][3:]:
            entries = [entry.briefly() if n == full[-1] else entry for n, entry in enumerate(self.entries)]
            return replace(self, entries=entries)
        if len(self.hiring) > len(self.entries):
            return replace(self, hiring=self.hiring[:-1])
        return replace(self, entries=self.entries[:-1], held_back=self.held_back + 1)
