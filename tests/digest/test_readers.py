from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.errors import UsageError
from pipeline.extracts import shorten
from pipeline.readers import reader, save_preferences
from pipeline.signing import BadToken, ExpiredToken, sign, verify
from tests.support.digests import ANA, BEN, on_day


def test_saved_preferences_lie_over_the_settings(home):
    home.configure(recipients=[{"email": ANA, "length": 5, "competitors": ["Norvane"]}])
    save_preferences(home, ANA, length=5, competitors=[], languages=["DE"])
    home.configure(recipients=[{"email": ANA, "length": 7, "competitors": ["Norvane"]}])
    ana = reader(home, ANA.upper())
    assert (ana.length, ana.competitors, ana.languages) == (7, [], ["de"])
    assert reader(home, BEN) is None


@pytest.mark.parametrize("change", [{"length": 0}, {"days": ["someday"]}, {"languages": ["Klingon"]}])
def test_a_bad_preference_is_named_and_changes_nothing(desk, change):
    before = reader(desk, ANA)
    with pytest.raises(UsageError, match=next(iter(change))):
        save_preferences(desk, ANA, **change)
    assert reader(desk, ANA) == before


def test_a_token_serves_one_purpose_in_one_home_for_a_time(home, make_home):
    token, week = sign(home, "digest", 7), timedelta(days=7)
    assert verify(home, "digest", token, week) == 7
    for attempt in [(home, "unsubscribe", token), (make_home(), "digest", token), (home, "digest", "é" + token)]:
        with pytest.raises(BadToken, match="not valid"):
            verify(*attempt)
    with on_day(8), pytest.raises(ExpiredToken) as raised:
        verify(home, "digest", token, week)
    assert raised.value.value == 7


@given(st.text(st.sampled_from("ab .!\n倉。"), max_size=200), st.integers(10, 80))
def test_a_shortened_text_is_a_beginning_that_fits(text, width):
    short = shorten(text, width)
    assert len(short) <= width and " ".join(text.split()).startswith(short.removesuffix("…"))
