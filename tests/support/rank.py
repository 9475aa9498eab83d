"""Invented news with known subjects, for the ranking's tests."""

import random

import numpy as np

from models.classifier.inputs import Documents, Interests
from pipeline.prepare import prepare
from pipeline.rank.score import score
from pipeline.rank.train import train

SUBJECTS = {
    "deals": "buys acquisition takeover merger bid shareholders stake",
    "prices": "prices discount tariff subscription cheaper billing invoice",
    "sport": "football stadium league sponsor tournament goal season",
    "staff": "hiring recruits interns careers apprentices graduates salary",
    "awards": "award ceremony prize jury trophy honoured gala",
}
FILLER = [
    f"{a}{b}{c}" for a in ("ba", "ko", "mi", "tu", "ze", "ro") for b in ("la", "no", "ri", "fu", "ga") for c in "dkmptx"
]
INTERESTS = Interests(["A competitor buys another company"], ["buys"], ["buys"])


def news(count, seed=0):
    """Rows to import, of each subject in turn."""
    chance, rows = random.Random(seed), []
    for number in range(count):
        subject = list(SUBJECTS)[number % len(SUBJECTS)]
        words = chance.sample(SUBJECTS[subject].split(), 3)
        title = " ".join(["Norvane", words[0], *chance.sample(FILLER, 3)])
        text = " ".join(chance.sample(words[1:] + chance.sample(FILLER, 10), 12))
        rows.append(
            {"url": f"https://news.example/{seed}/{subject}/{number}", "title": title, "text": text, "language": "en"}
        )
    return rows


def about(row):
    return row["url"].split("/")[-2]


def labelled(rows, subject):
    return [row | {"relevant": about(row) == subject} for row in rows]


def documents(rows):
    count = len(rows)
    titles, texts = [row["title"] for row in rows], [row["text"] for row in rows]
    return Documents(titles, texts, np.zeros((count, 0), "f4"), ["feed"] * count, np.zeros(count, "f4"))


def ranked(home):
    """Runs the stages, and gives the exported items, best first."""
    for stage in (prepare, train, score):
        stage(home)
    return sorted(home.exported(), key=lambda item: -item["score"])


def share(items, subject):
    return np.mean([about(item) == subject for item in items])
