import asyncio
import subprocess
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from pipeline import clock
from pipeline.digest import digest, sent_digest
from pipeline.digest.warnings import delivery_warnings
from pipeline.errors import UsageError
from pipeline.signing import verify
from pipeline.store.tables.delivered import deliveries
from tests.support.digests import (
    ANA,
    BEN,
    WIRE,
    html_of,
    links_of,
    mailing,
    on_day,
    publish,
    sections_of,
    sent,
)
from tests.support.servers import Mailbox, free_port, wait_until


class Moody(Mailbox):
    """Takes the whole message, then gives `answer`; with none, it hangs."""

    answer = None

    async def handle_DATA(self, server, session, envelope):
        await super().handle_DATA(server, session, envelope)
        return self.answer or await asyncio.sleep(600)


@pytest.fixture
def moody():
    with closing(Moody()) as server:
        yield server


def test_a_refusal_is_retried_and_nobody_gets_two(home, mailbox):
    publish(mailing(home, mailbox, ANA, BEN), "Norvane hires")
    mailbox.refused.add(ANA)
    (problem,) = digest(home).problems
    assert ANA in problem and "451" in problem and delivery_warnings(home) == [problem]
    mailbox.refused.clear()
    assert (digest(home).counts["sent"], digest(home).counts["sent"]) == (1, 0)
    assert [mail["To"] for mail in mailbox.messages] == [BEN, ANA]
    assert "Norvane hires" in html_of(mailbox.messages[1]) and delivery_warnings(home) == []


def test_a_retry_keeps_its_message_id(desk, moody):
    moody.answer = "452 the queue is full"
    assert digest(mailing(desk, moody)).counts["refused"] == 1
    moody.answer = "250 OK"
    digest(desk)
    with on_day(1):
        digest(desk)
    first, again, next_day = (mail["Message-ID"] for mail in moody.messages)
    assert first == again != next_day


def test_stories_outlast_a_long_outage(desk, mailbox):
    publish(desk, "Norvane hires")
    desk.configure(email=mailbox.settings | {"port": free_port()})
    assert "cannot be used" in digest(desk).problems[0]
    with on_day(12):
        assert sent(mailing(desk, mailbox), mailbox) == {"Top stories": ["Norvane hires"]}


def test_a_server_that_hangs_after_data_gets_no_second_copy_unasked(home, moody):
    publish(mailing(home, moody, email=moody.settings | {"timeout_seconds": 2}), "Norvane hires")
    (problem,) = digest(home).problems
    assert "may or may not" in problem and f"--resend {ANA}" in problem
    moody.answer = "250 OK"
    assert digest(home).problems == delivery_warnings(home) == [problem]
    assert len(moody.messages) == 1
    assert digest(home, resend=[ANA.upper()]).counts["sent"] == 1
    assert "Norvane hires" in html_of(moody.messages[1])
    with pytest.raises(UsageError, match="unknown outcome"):
        digest(home, resend=[ANA])


def test_a_run_killed_while_sending_is_reported_and_not_repeated(home, moody):
    publish(mailing(home, moody, ANA, BEN), "Norvane hires")
    with home.start("digest") as process:
        wait_until(lambda: moody.messages)
        assert delivery_warnings(home) == []
        process.kill()
    moody.answer = "250 OK"
    assert "interrupted" in wait_until(lambda: delivery_warnings(home))[0]
    assert "may or may not" in home.run("digest", status=3).stderr
    assert [mail["To"] for mail in moody.messages] == [ANA, BEN]
    with on_day(1):
        assert digest(home).problems == []
    assert not any("Norvane hires" in html_of(mail) for mail in moody.messages[2:])


def test_two_runs_at_once_send_one_digest_each(home, mailbox):
    publish(mailing(home, mailbox, ANA, BEN), "Norvane hires")
    processes = [home.start("digest", stderr=subprocess.DEVNULL) for _ in range(2)]
    assert [process.wait() for process in processes] == [0, 0]
    assert [mail["To"] for mail in mailbox.messages] == [ANA, BEN]


@pytest.mark.parametrize("start", [datetime(2027, 3, 26, 23, tzinfo=UTC), datetime(2027, 10, 29, 22, tzinfo=UTC)])
def test_one_digest_a_local_day_across_a_clock_change(desk, mailbox, start):
    desk.configure(timezone="Europe/Berlin")
    for hour in range(71):
        with clock.set_to(start + timedelta(hours=hour)):
            digest(desk)
    dates = [mail["Date"].datetime for mail in mailbox.messages]
    assert [(date.hour, (date.date() - dates[0].date()).days) for date in dates] == [(0, 0), (0, 1), (0, 2)]


def test_a_dry_run_shows_the_digest_and_uses_nothing_up(desk, mailbox):
    publish(desk, "Norvane hires")
    assert "Norvane hires" in desk.run("digest", "--dry-run").stdout
    assert "Norvane hires" in (desk.path / "digests" / f"preview-{ANA}.html").read_text()
    assert mailbox.messages == []
    assert sent(desk, mailbox) == {"Top stories": ["Norvane hires"]}


def test_with_no_mail_server_the_days_file_keeps_up_with_new_runs(home, mailbox):
    home.configure(sources=[WIRE], digest={"length": 1, "random_places": 0})
    publish(home, "Norvane hires")
    path = home.path / "digests" / "2027-03-01.html"
    assert digest(home).notes[0] == f"The digest is in {path}"
    publish(home, {"title": "Quillon moves", "score": 0.2})
    for _ in range(2):
        digest(home)
        assert list(sections_of(path.read_text()).values()) == [["Norvane hires"], ["Quillon moves"]]
    with on_day(1):
        digest(home)
        assert sections_of(path.with_stem("2027-03-02").read_text()) == {}
        assert sent(mailing(home, mailbox), mailbox) == {"Top stories": ["Norvane hires"]}


def test_a_link_never_opens_a_digest_made_after_its_own_was_lost(desk, mailbox):
    digest(desk)
    token = next(link for link in links_of(mailbox.messages[0]) if "/d/" in link).rpartition("/")[2]
    with desk.db.write() as connection:  # as when an earlier backup is restored
        connection.execute(deliveries.delete())
    digest(mailing(desk, mailbox, BEN))
    assert sent_digest(desk, verify(desk, "digest", token)) is None
