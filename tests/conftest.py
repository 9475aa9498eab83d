import itertools
import os
from contextlib import closing

import pytest
from hypothesis import HealthCheck, settings

from tests.support.homes import ScratchHome, require
from tests.support.postgres import Postgres, programs
from tests.support.servers import Mailbox, Site

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does

settings.register_profile(
    "quick", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def postgres():
    require(programs(), "PostgreSQL")
    server = Postgres()
    yield server
    server.remove()


@pytest.fixture
def make_home(tmp_path):
    """Makes homes; on SQLite unless given a `database`."""
    homes, numbers = [], itertools.count()

    def make(**settings):
        homes.append(ScratchHome(tmp_path / f"home{next(numbers)}", **settings))
        return homes[-1]

    yield make
    for home in homes:
        home.close()


@pytest.fixture(params=["sqlite", "postgresql"])
def home(request, make_home):
    """A home on each database in turn."""
    if request.param == "sqlite":
        return make_home()
    return make_home(database=request.getfixturevalue("postgres").new_database())


@pytest.fixture
def site():
    with closing(Site()) as server:
        yield server


@pytest.fixture
def mailbox():
    with closing(Mailbox()) as server:
        yield server
