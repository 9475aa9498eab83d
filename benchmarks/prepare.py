"""`prepare` beside the plain stack: `python -m benchmarks.prepare FOLDER PYTHON`.

FOLDER holds *.jsonl.gz files with a `title` and a `text` on each line. PYTHON is the interpreter of an environment with
torch, sentence-transformers, langdetect and nltk. Whole processes are timed, start-up included.
"""

import argparse
import json
import tempfile
from itertools import islice
from pathlib import Path

import numpy as np
import tomlkit

from benchmarks.archive import SETTINGS
from benchmarks.commands import articles
from benchmarks.cost import command_cost, cost
from pipeline.exchange.importing import import_file
from pipeline.home import Home
from pipeline.meaning import encode
from pipeline.meaning.files import MODEL
from pipeline.store.prepared import load_vectors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("python", type=Path)
    parser.add_argument("--items", type=int, default=2000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        rows, plain_vectors = scratch / "rows.jsonl", scratch / "plain.npy"
        lines = (
            json.dumps({"url": f"https://day.example/{number}", "title": title, "text": text})
            for number, (title, text) in enumerate(islice(articles(options.folder), options.items))
        )
        rows.write_text("\n".join(lines), encoding="utf-8")
        (scratch / "vedette.toml").write_text(tomlkit.dumps(SETTINGS), encoding="utf-8")
        home = Home(scratch)
        import_file(home, rows)
        encode(home, ["The download is not timed"])
        ours = command_cost(home, "prepare")
        plain = cost(options.python, "-P", Path(__file__).with_name("plain_prepare.py"), rows, MODEL, plain_vectors)
        with home.db.read() as connection:
            cosines = (load_vectors(connection, range(1, options.items + 1)) * np.load(plain_vectors)).sum(axis=1)
    print("| | Time | CPU time | Memory |\n|---|--:|--:|--:|")
    print(f"| `vedette prepare` | {ours} |\n| The plain stack | {plain} |\n")
    print(f"{plain.seconds / ours.seconds:.2f}x as fast")
    print(f"Median cosine between the two stacks' vectors: {np.median(cosines):.3f}")


if __name__ == "__main__":
    main()
