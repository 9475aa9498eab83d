"""Stored items, labels and settings, in the shapes that the classifier takes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from datetime import datetime
from functools import partial

import numpy as np
from sqlalchemy import Connection

from models.classifier.inputs import CLASSIC, Documents, Interests, Labels, Recipe
from pipeline import clock
from pipeline.home import Home
from pipeline.rank.reprints import originals
from pipeline.settings.model import Model
from pipeline.store import labels, scores
from pipeline.store.database import batches
from pipeline.store.prepared import DIMENSIONS, unpack_vectors

MOST_LABELS = 12_000  # the newest; with the sample, this bounds training's time and memory
SAMPLE, SAMPLED_FROM = 4000, 60_000  # unlabelled items, from among the newest items


@dataclass
class Items:
    ids: list[int]
    documents: Documents
    languages: list[str]
    readings: list[int]


@dataclass
class Judgement:
    """What the votes on one development, or one imported text, add up to."""

    item_id: int
    relevant: bool
    at: datetime
    last_vote: int = 0


def load_items(connection: Connection, item_ids: Sequence[int], with_vectors: bool) -> Items:
    """Those of the items that are prepared, in the order given."""
    rows = scores.load_inputs(connection, item_ids, with_vectors)
    columns = [list(column) for column in zip(*rows, strict=True)] or [[] for _ in range(8)]
    ids, titles, bodies, packed, sources, prominences, languages, readings = columns
    vectors = np.zeros((len(ids), 0), np.float32)
    if with_vectors:
        vectors = unpack_vectors([vector or bytes(2 * DIMENSIONS) for vector in packed])
    passing = 1 - np.array([prominence or 1 for prominence in prominences], np.float32)
    documents = Documents(titles, bodies, vectors, sources, passing)
    return Items(ids, documents, [language or "" for language in languages], readings)


def judgements(connection: Connection) -> list[Judgement]:
    """Oldest first. Reprints count once, and so does each voter.

    A reader votes on a whole development, whichever report was shown. An imported label is about its own text.
    """
    topical = (labels.Verdict.RELEVANT, labels.Verdict.NOT_RELEVANT)
    votes = [vote for vote in labels.votes(connection) if vote.verdict in topical]
    stories = scores.stories_of(connection, sorted({vote.item_id for vote in votes}))
    votes = [vote for vote in votes if vote.item_id in stories]
    read = {stories[vote.item_id][1] for vote in votes if vote.author != labels.IMPORT_AUTHOR}
    original = originals(connection, [vote.item_id for vote in votes if stories[vote.item_id][1] not in read])
    cast: dict[object, dict[object, labels.Vote]] = defaultdict(dict)
    for vote in votes:
        # An import's rows are each a voter of their own; a reader's later vote replaces their earlier one.
        voter = vote.item_id if vote.author == labels.IMPORT_AUTHOR else vote.author
        cast[stories[vote.item_id][1], original.get(vote.item_id)][voter] = vote
    found = []
    for by_voter in cast.values():
        if label := labels.settle(by_voter.values()):
            agreeing = max(vote for vote in by_voter.values() if (vote.verdict == topical[0]) == label.relevant)
            found.append(Judgement(agreeing.item_id, label.relevant, label.at, max(by_voter.values()).id))
    return sorted(found, key=lambda judgement: judgement.last_vote)


def training_set(connection: Connection, judged: Sequence[Judgement], with_vectors: bool) -> tuple[Items, Labels]:
    """The judged items in their order, which must be prepared, and then a sample of recent ones, without reprints."""
    judged_ids = [judgement.item_id for judgement in judged]
    recent = np.setdiff1d(scores.newest_ids(connection, SAMPLED_FROM), judged_ids)
    sample = sorted(np.random.default_rng(0).permutation(recent)[:SAMPLE].tolist())
    original, stories = originals(connection, judged_ids + sample), scores.stories_of(connection, judged_ids)
    items = load_items(connection, judged_ids + [key for key in sample if original.get(key) == key], with_vectors)
    now = clock.now()
    return items, Labels(
        np.arange(len(judged)),
        np.array([judgement.relevant for judgement in judged], bool),
        np.array([stories[item_id][0] for item_id in judged_ids], int),
        np.array([(now - judgement.at).total_seconds() / 86_400 for judgement in judged]),
    )


def read_interests(home: Home, sentences: Sequence[str], with_vectors: bool) -> Interests:
    from pipeline.text import Matcher, detect_language, readable_terms

    # Interests are often in English, whatever the languages that are searched.
    languages, matcher = [*home.settings.languages, "en"], Matcher(home.settings.competitors)
    words: dict[str, str] = {}
    for sentence in sentences:
        words |= readable_terms(sentence, detect_language(sentence, languages), matcher)
    words = {term: word.lower() for term, word in words.items() if term.isalnum()}
    return Interests(
        list(sentences), list(words), list(words.values()), partial(_encode, home) if with_vectors else None
    )


def _encode(home: Home, texts: Sequence[str]) -> np.ndarray:
    """In small lots, which are remembered: tomorrow's common words are today's."""
    from pipeline.meaning import MOST_REMEMBERED, encode

    return np.concatenate([encode(home, lot) for lot in batches(texts, MOST_REMEMBERED)])


def recipe_of(settings: Model) -> Recipe:
    recipe = CLASSIC if settings.recipe == "classic" else Recipe()
    chosen = settings.model_dump(exclude_none=True)
    if chosen.get("guided") is False and not recipe.plan.mutation_rate:  # something has to mutate
        recipe = replace(recipe, plan=replace(recipe.plan, mutation_rate=0.05, mutation_size=0.1))
    return replace(recipe, plan=replace(recipe.plan, **_for(recipe.plan, chosen)), **_for(recipe, chosen))


def _for(target: object, values: Mapping[str, object]) -> dict:
    return {part.name: values[part.name] for part in fields(target) if part.name in values}  # type: ignore[arg-type]
