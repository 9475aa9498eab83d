"""The little that grouping needs to know of an item, worked out once."""

from collections import defaultdict
from typing import Any
from zlib import crc32

import numpy as np

from models.stories import SKETCH, TERM_SPACE
from pipeline.prepare.reading import HEADLINE, Reading, stable_hash
from pipeline.text import COMPETITOR, sentences, terms
from pipeline.text.headline import particulars, stage_of

TERMS_READ = 250
TITLE_COUNTS = 2.0
# News puts what happened first: a term this far into the text counts half.
_BY_POSITION = (1 / (1 + np.arange(TERMS_READ) / 50)).tolist()


def sketch(reading: Reading, title: list[str], body: list[str]) -> dict[str, Any]:
    opening = next(iter(sentences(reading.text[: 3 * HEADLINE], reading.language)), "")
    headline = reading.title or opening[:HEADLINE]
    headline_terms = title or body[: len(terms(headline, reading.language))]
    named = particulars(headline, headline_terms, reading.language)

    counts: dict[str, float] = defaultdict(float)
    for term in title:
        counts[term] += TITLE_COUNTS
    for term, count in zip(body, _BY_POSITION, strict=False):
        counts[term] += count
    counts.pop(COMPETITOR, None)
    entries = np.zeros(len(counts), SKETCH)
    entries["term"] = [crc32(term.encode()) % TERM_SPACE for term in counts]
    entries["weight"] = np.log1p(list(counts.values()))
    entries["weight"][[len(term) < 3 and term.isdigit() for term in counts]] /= 2  # small numbers meet by chance
    entries["particular"] = [term in named for term in counts]
    return {
        "terms": entries.tobytes(),
        "headline": stable_hash(headline_terms) if len(headline_terms) > 2 else 0,
        "frame": stable_hash([term not in named and term for term in headline_terms]) if named else 0,
        "stage": stage_of(headline, reading.language) or stage_of(opening, reading.language),
    }
