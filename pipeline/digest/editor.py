"""Puts together each reader's edition. What readers have in common is read once a run."""

from collections import defaultdict
from dataclasses import replace
from datetime import date, datetime
from functools import cached_property

from pipeline import clock
from pipeline.collect.roster import credit_lines
from pipeline.digest.candidates import LONGEST_GAP, Candidate, Period, gather, period, untold
from pipeline.digest.choice import choose
from pipeline.digest.edition import Edition, Entry, Hiring
from pipeline.digest.notices import Coverage
from pipeline.digest.sent import HEADINGS
from pipeline.errors import VedetteError
from pipeline.extracts import shorten
from pipeline.formats import plural
from pipeline.home import Home
from pipeline.rank.versions import model_status
from pipeline.readers import Reader
from pipeline.report.spikes import spikes
from pipeline.store import deliveries, unsent
from pipeline.store.deliveries import Addressee, Place
from pipeline.stories import load_stories
from pipeline.translate import Translator

CLOSE_TO_AN_INTEREST = 0.5
EARLIER_SHOWN = 2
JOBS_SHOWN = 3
SPIKES_SHOWN = 5


class Editor:
    def __init__(self, home: Home) -> None:
        self.home = home
        self.now = clock.now()
        self.day = self.now.astimezone(home.settings.timezone).date()
        self.translator = Translator(home)
        self.notes: list[str] = []
        self._gathered: tuple[object, list[Candidate]] = None, []
        self._busy: dict[datetime | None, dict[str, str]] = {}

    @cached_property
    def trained(self) -> bool:
        return model_status(self.home).trained

    @cached_property
    def coverage(self) -> Coverage:
        return Coverage(self.home)

    def edition(self, addressee: Addressee, reader: Reader, day: date) -> Edition:
        with self.home.db.read() as connection:
            span = period(connection, addressee, reader, day, self.now)
            today = deliveries.on_day(connection, addressee, day)
            told = deliveries.told(connection, addressee, (span.since - LONGEST_GAP).date(), day)
            dismissed = unsent.dismissed(connection, addressee.recipient, span.since)
            unranked, first_unranked = unsent.unranked(connection, span.new_since, self.now)
        candidates = untold(self._by_own_interests(self._candidates(span, reader), reader), told, dismissed)
        extras = {"near_misses": 0, "random_places": 0} if span.best_of else {}
        sections = choose(
            candidates,
            self.home.settings.digest.model_copy(update={"length": reader.length, **extras}),
            trained=self.trained,
            seed=f"{addressee.recipient} {day}",
            first_run=today.made if today and addressee.channel == "file" else None,
        )
        placed = {candidate.item_id for chosen in sections.values() for candidate in chosen}
        waiting = [f"{plural(unranked, 'item is', 'items are')} not ranked yet, and will be in the next digest."]
        return Edition(
            reader=reader,
            day=day,
            last_day=span.last_day,
            best_of=span.best_of,
            covers_until=first_unranked or self.now,
            trained=self.trained,
            hiring=self._hiring(sections.pop("jobs", [])),
            entries=self._entries(sections, reader),
            held_back=sum(candidate.new and candidate.item_id not in placed for candidate in candidates),
            notices=self.coverage.notices(reader.competitors) + (waiting if unranked else []),
            spikes=self._spikes(span, reader),
            credits=credit_lines(self.home.settings),
        )

    def translated(self, edition: Edition) -> Edition:
        shown = [story for entry in edition.entries for story in (entry.story, *entry.earlier)]
        stories = iter(self.translator.translated(shown, edition.reader.languages))
        entries = [
            replace(entry, story=next(stories), earlier=[next(stories) for _ in entry.earlier])
            for entry in edition.entries
        ]
        return replace(edition, entries=entries)

    def _spikes(self, span: Period, reader: Reader) -> list[str]:
        since = span.new_since if span.last_day else None
        if since not in self._busy:
            self._busy[since] = spikes(self.home, since, self.now)
        lines = [line for name, line in self._busy[since].items() if name in (reader.competitors or [name])]
        return lines[:SPIKES_SHOWN]

    def _candidates(self, span: Period, reader: Reader) -> list[Candidate]:
        competitors = reader.competitors or [competitor.name for competitor in self.home.settings.competitors]
        if self._gathered[0] != (key := (span.since, span.new_since, competitors)):
            only_predicted_before = span.new_since if self.trained else span.since
            with self.home.db.read() as connection:
                rows = unsent.mentions_between(connection, span.since, self.now, only_predicted_before)
                self._gathered = key, gather(rows, competitors, span.new_since)
        return self._gathered[1]

    def _by_own_interests(self, candidates: list[Candidate], reader: Reader) -> list[Candidate]:
        """A story rises with its closeness to what this reader has asked for, and none falls."""
        if not reader.interests or not candidates:
            return candidates
        from pipeline.rank.explain import closeness

        try:
            close = closeness(self.home, [candidate.item_id for candidate in candidates], reader.interests)
        except VedetteError as error:  # the encoder cannot be had, which should cost nobody their digest
            self.notes.append(f"The interests of {reader.email} were not applied. {error}")
            return candidates
        return [
            candidate._replace(score=1 - (1 - candidate.score) * (1 - near), predicted=True)
            if (near := close.get(candidate.item_id, 0)) >= CLOSE_TO_AN_INTEREST
            else candidate
            for candidate in candidates
        ]

    def _entries(self, sections: dict[str, list[Candidate]], reader: Reader) -> list[Entry]:
        chosen = [(name, candidate) for name in HEADINGS for candidate in sections.get(name, [])]
        turns = [turn.development for _, latest in chosen for turn in (latest, *latest.earlier[:EARLIER_SHOWN])]
        loaded = load_stories(self.home, turns, reader.languages, mailed_only=True) if turns else []
        stories = {story.development: story for story in loaded}
        entries = []
        for section, candidate in chosen:
            if story := stories.get(candidate.development):  # or a `prepare` has just regrouped it
                earlier = [stories[turn.development] for turn in candidate.earlier if turn.development in stories]
                entry = Entry(
                    section,
                    replace(story, is_update=candidate.is_update),
                    brief=False,
                    earlier=[replace(turn, extract="") for turn in earlier],
                    covers=[Place("earlier", turn.development, turn.item_id) for turn in candidate.earlier],
                )
                brief = section in ("near_misses", "random") or (section == "catch_up" and "top" in sections)
                entries.append(entry.briefly() if brief else entry)
        return entries

    def _hiring(self, jobs: list[Candidate]) -> list[Hiring]:
        by_competitor = defaultdict(list)
        for job in jobs:
            by_competitor[job.competitor].append(Place("jobs", job.development, job.item_id))
        shown = [job.item_id for listed in by_competitor.values() for job in listed[:JOBS_SHOWN]]
        with self.home.db.read() as connection:
            rows = unsent.headlines(connection, shown)
        examples = {item_id: (shorten(row.title, 80), row.url) for item_id, row in rows.items()}
        return [
            Hiring(competitor, [examples[job.item_id] for job in listed[:JOBS_SHOWN]], listed)
            for competitor, listed in sorted(by_competitor.items(), key=lambda pair: (-len(pair[1]), pair[0]))
        ]
