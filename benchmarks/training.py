"""`train` and `score` on a large archive: `python -m benchmarks.training HOME --labels 10000`.

HOME comes from `python -m benchmarks.archive`. It is changed: labels are added, and a model is trained.
"""

import argparse
import os
import random
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from pipeline.home import Home
from pipeline.store import labels, models, prepared, scores
from pipeline.store.labels import Verdict

NEW_ITEMS = 2000


def timed(home: Home, command: str, what: str) -> None:
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "vedette", "--home", home.path, command], stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, f"{command} failed"
    seconds, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    print(f"{what} | {seconds:.1f} s | {cpu:.1f} s of CPU | {usage.ru_maxrss / 1024:.0f} MB", flush=True)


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
    timed(home, "train", f"train, {options.labels:,} labels among {size:,} items")
    timed(home, "score", f"score, all {size:,} items")
    with home.db.write() as connection:
        prepared.forget_scores(connection, scores.newest_ids(connection, NEW_ITEMS))
    timed(home, "score", f"score, {NEW_ITEMS:,} new items")
    timed(home, "score", "score, nothing new")
