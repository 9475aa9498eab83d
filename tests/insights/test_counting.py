from datetime import UTC, datetime, timedelta

import pytest

from pipeline.errors import UsageError
from pipeline.periods import Period
from pipeline.prepare.matches import set_wrong_company
from pipeline.report.building import build_report
from pipeline.report.editing import edit
from pipeline.report.writing import comparison
from tests.support.digests import publish, store
from tests.support.insights import FEBRUARY, counts, march, news, noon, read, titles, vote

BOTH_MONTHS = range(-27, 34)


def test_reprints_count_once_in_the_month_in_which_the_story_broke(home):
    old, new = publish(home, news("Norvane buys Halvik", 0), news("Quillon cuts prices", 5))
    publish(
        home,
        news("Norvane takes over Halvik", 1, development=old),
        news("Quillon senkt die Preise", 5, development=new, language="de"),
        news("Quillon lowers its prices", 6, development=new, source="other"),
    )
    report = march(home)
    assert counts(report) == {"Quillon": 1, "Norvane": 0}
    assert report.overall.languages == [("de", 1), ("en", 1)]
    assert report.overall.by_day == {noon(5).date(): 1}
    assert counts(build_report(home, FEBRUARY)) == {"Norvane": 1, "Quillon": 0}


def test_votes_outweigh_scores_whichever_reprint_they_are_on(home):
    high, low, *_ = publish(
        home,
        news("Norvane sponsors a cup", 3),
        news("Norvane buys Halvik", 4, score=0.1),
        news("Norvane cuts prices", 5),
        news("Norvane plants trees", 6, score=0.1),
    )
    (reprint,) = publish(home, news("A cup for Norvane", 3, development=high))
    vote(home, reprint, "not_relevant")
    vote(home, low, "relevant")
    assert titles(march(home).competitors[0].top) == ["Norvane buys Halvik", "Norvane cuts prices"]


def test_what_is_not_a_competitors_story_is_not_counted(make_home):
    home = make_home()
    mention = "The market grew again in the spring, and orders rose everywhere. " * 30 + "Quillon also sells robots."
    *_, wrong = publish(
        home,
        news("Norvane buys Halvik", 3, text=mention),
        news("Norvane sues Quillon", 4),
        news("Norvane seeks a welder", 5, kind="job"),
        news("Nobody we know buys a firm", 6),
        news("Quillon wins the regatta", 7),
    )
    with home.db.write() as connection:
        set_wrong_company(connection, [wrong], "Quillon", "ana", True)
    report = march(home)
    assert [(each.name, each.stories, each.share) for each in report.competitors] == [
        ("Norvane", 2, 1),
        ("Quillon", 1, 0.5),
    ]


def test_days_are_local(make_home):
    home = make_home(timezone="Asia/Tokyo")
    publish(home, {"title": "Norvane buys Halvik", "published": datetime(2027, 2, 28, 16, tzinfo=UTC)})
    assert march(home).overall.by_day == {noon(1).date(): 1}


def test_a_source_that_is_added_or_breaks_makes_no_trend(home):
    read(home, "wire", BOTH_MONTHS)
    read(home, "added", range(-3, 34))
    read(home, "broken", range(-27, 10))
    read(home, "broken", range(10, 34), ok=False)
    publish(
        home,
        *(news(f"Norvane story {day}", day) for day in (-9, -8, 2, 3, 4, 5)),
        *(news(f"Quillon story {day}", day, source="added") for day in (-1, 6, 7, 8)),
        news("Quillon early story", -20, source="broken"),
    )
    report = march(home)
    norvane, quillon = (each.trend for each in report.competitors)
    assert counts(report) == {"Norvane": 4, "Quillon": 3}
    assert (norvane.before, norvane.now, quillon.before, quillon.now) == (2, 4, 0, 0)
    assert norvane.change == pytest.approx((4 / 31) / (2 / 28) - 1)
    assert "Left out of it: added, broken." in comparison(report)
    assert report.outages == ["broken could not be read on 10–31 Mar."]


