import json
import os
import subprocess
import sys
from datetime import datetime, time, timedelta
from itertools import pairwise
from pathlib import Path

import pytest

from pipeline.errors import UsageError
from tests.support.homes import COMMAND


@pytest.mark.parametrize(
    ("zone", "daily", "later"), [("Europe/Berlin", "02:30", "03:30"), ("America/Santiago", "00:00", "01:00")]
)
def test_the_dags_start_once_a_local_day_even_in_the_hour_that_clocks_skip(make_home, tmp_path, zone, daily, later):
    home = make_home(timezone=zone, schedule={"daily": daily})
    variables = {"AIRFLOW_HOME": str(tmp_path / "airflow"), "VEDETTE_HOME": str(home.path), "VEDETTE_COMMAND": COMMAND}
    script = [sys.executable, Path(__file__).with_name("read_dags.py")]
    found = json.loads(subprocess.check_output(script, env=os.environ | variables).splitlines()[-1])

    starts = [datetime.fromisoformat(start).astimezone(home.settings.timezone) for start in found["starts"]]
    assert {second.date() - first.date() for first, second in pairwise(starts)} == {timedelta(days=1)}
    assert [f"{start:%H:%M}" for start in starts if f"{start:%H:%M}" != daily] == [later]
    assert [name for name, timeout, doc in found["tasks"] if not (timeout and doc)] == []
    assert [file.name for file in home.path.iterdir()] == ["vedette.toml"], "parsing opened the database"


@pytest.mark.parametrize("typed", ["06:30", "6:30", " 06:30:00 ", time(6, 30)])
def test_times_as_people_write_them(make_home, typed):
    assert make_home(schedule={"daily": typed}).settings.schedule.daily == time(6, 30)


@pytest.mark.parametrize("typed", [7, 6.3, "7", "6:30 pm", "24:00", "06:30+02:00", "23:30"])
def test_a_time_that_could_mislead_is_refused(make_home, typed):
    with pytest.raises(UsageError, match=r"schedule\.daily"):
        make_home(schedule={"daily": typed})


def test_500_feeds_are_a_handful_of_tasks(make_home):
    feeds = [{"name": f"feed{n}", "type": "feed", "url": f"https://site{n}.example/rss"} for n in range(500)]
    groups = json.loads(make_home(sources=feeds).run("schedule", "--groups", "--json").stdout)
    assert 1 < len(groups) <= 10
    assert sorted(name for names in groups.values() for name in names) == sorted(feed["name"] for feed in feeds)


def test_the_operator_is_mailed_while_the_database_is_down(make_home, mailbox):
    home = make_home(
        database="sqlite:///missing/vedette.db", email=mailbox.settings, schedule={"operator": "o@example.com"}
    )
    home.run("alert", "--", "It failed", "--because")
    (message,) = mailbox.messages
    assert (message["To"], message["Subject"]) == ("o@example.com", "It failed")
    assert "--because" in message.get_body("plain").get_content()


def test_with_no_operator_an_alert_says_so(make_home):
    assert "set operator under [schedule]" in make_home().run("alert", "It failed").stderr
