"""Runs `vedette ARGUMENTS`, killed just before its first commit, then its second, and so on until it gets through.

Prints the number of kills. Run as a script. Counting commits makes the moments the same on any machine.
"""

import importlib
import itertools
import os
import signal
import sys

from sqlalchemy import Engine, event

from vedette.cli import main

# Loaded once, before the forks.
SLOW_IMPORTS = {
    "prepare": ["nltk", "pipeline.prepare.items", "pipeline.prepare.grouping"],
    "train": ["nltk", "pipeline.rank.training"],
    "score": ["nltk", "pipeline.rank.inputs"],
    "digest": ["nltk", "pipeline.digest.delivery"],
}


def die_before_commit(fatal):
    commits = itertools.count(1)
    event.listen(Engine, "commit", lambda _: next(commits) == fatal and os.kill(os.getpid(), signal.SIGKILL))


if __name__ == "__main__":
    for module in ("pipeline.daily", *SLOW_IMPORTS.get(sys.argv[-1], ())):
        importlib.import_module(module)
    for kills in itertools.count():
        if not (child := os.fork()):
            die_before_commit(kills + 1)
            main()
        if (status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])) != -signal.SIGKILL:
            print(kills)
            sys.exit(status)
