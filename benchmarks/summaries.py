"""Evolved summaries beside the lead sentences: `python -m benchmarks.summaries FOLDER`.

FOLDER holds .jsonl.gz files whose rows have a language, a title and a text. Each file's articles go through the
nightly run's own training, and are judged on the third that it leaves out.
"""

import argparse
import gzip
import json
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from models.summaries import rouge
from pipeline.store.stories import OPENING_CHARACTERS
from pipeline.summaries import FEWEST_TO_KEEP, MOST_A_LANGUAGE, read_examples, trial


def article_sets(folder: Path) -> Iterator[tuple[str, str, list[tuple[str, str, object]]]]:
    for path in sorted(folder.rglob("*.jsonl.gz")):
        by_language: dict[str, dict[str, tuple[str, str, object]]] = defaultdict(dict)
        with gzip.open(path, "rt", encoding="utf-8") as file:
            for row in map(json.loads, file):
                if (title := row["title"]) and row["text"]:
                    article = title, row["text"][:OPENING_CHARACTERS], row.get("story", title)
                    by_language[row["language"]][title] = article
        for language, articles in by_language.items():
            yield path.name.removesuffix(".jsonl.gz"), language, list(articles.values())[:MOST_A_LANGUAGE]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    print("| Articles | Learned from | Unseen | Lead | First sentence | Evolved | Words | Kept | CPU, s |")
    print("|---|--:|--:|--:|--:|--:|--:|---|--:|")
    for name, language, articles in article_sets(parser.parse_args().folder):
        start = time.process_time()
        examples = read_examples(articles, language)
        unseen = [example for example in examples if example.unseen]
        if len(unseen) < FEWEST_TO_KEEP or not (tried := trial(examples)):
            continue
        took, figures = time.process_time() - start, tried.figures
        cells = [f"{name} ({language})", figures["learned_from"], figures["unseen"]]
        for extracts in tried.extracts.values():
            pairs = list(zip(extracts, (example.headline for example in unseen), strict=True))
            cells.append(" / ".join(f"{np.mean([rouge(*pair, n) for pair in pairs]):.3f}" for n in (1, 2)))
        cells += [figures["words"], figures["kept"].replace("_", " "), f"{took:.1f}"]
        print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
