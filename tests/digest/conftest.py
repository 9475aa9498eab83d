import pytest

from tests.support.digests import mailing, on_day


@pytest.fixture(autouse=True)
def monday():
    with on_day(0):
        yield


@pytest.fixture
def desk(make_home, mailbox):
    """A home on SQLite that mails one analyst."""
    return mailing(make_home(), mailbox)
