"""Each stage, killed again and again, must end where an undisturbed run on a copy of the home ends."""

import re
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from pipeline.collect import collect
from pipeline.digest import digest
from pipeline.operations.backups import backup, restore
from pipeline.prepare import prepare
from pipeline.rank.score import score
from pipeline.rank.train import train
from pipeline.runs import last_runs
from tests.support.operations import PATIENCE, alive, family, labelled, publish, zone_at_noon
from tests.support.servers import wait_until

READERS = [f"{name}@example.com" for name in ("ana", "bo", "cy")]


def killed_until_done(home, stage):
    script = [sys.executable, Path(__file__).with_name("kill_stage.py"), "--home", home.path, stage]
    done = subprocess.run(script, capture_output=True, text=True, check=False)
    assert done.returncode in ((0, 3) if stage == "digest" else (0,)), done.stderr  # 3: a mail's fate is unknown
    return int(done.stdout.split()[-1])


def result(home):
    """The export, whatever order the feeds answered in."""
    rounded = (item | {"score": item["score"] and round(item["score"], 6)} for item in home.exported())
    return sorted(rounded, key=lambda item: item["url"])


def take_mail(mailbox):
    texts = sorted((message["To"], message.get_body("plain").get_content()) for message in mailbox.messages)
    mailbox.messages.clear()
    return [(to, re.findall(r"/(?:press|blog)/\d+", text)) for to, text in texts]


@pytest.mark.timeout(PATIENCE)
def test_a_rerun_after_kills_gives_the_same_result(home, make_home, site, mailbox):
    settings = {
        "timezone": zone_at_noon(),
        "sources": [publish(site, "press", range(12)), publish(site, "blog", range(8, 20))],
        "email": mailbox.settings,
        "recipients": [{"email": reader} for reader in READERS],
    }
    home.configure(**settings)
    home.add(*labelled(600))
    undisturbed = make_home(**settings)
    for stage in (collect, prepare, train, score, digest):
        restore(undisturbed, backup(home, home.path / stage.__name__), replace=True)
        stage(undisturbed)
        expected_mail = take_mail(mailbox)
        assert killed_until_done(home, stage.__name__) >= 3
        assert result(home) == result(undisturbed), stage.__name__
        assert take_mail(mailbox) == expected_mail
    assert [to for to, links in expected_mail if links] == READERS
    assert len(result(home)) == 624
    assert all(item["text"] and item["story"] and item["score"] is not None for item in result(home))


def test_a_killed_crawl_leaves_no_process_and_no_claim(home, site):
    home.configure(sources=[publish(site, "press", range(6))])
    article, release = site.pages["/press/3"], threading.Event()
    site.pages["/press/3"] = lambda _: release.wait(PATIENCE) and article
    process = home.start("collect")
    try:
        wait_until(lambda: "/press/3" in site.paths(), PATIENCE)
        members = family(process)
    finally:
        process.kill()
        process.wait()
    wait_until(lambda: not alive(members))
    release.set()
    wait_until(lambda: [run["outcome"] for run in last_runs(home)] == ["interrupted"])
    collect(home)
    assert [bool(item["text"]) for item in home.exported()] == [True] * 6
