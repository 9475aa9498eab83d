"""Invented articles whose best sentence is known."""

import random
from itertools import product

# So many that no two articles pass for one story.
FILLER = list(map("".join, product("bkmtzr", "aiou", "lnrfg", "aiou", "dkmptx")))
NEWS_WORDS = ["acquires", "launches", "recalls", "tariff", "contract", "factory", "patent", "merger", "robot", "tender"]


def articles(count, place, seed=0):
    """Rows to import. Of five sentences, the one at `place` tells what the headline tells."""
    chance, rows = random.Random(seed), []
    for _ in range(count):
        news = [*chance.sample(NEWS_WORDS, 3), *chance.sample(FILLER, 4)]
        sentences = [" ".join(chance.sample(FILLER, 14)).capitalize() + "." for _ in range(4)]
        sentences.insert(place, " ".join([*news, *chance.sample(FILLER, 2)]).capitalize() + ".")
        rows.append({"title": " ".join(news), "text": " ".join(sentences), "language": "en", "best": sentences[place]})
    return rows
