"""`prepare` beside the plain stack, and as the day and the archive grow: `python -m benchmarks.prepare FOLDER`.

FOLDER holds *.jsonl.gz files with a `title` and a `text` on each line. Whole processes are timed, start-up included.
For the plain stack, make an environment with torch (a CPU build), sentence-transformers, langdetect and nltk, and
give its interpreter as --plain.
"""

import argparse
import gzip
import json
import random
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.archive import build_archive
from pipeline.exchange.importing import import_file
from pipeline.home import Home
from pipeline.meaning import encode
from pipeline.meaning.files import MODEL
from pipeline.store.prepared import load_vectors

SETTINGS = 'languages = ["en", "de", "es", "ja", "zh"]\ninterests = ["A company buys another"]\n' + "".join(
    f'[[competitors]]\nname = "{start}{end}"\n'
    for start in ("Nor", "Quil", "Tess", "Brin", "Oster", "Hal", "Ruta", "Marlo", "Val", "Kes")
    for end in ("vane", "lon", "ara", "mark", "vik")
)
# A small process in between, because a child's peak memory starts at its parent's.
METER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s | {self.cpu_seconds:.1f} s | {self.megabytes:.0f} MB"


def cost(*command: str | Path) -> Cost:
    started = time.perf_counter()
    usage = subprocess.check_output([sys.executable, "-c", METER, *command], text=True)
    return Cost(time.perf_counter() - started, *map(float, usage.split()))


def write_rows(folder: Path, count: int, path: Path) -> Path:
    """A seeded draw; where the folder has too few texts, they repeat."""
    rows = [
        json.loads(line)
        for file in sorted(folder.glob("*.jsonl.gz"))
        for line in gzip.decompress(file.read_bytes()).splitlines()
    ]
    random.Random(0).shuffle(rows)
    drawn = (
        {"url": f"https://day.example/{number}", "title": row["title"], "text": row["text"]}
        for number, row in enumerate(islice(cycle(rows), count))
    )
    path.write_text("\n".join(map(json.dumps, drawn)), encoding="utf-8")
    return path


def empty_home(folder: Path) -> Home:
    folder.mkdir()
    (folder / "vedette.toml").write_text(SETTINGS, encoding="utf-8")
    return Home(folder)


def prepare_cost(home: Home, rows: Path) -> Cost:
    encode(home, ["The download is not timed"])
    import_file(home, rows)
    return cost(sys.executable, "-m", "vedette", "--home", home.path, "prepare")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--plain", type=Path, help="the plain stack's Python")
    parser.add_argument("--items", type=int, nargs="+", default=[2000, 20_000], help="new items; the first is compared")
    parser.add_argument("--days", type=int, nargs="*", default=[25, 250], help="the ages of archives to add a day to")
    options = parser.parse_args()
    usual = options.items[0]
    print("| Run | New items | Stored | Time | CPU time | Memory |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        rows = {count: write_rows(options.folder, count, scratch / f"{count}.jsonl") for count in options.items}
        ours = {count: prepare_cost(empty_home(scratch / f"new{count}"), rows[count]) for count in options.items}
        for count, taken in ours.items():
            print(f"| `vedette prepare` | {count} | 0 | {taken} |", flush=True)
        for days in options.days:
            home = build_archive(scratch / f"archive{days}", usual * days, days)
            print(f"| `vedette prepare` | {usual} | {usual * days} | {prepare_cost(home, rows[usual])} |", flush=True)
        if options.plain:
            script = Path(__file__).with_name("plain_prepare.py")
            plain = cost(options.plain, "-P", script, rows[usual], MODEL, scratch / "plain.npy")
            with Home(scratch / f"new{usual}").db.read() as connection:
                cosines = (load_vectors(connection, range(1, usual + 1)) * np.load(scratch / "plain.npy")).sum(axis=1)
            print(f"| The plain stack | {usual} | | {plain} |\n")
            print(f"{plain.seconds / ours[usual].seconds:.2f}x as fast")
            print(f"Median cosine between the two stacks' vectors: {np.median(cosines):.3f}")


if __name__ == "__main__":
    main()
