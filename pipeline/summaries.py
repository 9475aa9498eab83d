"""The nightly training of summaries: one for each language, kept only where it beats the lead sentences."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from pipeline.extracts import lead, read_article
from pipeline.home import Home
from pipeline.languages import base
from pipeline.progress import progress
from pipeline.store import state, stories, summaries

if TYPE_CHECKING:
    from models.summaries import Article, Summariser

NEWEST, MOST_A_LANGUAGE = 8000, 1500  # articles; these bound a night's work
UNSEEN_ONE_IN = 3
FEWEST_TO_TRY, FEWEST_TO_KEEP = 3, 30  # unseen articles


@dataclass
class Example:
    article: "Article"
    headline: list[str]
    lead: list[str]
    unseen: bool


def train_summaries(home: Home) -> dict[str, int]:
    """Returns the counts of what it did, which is nothing if no article is new."""
    from pipeline.text import VERSION

    with home.db.lock("summaries"):
        with home.db.read() as connection:
            rows = summaries.newest_articles(connection, NEWEST)
            if not rows or state.get(connection, summaries.LEARNED_FROM) == (mark := [rows[0].id, len(rows), VERSION]):
                return {}
        by_language: dict[str, dict[int, Any]] = defaultdict(dict)
        for row in rows:
            by_language[base(row.language)].setdefault(row.development, row)  # reprints count once
        trials, kept = {}, {}
        with progress("Training summaries", len(by_language)) as advance:
            for language, developments in by_language.items():
                chosen = list(developments.values())[:MOST_A_LANGUAGE]
                with home.db.read() as connection:
                    texts = stories.openings(connection, [row.id for row in chosen])
                examples = read_examples(((row.title, texts[row.id], row.story) for row in chosen), language)
                if tried := trial(examples):
                    summariser, trials[language] = tried
                    if trials[language]["kept"]:
                        kept[language] = asdict(summariser)
                advance(1)
        with home.db.write() as connection:
            summaries.replace_weights(connection, kept)
            state.put(connection, summaries.TRIALS, trials)
            state.put(connection, summaries.LEARNED_FROM, mark)
    return {"summaries_tried": len(trials), "summaries_kept": len(kept)} if trials else {}


def read_examples(articles: Iterable[tuple[str, str, object]], language: str) -> list[Example]:
    """From titles, texts and stories. A story's articles are all unseen or all learned from, and stay so."""
    from pipeline.text import terms

    examples = []
    for title, text, story in articles:
        article, headline = read_article(title, text, language)[1], terms(title, language)
        if headline and len(article.sentences) > 1:
            unseen = zlib.crc32(str(story).encode()) % UNSEEN_ONE_IN == 0
            examples.append(Example(article, headline, terms(lead(title, text), language), unseen))
    return examples


def extracts_of(summariser: "Summariser", examples: Sequence[Example]) -> dict[str, list[list[str]]]:
    """By each method. Brevity alone raises F1 against a headline, so the first sentence is a rival too."""
    articles = [example.article for example in examples]
    return {
        "lead": [example.lead for example in examples],
        "first_sentence": [article.sentences[0] for article in articles],
        "evolved": [each.terms(choice) for each, choice in zip(articles, summariser.choose(articles), strict=True)],
    }


def trial(examples: Sequence[Example]) -> tuple["Summariser", dict[str, Any]] | None:
    """A summariser with its figures on the unseen examples; None if there are too few."""
    import numpy as np

    from models.summaries import agreement, evolve_summariser

    seen, unseen = ([example for example in examples if example.unseen == side] for side in (False, True))
    if min(len(seen), len(unseen)) < FEWEST_TO_TRY:
        return None
    summariser = evolve_summariser([example.article for example in seen], [example.headline for example in seen])
    headlines = [example.headline for example in unseen]
    merits = {
        method: np.array(list(map(agreement, extracts, headlines)))
        for method, extracts in extracts_of(summariser, unseen).items()
    }
    gains = merits["evolved"] - max(merits["lead"], merits["first_sentence"], key=np.mean)
    # A gain within its own standard error is luck as likely as not, and would come and go from night to night.
    better = len(unseen) >= FEWEST_TO_KEEP and gains.mean() > gains.std() / np.sqrt(len(gains))
    figures = {"learned_from": len(seen), "unseen": len(unseen), "words": len(summariser.words), "kept": bool(better)}
    return summariser, figures | {method: float(values.mean()) for method, values in merits.items()}


def summary_trials(home: Home) -> dict[str, dict[str, Any]]:
    """The last training's figures by language, the one with the most articles first."""
    with home.db.read() as connection:
        trials = state.get(connection, summaries.TRIALS) or {}
    return dict(sorted(trials.items(), key=lambda pair: -pair[1]["learned_from"]))
