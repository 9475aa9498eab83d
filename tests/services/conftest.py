import pytest

from pipeline import clock
from tests.support.services import TODAY, StandIn


@pytest.fixture(autouse=True)
def today():
    with clock.set_to(TODAY):
        yield


@pytest.fixture
def stand_in():
    servers = []

    def start(*arguments, **options):
        servers.append(StandIn(*arguments, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.close()
