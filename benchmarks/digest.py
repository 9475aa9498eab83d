"""The digest's cost as the archive and the day grow: `python -m benchmarks.digest`."""

import argparse
import tempfile
import time
from datetime import timedelta
from pathlib import Path

import tomlkit

from benchmarks.archive import build_archive
from pipeline import clock
from pipeline.digest import digest
from pipeline.home import Home

RUNS = 3


def seconds(folder: Path, recipients: int) -> float:
    """The least CPU time to choose and write a day's digests for readers who had one the day before."""
    settings = tomlkit.parse((folder / "vedette.toml").read_text(encoding="utf-8"))
    settings["recipients"] = [{"email": f"reader{n}.of{recipients}@example.com"} for n in range(recipients)]
    (folder / "vedette.toml").write_text(tomlkit.dumps(settings), encoding="utf-8")
    home, times = Home(folder), []
    with clock.set_to(clock.now() - timedelta(days=1)):
        digest(home)
    for _ in range(RUNS):
        started = time.process_time()
        assert digest(home).counts["stories"] >= recipients
        times.append(time.process_time() - started)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--daily", type=int, default=2000, help="new items a day")
    parser.add_argument("--days", type=int, nargs="+", default=[10, 100], help="the archives' ages")
    options = parser.parse_args()
    print("| Stored | New a day | 1 recipient | 20 recipients |\n|---|---|---|---|")
    for days in options.days:
        with tempfile.TemporaryDirectory() as scratch:
            folder = build_archive(Path(scratch) / "home", options.daily * days, days).path
            one, twenty = seconds(folder, 1), seconds(folder, 20)
        print(f"| {options.daily * days:,} | {options.daily:,} | {one:.2f} s | {twenty:.2f} s |", flush=True)


if __name__ == "__main__":
    main()
