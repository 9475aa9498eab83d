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


@dataclass
class Trial:
    winner: "Summariser | None"  # None: the lead
    extracts: dict[str, list[list[str]]]  # of the unseen examples, by method
    figures: dict[str, Any]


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
                    trials[language] = tried.figures
                    if tried.winner:
                        kept[language] = asdict(tried.winner)
                advance(1)
        with home.db.write() as connection:
            summaries.replace_weights(connection, kept)
            state.put(connection, summaries.TRIALS, trials)
            state.put(connection, summaries.LEARNED_FROM, mark)
    evolved = sum(figures["kept"] == "evolved" for figures in trials.values())
    return {"summarisers_tried": len(trials), "summarisers_kept": evolved} if trials else {}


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


def trial(examples: Sequence[Example]) -> Trial | None:
    """Evolves a summariser, and judges it on the unseen examples. None if there are too few."""
    import numpy as np

    from models.summaries import FIRST_SENTENCE, agreement, evolve_summariser

    seen, unseen = ([example for example in examples if example.unseen == side] for side in (False, True))
    if min(len(seen), len(unseen)) < FEWEST_TO_TRY:
        return None
    evolved = evolve_summariser([example.article for example in seen], [example.headline for example in seen])
    articles, headlines = [example.article for example in unseen], [example.headline for example in unseen]
    # Brevity alone raises F1 against a headline, so evolution has to beat the first sentence too.
    summarisers = {"first_sentence": FIRST_SENTENCE, "evolved": evolved}
    extracts = {"lead": [example.lead for example in unseen]}
    for method, summariser in summarisers.items():
        extracts[method] = [each.terms(best) for each, best in zip(articles, summariser.choose(articles), strict=True)]
    merits = {method: np.array(list(map(agreement, found, headlines))) for method, found in extracts.items()}
    kept = "lead"
    for method in summarisers if len(unseen) >= FEWEST_TO_KEEP else ():
        # A gain within its own standard error may well be luck, and would come and go from night to night.
        gains = merits[method] - merits[kept]
        kept = method if gains.mean() > gains.std() / np.sqrt(len(gains)) else kept
    figures = {"learned_from": len(seen), "unseen": len(unseen), "words": len(evolved.words), "kept": kept}
    figures |= {method: float(values.mean()) for method, values in merits.items()}
    return Trial(summarisers.get(kept), extracts, figures)


def summary_trials(home: Home) -> dict[str, dict[str, Any]]:
    """The last training's figures by language, the one with the most articles first."""
    with home.db.read() as connection:
        trials = state.get(connection, summaries.TRIALS) or {}
    return dict(sorted(trials.items(), key=lambda pair: -pair[1]["learned_from"]))
