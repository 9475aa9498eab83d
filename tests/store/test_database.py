import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import event

from pipeline.errors import VedetteError
from pipeline.runs import last_runs, recording
from pipeline.store import state
from pipeline.store.database import upsert
from pipeline.store.tables.core import state as state_table
from tests.support.servers import wait_until

HOLD_A_RUN = """
import sys, time, pathlib
from pipeline.home import Home
from pipeline.runs import recording
home = Home(pathlib.Path(sys.argv[1]))
with home.db.lock("work"), recording(home, "collect"):
    print(flush=True)
    time.sleep(300)
"""


def is_free(home, name):
    with home.db.claim([name]) as mine:
        return bool(mine)


def test_a_killed_process_frees_its_locks_and_its_run_shows_as_interrupted(home):
    with subprocess.Popen([sys.executable, "-c", HOLD_A_RUN, home.path], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        with home.db.claim(["work", "other work"]) as mine:
            assert mine == {"other work"}
        assert [run["outcome"] for run in last_runs(home)] == ["running"]
        process.kill()
    wait_until(lambda: is_free(home, "work"))
    wait_until(lambda: [run["outcome"] for run in last_runs(home)] == ["interrupted"])


def test_a_lock_keeps_threads_apart(home):
    def count(_):
        with home.db.lock("counter"):
            with home.db.read() as connection:
                seen = state.get(connection, "count") or 0
            with home.db.write() as connection:
                state.put(connection, "count", seen + 1)

    assert home.db
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count, range(12)))
    with home.db.read() as connection:
        assert state.get(connection, "count") == 12


def test_an_upsert_keeps_the_last_of_each_key_and_is_not_sent_row_by_row(home):
    rows = [{"name": f"key {number % 1500}", "value": number} for number in range(2500)]
    with home.db.write() as connection:
        state.put(connection, "key 7", "older")
        statements = []
        event.listen(connection, "before_cursor_execute", lambda *call: statements.append(call[3]))
        upsert(connection, state_table, rows)
        assert home.db.file or [type(parameters) for parameters in statements] == [dict, dict]
        assert [state.get(connection, f"key {number}") for number in (7, 999, 1499)] == [1507, 2499, 1499]


def test_a_failed_run_keeps_its_cause_and_its_write_is_undone(home):
    with pytest.raises(VedetteError), recording(home, "train"), home.db.write() as connection:
        state.put(connection, "half", "done")
        raise VedetteError("no encoder")
    assert [(run["outcome"], run["problems"]) for run in last_runs(home)] == [("failed", ["no encoder"])]
    with home.db.read() as connection:
        assert state.get(connection, "half") is None
