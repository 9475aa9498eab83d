import numpy as np
import pytest

from pipeline import clock
from pipeline.digest import digest
from pipeline.report.spikes import is_spike, spikes
from tests.support.digests import ANA, BEN, html_of, mailing, publish, text_of
from tests.support.insights import news, noon, on, read


def with_a_story_a_day(home):
    read(home, "wire", range(10, 35))
    publish(home, *(news(f"{name} story {day}", day) for day in range(19, 34) for name in ("Norvane", "Quillon")))
    return home


def test_the_digest_flags_a_busy_day_once_to_those_who_follow_the_competitor(home, mailbox):
    with_a_story_a_day(mailing(home, mailbox, ANA, {"email": BEN, "competitors": ["Quillon"]}))
    with on(33):
        digest(home)
    publish(home, news("Quillon as usual", 34), *(news(f"Norvane event {n}", 34) for n in range(6)))
    digest(home)
    with on(35):
        digest(home)
    flag = "Norvane is unusually busy: 6 relevant stories in a day, against about 1 a day in the two weeks before."
    assert ["unusually" in text_of(message) for message in mailbox.messages] == [
        False,
        False,
        True,
        False,
        False,
        False,
    ]
    assert flag in text_of(mailbox.messages[2])
    assert flag in html_of(mailbox.messages[2])


@pytest.mark.parametrize("cause", ["a new source", "reprints", "noise", "late news"])
def test_volume_is_no_spike(make_home, cause):
    home = with_a_story_a_day(make_home())
    read(home, "added", [34])
    (first,) = publish(home, news("Norvane event", 34))
    columns = {
        "a new source": {"source": "added"},
        "reprints": {"development": first},
        "noise": {"score": 0.1},
        "late news": {"published": noon(30)},
    }
    publish(home, *(news(f"Norvane event {n}", 34, **columns[cause]) for n in range(20)))
    assert spikes(home, None, clock.now()) == {}


def test_a_new_home_flags_nobody(make_home):
    home = make_home()
    read(home, "wire", [33, 34])
    publish(home, *(news(f"Norvane event {n}", 34) for n in range(9)))
    assert spikes(home, None, clock.now()) == {}


@pytest.mark.parametrize("rate", [0.2, 1, 5, 50])
def test_chance_alone_is_seldom_flagged(rate):
    days = np.random.default_rng(0).poisson(rate, (2000, 15)).tolist()
    assert np.mean([is_spike(today, usual) for today, *usual in days]) < 0.01


def test_a_longer_wait_needs_more_stories():
    assert is_spike(9, [2] * 14)
    assert not is_spike(9, [2] * 14, days=3)