def test_a_day_that_has_only_begun_makes_no_trend(make_home):
    home = make_home()
    read(home, "wire", range(20, 35))  # at noon
    moments = [noon(day) + timedelta(hours=hours) for day in range(21, 35) for hours in (-3, 3, 6)]
    publish(home, *({"title": f"Norvane story {n}", "published": at} for n, at in enumerate(moments) if at < noon(34)))
    trend = build_report(home, Period(noon(28).date(), noon(34).date())).overall.trend
    assert (trend.before, trend.now, trend.change) == (19, 19, 0)


def test_a_home_that_rests_at_weekends_has_a_trend(make_home):
    home = make_home()
    read(home, "wire", [day for day in BOTH_MONTHS if noon(day).weekday() < 5])
    assert march(home).compared_on == ["wire"]


def test_outages_are_stated(make_home):
    home = make_home()
    for source in ("wire", "press"):
        read(home, source, [*range(4, 10), *range(13, 20), *range(21, 34)])
        read(home, source, [5, 20], ok=False)  # on the 5th, a second try worked
    store(home, "Norvane buys Halvik", published=noon(30))
    report = march(home)
    assert report.outages == [
        "Collection began on 4 March 2027. Earlier days may look quiet.",
        "Nothing was collected on 10–12 Mar.",
        "press, wire could not be read on 20 Mar.",
        "1 item is not ranked yet, and so not counted.",
    ]
    assert report.overall.trend is None
    assert comparison(report).startswith("There is no trend")


def test_imports_alone_can_be_compared(make_home):
    home = make_home()
    publish(home, *(news(f"Norvane story {day}", day, source="import", mailing="imported") for day in (1, 8, 9)))
    trend = build_report(home, Period(noon(8).date(), noon(14).date())).overall.trend
    assert (trend.before, trend.now, trend.change) == (1, 2, 1)


def test_pins_drops_and_notes(home):
    home.configure(report={"top_stories": 1})
    best, second, third, low, _ = publish(
        home,
        news("Norvane best", 3, score=0.99),
        news("Norvane second", 4, score=0.8),
        news("Norvane third", 5, score=0.6),
        news("Norvane low", 6, score=0.1),
        news("Norvane fourth", 7, score=0.5),
    )
    edit(home, "ana", best, "dropped")
    edit(home, "ana", low, note="Watch this")
    edit(home, "ben", low, "pinned")
    edit(home, "ana", third, note=" Old\r\nnews ")
    report = march(home)
    assert (titles(report.pinned), titles(report.dropped)) == (["Norvane low"], ["Norvane best"])
    assert report.pinned[0].note == "Watch this"
    assert [(each.story.development, each.note) for each in report.competitors[0].top] == [
        (second, ""),
        (third, "Old\nnews"),
    ]
    assert counts(report)["Norvane"] == 4
    assert build_report(home, FEBRUARY).pinned == []

    edit(home, "ana", best, "ranked")
    edit(home, "ana", third, note="")
    assert titles(march(home).competitors[0].top) == ["Norvane best"]


def test_a_note_on_a_story_that_does_not_count_is_still_shown(make_home):
    home = make_home()
    (low,) = publish(home, news("Norvane plants trees", 3, score=0.1))
    edit(home, "ana", low, note="They are courting the council")
    assert titles(march(home).competitors[0].top) == ["Norvane plants trees"]


@pytest.mark.parametrize(
    "wrong", [{"development": 99}, {"development": 10**30}, {"place": "top"}, {"note": "x" * 5001}]
)
def test_a_wrong_edit_is_refused(make_home, wrong):
    home = make_home()
    (story,) = publish(home, news("Norvane buys Halvik", 3))
    with pytest.raises(UsageError):
        edit(home, "ana", **{"development": story} | wrong)
