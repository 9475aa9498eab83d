"""Labelled tasks for the ranking benchmarks, prepared once and kept in memory.

A data folder holds tasks.json, {name: {"interests": [...]}}, and for each task NAME.jsonl.gz, whose rows have
title, text, language, relevant and split. Labels are drawn from the `pool` split, and the `test` split is judged.
"""

import gzip
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import tomlkit

from models import metrics
from models.classifier.inputs import Interests, Labels, Recipe
from models.classifier.ranker import Ranker
from models.classifier.training import fit
from pipeline.exchange.importing import import_file
from pipeline.home import Home
from pipeline.prepare import prepare
from pipeline.rank.inputs import Items, load_items, read_interests

DEFAULT = Recipe()


@dataclass(eq=False)
class Task:
    name: str
    items: Items
    interests: Interests
    relevant: np.ndarray
    pool: np.ndarray
    test: np.ndarray

    def draw(self, count: int, seed: int) -> np.ndarray:
        return np.random.default_rng([seed, len(self.pool)]).permutation(self.pool)[:count]

    def learn(self, rows: Sequence[int] | np.ndarray, recipe: Recipe = DEFAULT, wrong: float = 0) -> Ranker:
        given = self.relevant ^ (np.random.default_rng(9).random(len(self.relevant)) < wrong)
        return fit(self.items.documents, Labels.of(rows, given[np.array(rows, int)]), self.interests, recipe).ranker

    def scores(self, ranker: Ranker) -> np.ndarray:
        return ranker.probabilities(self.items.documents)

    def average_precision(self, scores: np.ndarray) -> float:
        return float(metrics.average_precision(self.relevant[self.test], scores[self.test]))


def load_tasks(data: Path, homes: Path, names: Sequence[str] = ()) -> Iterator[Task]:
    """`homes` keeps the prepared items from one run to the next."""
    for name, task in json.loads((data / "tasks.json").read_text()).items():
        if not names or name in names:
            with gzip.open(data / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
                rows = [json.loads(line) for line in lines]
            yield _task(name, _prepared_home(homes / name, rows, task["interests"]), rows)


def _prepared_home(folder: Path, rows: list[dict], interests: list[str]) -> Home:
    if not folder.exists():
        folder.mkdir(parents=True)
        languages = sorted({row["language"] for row in rows})
        settings = {"languages": languages, "interests": interests, "competitors": [{"name": "Norvane"}]}
        (folder / "vedette.toml").write_text(tomlkit.dumps(settings), encoding="utf-8")
        unlabelled = (row | {"url": f"https://news.example/{n}", "relevant": None} for n, row in enumerate(rows))
        (folder / "items.jsonl").write_text("\n".join(map(json.dumps, unlabelled)))
        import_file(Home(folder), folder / "items.jsonl")
    prepare(home := Home(folder))
    return home


def _task(name: str, home: Home, rows: list[dict]) -> Task:
    with home.db.read() as connection:
        items = load_items(connection, range(1, len(rows) + 1), with_vectors=True)
    interests = read_interests(home, home.settings.interests, with_vectors=True)
    assert interests.encode
    remembered = cache(interests.encode)
    interests = replace(interests, encode=lambda texts: remembered(tuple(texts)))
    pool, test = (np.flatnonzero([row["split"] == split for row in rows]) for split in ("pool", "test"))
    return Task(name, items, interests, np.array([row["relevant"] for row in rows]), pool, test)
