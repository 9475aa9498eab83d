from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.errors import UsageError
from pipeline.periods import Period, choose_period, runs_of

TODAY = date(2027, 3, 10)
DAYS = st.dates(date(1970, 1, 1), date(2100, 1, 1))


@pytest.mark.parametrize(
    ("asked", "period", "before"),
    [
        ({}, "9 February – 10 March 2027", "10 January – 8 February 2027"),
        ({"month": "last"}, "February 2027", "January 2027"),
        ({"month": " 2027-1"}, "January 2027", "December 2026"),
        ({"month": "this"}, "1–10 March 2027", "19–28 February 2027"),
        ({"days": 1}, "10 March 2027", "9 March 2027"),
        (
            {"since": date(2026, 10, 1), "until": date(2026, 12, 31)},
            "1 October – 31 December 2026",
            "1 July – 30 September 2026",
        ),
        ({"since": date(2027, 3, 9), "until": date.max}, "9–10 March 2027", "7–8 March 2027"),
    ],
)
def test_periods(asked, period, before):
    chosen = choose_period(TODAY, **asked)
    assert (str(chosen), str(chosen.before())) == (period, before)


@pytest.mark.parametrize(
    "asked",
    [
        {"month": "2027-13"},
        {"month": "2027-04"},
        {"month": "2027-01-05"},
        {"month": "last", "days": 3},
        {"since": TODAY, "until": date(2027, 1, 1)},
        {"until": date.min},
        {"days": 10**12},
    ],
)
def test_an_impossible_period_is_refused(asked):
    with pytest.raises(UsageError):
        choose_period(TODAY, **asked)


@given(DAYS, DAYS)
def test_the_period_before_is_as_long_and_ends_the_day_before(one, other):
    period = Period(*sorted([one, other]))
    before = period.before()
    assert before.last + timedelta(days=1) == period.first
    assert before.months == period.months if period.months else len(before) == len(period)


@given(st.sets(st.dates(date(2027, 1, 1), date(2027, 1, 20))))
def test_runs_hold_exactly_the_days(days):
    runs = runs_of(days)
    assert [day for run in runs for day in run.days()] == sorted(days)
    assert all(run.last + timedelta(days=1) not in days for run in runs)
