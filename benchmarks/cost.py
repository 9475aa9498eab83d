"""What a whole command costs, start-up and child processes included."""

import resource
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from pipeline.home import Home

SAMPLE_SECONDS = 0.1


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # the peak of all its processes' resident memory together

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s | {self.cpu_seconds:.1f} s | {self.megabytes:.0f} MB"


def cost(*command: str | Path) -> Cost:
    sizes, ended = [0], threading.Event()

    def sample() -> None:
        while not ended.wait(SAMPLE_SECONDS):
            with suppress(psutil.Error):
                sizes.append(sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))

    started, cpu_before = time.perf_counter(), _children_cpu()
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    threading.Thread(target=sample).start()
    log = process.communicate()[1]
    ended.set()
    if process.returncode:
        sys.exit(f"{command} failed:\n{log}")
    return Cost(time.perf_counter() - started, _children_cpu() - cpu_before, max(sizes) / 2**20)


def command_cost(home: Home, *words: str | Path) -> Cost:
    taken = cost(sys.executable, "-m", "vedette", "--home", home.path, *words)
    print(*words, "|", taken, file=sys.stderr)  # a whole run is long
    return taken


def _children_cpu() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
