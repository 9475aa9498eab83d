"""`train` and `score` on a large archive: `python -m benchmarks.training HOME --labels 10000`.

HOME comes from `python -m benchmarks.archive`. It is changed: labels are added, and a model is trained.
"""

import argparse
import random
from pathlib import Path

import numpy as np

from benchmarks.cost import command_cost
from pipeline.home import Home
from pipeline.store import labels, models, prepared, scores
from pipeline.store.labels import Verdict


def add_labels(home: Home, count: int) -> None:
    """On different developments, by one hidden direction of meaning."""
    with home.db.write() as connection:
        stories = scores.stories_of(connection, scores.newest_ids(connection, 10 * count))
        item_ids = random.Random(0).sample(sorted({development for _, development in stories.values()}), count)
        leaning = prepared.load_vectors(connection, item_ids)[:, :20].sum(axis=1)
        verdicts = [Verdict.RELEVANT if yes else Verdict.NOT_RELEVANT for yes in leaning > np.quantile(leaning, 0.8)]
        labels.add(connection, "benchmark", zip(item_ids, verdicts, strict=True))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--labels", type=int, default=10_000)
    options = parser.parse_args()
    home = Home(options.home)
    add_labels(home, options.labels)
    with home.db.read() as connection:
        size = models.prepared_count(connection)
    print(f"Among {size:,} items | time | CPU | memory")
    print(f"train, {options.labels:,} labels", command_cost(home, "train"), sep=" | ", flush=True)
    scoring = command_cost(home, "score")
    with home.db.read() as connection:
        assert (model := models.newest(connection)) and model.accepted, "nothing was rescored: the model was refused"
    print("score, everything", scoring, f"{size / scoring.seconds:,.0f} items a second", sep=" | ")
