import pytest

from tests.support.insights import on


@pytest.fixture(autouse=True)
def third_of_april():
    with on(34):
        yield
