from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapers.dates import parse_date

SHANGHAI = ZoneInfo("Asia/Shanghai")


@pytest.mark.parametrize(
    "text",
    [
        "2023-05-30 12:00:00",
        "2023-05-30T04:00:00.000Z",
        "20230530T040000Z",
        "2023/5/30 12:00:00",
        "2023年5月30日 12:00",
        "2023년 5월 30일 12:00",
        "30.05.2023 12:00",
        "1685419200",
        "1685419200000",
        "Tue, 30 May 2023 13:00:00 JST",
        "Tue, 30 May 2023 12:00:00 CST",
        "Tue, 30 May 2023 13:00:00+0900",
        "Tue, 30 May 23 04:00 GMT",
        "Tue, 30 May 2023 09:30:00 +05:30",
        "Tue, 30 May 2023 02:00:00 PM +1000",
        "Tue May 30 2023 06:00:00 GMT+0200 (Central European Summer Time)",
        "Tue May 30 04:00:00 +0000 2023",
        "Monday, May 29, 2023 9:00 PM PDT",
        "Di, 30 Mai 2023 06:00:00 +0200",
        "30. Mai 2023 06:00 MESZ",
        "mar, 30 mag 2023 06:00:00 +0200",
        "mar., 30 mai 2023 06:00:00 +0200",
        "Ter, 30 Mai 2023 01:00:00 -0300",
        "Вт, 30 мая 2023 07:00:00 MSK",
        "30 พฤษภาคม 2566 11:00:00 +0700",
        "30 مايو 2023 12:00",
        "20230530120000",
        "令和5年5月30日 12:00",
        "Tue, 30 May 2023 06:00:00 Europe/Berlin",
        "2023-05-30T06:00:00+02:00[Europe/Berlin]",
        "2023-05-30T06:00:00 02:00",
        "Tue, 30 May 2023 00:00:00 ET",
        "Tue, 30 May 2023 13:00:00 PM +0900",
        "Tue, 30 May 2023 04.00.00 GMT",
        "Tue, 30 May 2023 12:00:00 XYZ",
        "2023-05-30-04:00",
    ],
)
def test_one_moment_in_many_spellings(text):
    assert parse_date(text, SHANGHAI) == datetime(2023, 5, 30, 4, tzinfo=UTC)


def test_cst_is_chinas_in_a_chinese_feed():
    assert [parse_date("Tue May 30 12:00:00 CST 2023", UTC, language).hour for language in ("zh-CN", "en")] == [4, 18]


@pytest.mark.parametrize("time", ["24:00:00", "23:59:60"])
def test_the_end_of_a_day_keeps_its_day(time):
    assert parse_date(f"30 May 2023 {time} GMT", UTC).day == 30


@pytest.mark.parametrize(
    ("text", "language", "month"),
    [
        ("01/02/2024", "en-US", 1),
        ("01/02/2024", "en-GB", 2),
        ("01/02/2024", "fr", 2),
        ("01.02.2024", None, 2),
        ("2024/2/1", "fr", 2),
    ],
)
def test_the_language_settles_the_order_of_day_and_month(text, language, month):
    assert parse_date(text, UTC, language).month == month


@pytest.mark.parametrize(
    "text", ["", "soon", "12", "May 2023", "0001-01-01T00:00:00Z", "Thu, 01 Jan 1970 00:00:00 GMT"]
)
def test_no_date_is_made_up(text):
    assert parse_date(text, UTC) is None


@given(st.datetimes(datetime(1980, 1, 1), datetime(2100, 1, 1)), st.integers(-48, 56))  # noqa: DTZ001
def test_standard_forms_come_back_as_written(naive, quarters):
    moment = naive.replace(microsecond=0, tzinfo=timezone(timedelta(minutes=15 * quarters)))
    assert parse_date(moment.isoformat(), SHANGHAI) == parse_date(format_datetime(moment), SHANGHAI) == moment


@given(st.text("0123456789:-+/., TZMayGMT", max_size=30))
def test_nonsense_raises_nothing(text):
    moment = parse_date(text, UTC)
    assert moment is None or moment.tzinfo is UTC
