"""Why an item ranks where it does. Worked out when asked for, from the model in use."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from sqlalchemy import Connection

from models.classifier.objective import chance
from models.classifier.ranker import PARTS, on_one_core
from models.classifier.space import BODY, REPRINT, unit
from pipeline.home import Home
from pipeline.rank.inputs import Items, load_items, read_interests
from pipeline.rank.spelling import CHARACTERS_READ, Spelling
from pipeline.rank.steering import load_rules, matches
from pipeline.rank.stored import StoredModel, model_in_use
from pipeline.store import scores
from pipeline.store.database import batches
from pipeline.text import COMPETITOR
from pipeline.text.characters import base_language

MOST_REASONS = 5
SLIGHT = 0.03  # in log odds: a smaller contribution is no reason
CLOSE = 0.2  # to an interest: the cosine of vectors whose mean is taken off
AHEAD = 0.05  # of the next interest; a smaller lead is chance
SIMILAR = 0.35  # to a story that was voted relevant
BATCH = 1000
RULED = {"pin": "pinned", "boost": "boosted", "ban": "banned"}


@dataclass
class Explanation:
    reasons: list[str]  # the largest contributions first
    interest: str | None  # the closest, if that is clear
    against: list[str]  # what pulled it down the most


@on_one_core
def explain(home: Home, item_ids: Sequence[int]) -> dict[int, Explanation]:
    with home.db.read() as connection:
        if not (model := model_in_use(home, connection)):
            return {}
        language = base_language(home.settings.languages[0])
        return dict(pair for ids in batches(item_ids, BATCH) for pair in _explained(connection, model, ids, language))


def _explained(
    connection: Connection, model: StoredModel, item_ids: Sequence[int], language: str
) -> Iterator[tuple[int, Explanation]]:
    ranker, items = model.ranker, load_items(connection, item_ids, model.reads_vectors)
    features = ranker.space.features(items.documents)
    parts = dict(zip(PARTS, ranker.parts(features, *ranker.space.surroundings(features)).T.tolist(), strict=True))
    passing = features.passing * ranker.weights.passing * ranker.gains[PARTS.index("mention")]
    keywords = features.weighted(ranker.gains[: BODY + 1])
    amounts = keywords.data * ranker.weights.keywords[keywords.indices]
    amounts[keywords.indices == ranker.space.columns.get(COMPETITOR)] = 0  # every story that is shown names one
    written = scores.written(connection, items.ids, CHARACTERS_READ)
    similar = _similar_stories(connection, model, items, features.meaning, language)
    ruled = list(matches(items, load_rules(connection)))

    for row, item_id in enumerate(items.ids):
        close = features.closeness[row]
        interest = clear_interest(ranker.interests, close)
        likeness, headline = similar[row]
        if likeness >= max(SIMILAR, close.max(initial=0) + 0.15):
            theme = f"like “{headline}”"
        else:
            theme = f"close to “{interest}”" if interest else "its subject"
        by_theme = parts["meaning"][row] + parts["neighbours"][row]
        found = [
            (by_theme, False, theme if by_theme > 0 else "its subject"),
            (parts["source"][row], False, f"from {items.documents.sources[row]}"),
            (float(passing[row]), False, "only a passing mention"),
        ]
        span = slice(keywords.indptr[row], keywords.indptr[row + 1])
        order = amounts[span].argsort()
        ends = order if len(order) <= 2 * MOST_REASONS else np.r_[order[:MOST_REASONS], order[-MOST_REASONS:]]
        terms = (ranker.space.vocabulary[column] for column in keywords.indices[span][ends].tolist())
        found += [(amount, True, term) for amount, term in zip(amounts[span][ends].tolist(), terms, strict=True)]
        found.sort(reverse=True)

        spelling = Spelling(*written[item_id], items.languages[row])
        rules = [(rule.rule == "ban", f"{RULED[rule.rule]} word “{rule.word}”") for rule, held in ruled if held[row]]
        reasons = [text for _, text in rules] + _worded([f for f in found if f[0] > SLIGHT][:MOST_REASONS], spelling)
        against = [text for ban, text in rules if ban] + _worded(
            [f for f in found[::-1] if f[0] < -SLIGHT][:2], spelling
        )
        yield item_id, Explanation(reasons[:MOST_REASONS], interest, against)


def clear_interest(interests: Sequence[str], closeness: np.ndarray) -> str | None:
    """The closest. Any company news is a little close to every interest, so a weak match must also stand out."""
    second, first = np.sort([0, 0, *closeness])[-2:]
    clear = first >= 2 * CLOSE or (first >= CLOSE and first - second >= AHEAD)
    return interests[int(closeness.argmax())] if clear else None


def _worded(contributions: Sequence[tuple[float, bool, str]], spelling: Spelling) -> list[str]:
    words: list[str] = []
    for _, is_term, text in contributions:
        word = spelling.whole(text) if is_term else text
        # Overlapping pairs of characters are parts of one word.
        for place, other in enumerate(words if is_term and len(word) == 2 and word >= "\u0e00" else ()):
            joined = other + word[1] if other[-1] == word[0] else word[0] + other if other[0] == word[1] else None
            if joined and joined in spelling.text:
                words[place] = joined
                break
        else:
            words.append(word)
    return list(dict.fromkeys(words))


def _similar_stories(
    connection: Connection, model: StoredModel, items: Items, meaning: np.ndarray, language: str
) -> list[tuple[float, str]]:
    """For each item, its likeness to the nearest other story that was voted relevant, and that story's headline.

    The headline is in `language` or the item's own. There is none where a story that was voted down is nearer.
    """
    check = model.check
    voted, in_check, in_examples = np.intersect1d(check.item_ids, check.example_ids, return_indices=True)
    if not len(voted):
        return [(0.0, "")] * len(items.ids)
    alike = meaning @ model.ranker.space.example_meaning[in_examples].T
    stories = scores.stories_of(connection, sorted({*items.ids, *voted.tolist()}))
    ours, theirs = ([stories.get(key, (key,))[0] for key in keys] for keys in (items.ids, voted.tolist()))
    alike[(alike > REPRINT) | np.equal.outer(ours, theirs)] = 0
    liked, languages = check.relevant[in_check], np.array(check.languages)[in_check]
    readable = (languages == language) | (languages == np.array(items.languages, str)[:, None])
    fitting = np.where(liked & readable & (alike > (alike * ~liked).max(axis=1, keepdims=True)), alike, 0)
    nearest = voted[fitting.argmax(axis=1)].tolist()
    written = scores.written(connection, sorted(set(nearest)), 200)
    headlines = {item_id: _shortened(title or text) for item_id, (title, text) in written.items()}
    return [
        (likeness, headlines[key]) if key in headlines else (0.0, "")
        for likeness, key in zip(fitting.max(axis=1).tolist(), nearest, strict=True)
    ]


def _shortened(text: str, length: int = 70) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else f"{text[:length].rsplit(' ', 1)[0]}…"


def closeness(home: Home, item_ids: Sequence[int], interests: Sequence[str]) -> dict[int, float]:
    """How close each item is to the nearest of a reader's own interests: from 0 to 1, and 0.5 is a fair match."""
    meaning = home.settings.model.meaning
    with home.db.read() as connection:
        model, items = model_in_use(home, connection), load_items(connection, item_ids, meaning)
    near = np.zeros(len(items.ids))
    if meaning and interests:
        from pipeline.meaning import encode

        centre = model.ranker.space.centre if model and model.reads_vectors else 0
        alike = unit(items.documents.vectors - centre) @ unit(encode(home, interests) - centre).T
        near = chance(12 * (alike.max(axis=1) - 0.3))
    wanted = [terms for sentence in interests if (terms := set(read_interests(home, [sentence], False).terms))]
    for row, held in enumerate(items.documents.terms() if wanted else ()):
        share = max(len(terms.intersection(held)) / len(terms) for terms in wanted)
        near[row] = max(near[row], share**2 if meaning else share)
    return dict(zip(items.ids, near.tolist(), strict=True))
