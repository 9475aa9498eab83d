"""Votes on stories."""

from dataclasses import replace
from typing import NamedTuple, Self

from pipeline.errors import UsageError
from pipeline.home import Home
from pipeline.links import link_hash
from pipeline.prepare.matches import set_wrong_company
from pipeline.store import collected, labels, mentions, voting
from pipeline.store.labels import Verdict, Vote
from pipeline.stories import NotFound, Story

NO_VOTE = "none"


class Choice(NamedTuple):
    verdict: Verdict | None
    competitor: str | None = None  # the wrong company

    @classmethod
    def parse(cls, text: str) -> Self:
        verdict, _, competitor = text.partition(":")
        if verdict not in (*Verdict, NO_VOTE):
            raise UsageError("That is not a vote.")
        return cls(None if verdict == NO_VOTE else Verdict(verdict), competitor or None)

    def __str__(self) -> str:
        return ":".join(filter(None, (self.verdict or NO_VOTE, self.competitor)))


def own_vote(story: Story, user: str) -> Vote | None:
    return max((vote for vote in story.votes if vote.author == user), default=None)


def vote(home: Home, user: str, story: Story, choice: Choice) -> tuple[Story, Choice]:
    """Replaces the user's vote on any of the story's items. Returns the story as it now is, and what was replaced."""
    with home.db.write() as connection:
        voting.wait_for_own_votes(connection, user)
        standing = [each for each in labels.votes(connection, story.item_ids) if each.author == user]
        marked = {row.competitor for row in mentions.corrections(connection, story.item_ids) if row.author == user}
        replaced = Choice(standing[-1].verdict if standing else None, min(marked, default=None))
        wrong = _wrong_company(choice, {*story.competitors, *marked})
        # A story can be wrong about several competitors; any other vote takes all those corrections back.
        for competitor in [wrong] if wrong else marked:
            set_wrong_company(connection, story.item_ids, competitor, user, wrong=bool(wrong))
        verdicts: dict[int, Verdict | None] = {each.item_id: None for each in standing}
        if choice.verdict:
            verdicts[story.item_id] = choice.verdict
        before = {each.item_id: each.verdict for each in standing}
        labels.add(connection, user, [pair for pair in verdicts.items() if before.get(pair[0]) != pair[1]])
        votes = labels.votes(connection, story.item_ids)
        named = {name for found in mentions.load(connection, story.item_ids).values() for name in found}
    competitors = [name for name in dict.fromkeys([*story.competitors, *sorted(named)]) if name in named]
    return replace(story, votes=votes, competitors=competitors), replaced


def _wrong_company(choice: Choice, named: set[str]) -> str | None:
    if choice.verdict != Verdict.WRONG_COMPANY:
        return None
    if choice.competitor in named:
        return choice.competitor
    if not choice.competitor and len(named) == 1:
        return min(named)
    raise NotAboutThem(f"Name one of this story's competitors: {', '.join(sorted(named)) or 'it has none'}.")


class NotAboutThem(UsageError):
    pass


def label_link(home: Home, user: str, url: str, relevant: bool | None) -> list[int]:
    """Labels every item with this link, as an import does. Returns their ids."""
    verdict = None if relevant is None else Verdict.RELEVANT if relevant else Verdict.NOT_RELEVANT
    with home.db.write() as connection:
        item_ids = [row.id for row in collected.with_links(connection, [link_hash(url)])]
        labels.add(connection, user, [(item_id, verdict) for item_id in item_ids])
    if not item_ids:
        raise NotFound("No item has this link.")
    return item_ids


def vote_history(home: Home, after: int, limit: int) -> list[dict[str, object]]:
    with home.db.read() as connection:
        return [row._asdict() for row in voting.history(connection, after, limit)]
