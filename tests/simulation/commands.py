"""The real command in a process of its own, which can be held at its nth SQL statement while something goes wrong.

Counting statements puts a seeded fault at about the same place on any machine.
"""

import multiprocessing
import os
import subprocess
import sys
import threading

from sqlalchemy import Engine, event

from vedette.cli import main

FIRST_COUNTED = "INSERT INTO runs", "INSERT INTO labels"  # where a stage's work begins, and a vote's

# Each command is forked from a process that has these loaded, since loading takes longer than a day's work.
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(
    [
        *(__name__, "nltk", "spacy", "uvicorn", "vedette.web.app", "pipeline.daily", "pipeline.digest.delivery"),
        *("pipeline.prepare.items", "pipeline.prepare.grouping", "models.stories.grouping", "pipeline.rank.training"),
    ]
)


def _as_command(words, environment, log, statements, held_at, parent):
    turn = threading.Lock()  # the server has threads, and all of them are held

    def count(statement):
        if "advisory" in statement or statement.startswith("SET "):  # PostgreSQL's locks outlast the work
            return
        with turn:
            if statements.value or statement.startswith(FIRST_COUNTED):
                statements.value += 1
            if statements.value == held_at:
                parent.send("held")
                parent.recv()

    event.listen(Engine, "before_cursor_execute", lambda _connection, _cursor, statement, *_: count(statement))
    event.listen(Engine, "commit", lambda _: count("COMMIT"))
    os.environ.update(environment)
    scribe = subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=log.open("a"))  # a full disk spares the log
    os.dup2(scribe.stdin.fileno(), 2)  # for the crawl's process too
    sys.stdout = sys.stderr = open(2, "w", buffering=1)  # noqa: SIM115
    sys.argv = ["vedette", *words]
    main()


class Command:
    def __init__(self, home, log, *words, held_at=None):
        self.statements, (self.pipe, theirs) = FORKS.RawValue("i"), FORKS.Pipe()
        words = [str(word) for word in ("--home", home.path, *words)]
        self.process = FORKS.Process(
            target=_as_command, args=(words, dict(os.environ), log, self.statements, held_at, theirs)
        )
        self.process.start()
        theirs.close()

    def strike(self, fault):
        """Calls `fault` with the process when that is held. False if it ends first."""
        try:
            self.pipe.recv()
        except EOFError:
            return False
        fault(self.process)
        if self.process.is_alive():
            self.pipe.send("go on")
        return True

    def wait(self):
        self.process.join()
        return self.process.exitcode


def kill(process):
    process.kill()
    process.join()
