import signal
from io import BytesIO

import pytest
from openpyxl import load_workbook

from pipeline.errors import UsageError
from pipeline.operations.housekeeping import housekeeping
from pipeline.report.editing import edit
from pipeline.report.monthly import subscribe
from tests.support.digests import ANA, BEN, html_of, mailing, publish, text_of
from tests.support.insights import news, on, read
from tests.support.web import running

BOSS = "boss@example.com"


def subscribed(home, mailbox, **settings):
    mailing(home, mailbox, ANA, BEN, **settings)
    read(home, "wire", range(-27, 34))
    (story,) = publish(home, news("Norvane buys <b>Halvik</b>", 3))
    edit(home, ANA, story, "pinned", "Call <Halvik>")
    subscribe(home, ANA)
    return home


def received(mailbox):
    return [(message["To"], message["Subject"].removeprefix("Vedette report: ")) for message in mailbox.messages]


def test_each_month_is_mailed_once(home, mailbox):
    subscribed(home, mailbox, report={"mail_to": [BOSS]})
    for day in (32, 33, 33, 34, 62, 66, 67):  # 1 April is too early, and 2 to 4 May are missed
        with on(day):
            assert housekeeping(home).problems == []
        assert day != 32 or not mailbox.messages
    assert received(mailbox) == [(ANA, "March 2027"), (BOSS, "March 2027"), (ANA, "April 2027"), (BOSS, "April 2027")]
    mail = mailbox.messages[0]
    assert "Call <Halvik>" in text_of(mail)
    assert "Norvane buys &lt;b&gt;Halvik" in html_of(mail)
    page, workbook = mail.iter_attachments()
    assert (page.get_filename(), "<svg" in page.get_content()) == ("vedette-report-2027-03.html", True)
    assert load_workbook(BytesIO(workbook.get_content()))["Competitors"]["B2"].value == 1


def test_a_refused_mail_is_tried_again_and_holds_up_nobody(make_home, mailbox):
    home = subscribed(make_home(), mailbox, report={"mail_to": [BOSS]})
    mailbox.refused.add(ANA)
    assert ANA in housekeeping(home).problems[0]
    mailbox.refused.clear()
    assert housekeeping(home).counts["reports_sent"] == 1
    assert [to for to, _ in received(mailbox)] == [BOSS, ANA]


def test_a_run_that_is_killed_as_it_sends_does_not_send_again(home, mailbox):
    subscribed(home, mailbox)

    class Killing(list):
        def append(self, message):
            super().append(message)
            process.kill()
            process.wait()

    mailbox.messages = Killing()
    with running(home, "housekeeping") as process:
        assert process.wait() == -signal.SIGKILL
    assert "--month 2027-03 --mail-to ana@example.com" in housekeeping(home).problems[0]
    assert housekeeping(home).problems == []
    assert len(mailbox.messages) == 1


def test_the_mail_ends_with_the_subscription_or_the_recipient(make_home, mailbox):
    home = subscribed(make_home(), mailbox)
    subscribe(home, BEN)
    subscribe(home, BEN, wanted=False)
    home.configure(recipients=[{"email": BEN}])
    housekeeping(home)
    assert mailbox.messages == []
    with pytest.raises(UsageError, match="mail_to"):
        subscribe(home, BOSS)


def test_a_month_before_the_home_existed_is_not_mailed(make_home, mailbox):
    home = mailing(make_home(), mailbox, report={"mail_to": [BOSS]})
    read(home, "wire", [33])
    assert housekeeping(home).problems == []
    assert mailbox.messages == []
