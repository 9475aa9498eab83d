"""Evolved themes beside k-means++: `python -m benchmarks.themes FOLDER`.

FOLDER holds .jsonl.gz files whose rows have a title, a text and `relevant`, which says whether the publisher filed the
text under certain categories. All methods get the same points and the same number of themes.
"""

import argparse
import gzip
import json
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_mutual_info_score, davies_bouldin_score, silhouette_score
from threadpoolctl import threadpool_limits

from models import themes
from pipeline.home import Home
from pipeline.meaning import encode

SETTINGS = 'languages = ["en"]\ninterests = ["Anything"]\n[[competitors]]\nname = "Norvane"\n'
SEEDS = range(5)

Method = Callable[[np.ndarray, int, int], np.ndarray]


def evolved(points: np.ndarray, count: int, seed: int) -> np.ndarray:
    theme_of = np.zeros(len(points), int)
    for theme, rows in enumerate(themes.find_themes(points, count, seed).members):
        theme_of[rows] = theme
    return theme_of


def k_means(starts: int) -> Method:
    return lambda points, count, seed: KMeans(count, n_init=starts, random_state=seed).fit_predict(points)


METHODS = {"Evolved": evolved, "k-means++": k_means(1), "k-means++, best of 10": k_means(10)}


def load(home: Home, path: Path, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Vectors and categories of a seeded sample. The vectors are kept in the home."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        rows = [json.loads(line) for line in file]
    rows = [rows[n] for n in np.random.default_rng(0).permutation(len(rows))[:size]]
    kept = home.path / f"{path.name}.{size}.npy"
    if not kept.exists():
        texts = [". ".join(filter(None, (row["title"], row["text"]))) for row in rows]
        np.save(kept, encode(home, texts, remember=False))
    return np.load(kept), np.array([row["relevant"] for row in rows])


@threadpool_limits.wrap(1)  # idle threads spin, which would count as work
def measure(method: Method, vectors: np.ndarray, categories: np.ndarray) -> np.ndarray:
    points, count, figures = themes.reduced(vectors), themes.theme_count(len(vectors)), []
    for seed in SEEDS:
        start = time.process_time()
        found = method(points, count, seed)
        took = 1000 * (time.process_time() - start)
        quality = davies_bouldin_score(points, found), silhouette_score(points, found)
        figures.append([*quality, adjusted_mutual_info_score(categories, found), np.bincount(found).min(), took])
    return np.mean(figures, axis=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cache", type=Path, help="a folder in which to keep the vectors between runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (folder := options.cache or Path(scratch)).mkdir(exist_ok=True)
        (folder / "vedette.toml").write_text(SETTINGS)
        sets = [load(Home(folder), path, 500) for path in sorted(options.folder.glob("*.jsonl.gz"))]
    print("| Stories | Method | Davies-Bouldin ↓ | Lowest on | Silhouette ↑ | Agreement ↑ | Smallest theme | CPU, ms |")
    print("|--:|---|--:|--:|--:|--:|--:|--:|")
    for size in (60, 500):
        figures = np.array([[measure(method, v[:size], c[:size]) for v, c in sets] for method in METHODS.values()])
        for number, name in enumerate(METHODS):
            index, silhouette, agreement, smallest, took = figures[number].mean(axis=0)
            lowest = f"{(figures[:, :, 0].argmin(axis=0) == number).sum()} of {len(sets)}"
            cells = f"{index:.3f} | {lowest} | {silhouette:.3f} | {agreement:.3f} | {smallest:.0f} | {took:.0f}"
            print(f"| {size} | {name} | {cells} |")


if __name__ == "__main__":
    main()
