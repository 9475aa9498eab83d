from datetime import timedelta

import pytest

from pipeline import clock
from pipeline.collect import collect
from pipeline.digest import digest, sent_digest
from pipeline.prepare import prepare
from pipeline.rank.score import score
from pipeline.rank.train import train
from pipeline.readers import save_preferences, unsubscribe
from pipeline.signing import verify
from pipeline.store import labels
from tests.support.collect import entry
from tests.support.digests import (
    ANA,
    BASE_URL,
    BEN,
    MONDAY,
    html_of,
    links_of,
    mailing,
    on_day,
    publish,
    sections_of,
    sent,
    store,
    text_of,
)
from tests.support.servers import rss

TOP = "Top stories"


@pytest.fixture
def trained(desk):
    desk.add(
        *({"title": f"Norvane buys maker {n} of grippers", "language": "en", "relevant": True} for n in range(20)),
        *({"title": f"Quillon sponsors choir {n} at the fair", "language": "en", "relevant": False} for n in range(20)),
    )
    prepare(desk)
    train(desk)
    return desk


def numbered(count, name="Norvane", best=0.9, **fields):
    return [{"title": f"{name} news {best} {n}", "score": best - n / 1000} | fields for n in range(count)]


def titles(rows):
    return [row["title"] for row in rows]


def test_only_mailable_items_about_a_competitor_are_sent_best_first(home, mailbox):
    never = ({"title": f"Norvane {why}", "mailing": why} for why in ("old", "imported", "baseline"))
    publish(home, {"title": "Norvane hires", "score": 0.6}, "Quillon buys a mill", "Rain is expected", *never)
    assert sent(mailing(home, mailbox), mailbox) == {TOP: ["Quillon buys a mill", "Norvane hires"]}


def test_a_story_shows_its_facts_and_links_to_its_own_digest(desk, mailbox):
    row = {"title": "Norvane buys a company", "text": "The deal closes in May.", "publisher": "Dock Weekly"}
    (item,) = publish(desk, row | {"url": "https://dock.example/a?b=1&c=2"})
    digest(desk)
    (mail,) = mailbox.messages
    for part in (html_of(mail), text_of(mail)):
        assert all(fact in part for fact in (*row.values(), "1 Mar", "English", "Why:"))
    assert "https://dock.example/a?b=1&c=2" in links_of(mail)
    vote = next(link for link in links_of(mail) if link.endswith(f"?story={item}&vote=not_relevant#story-{item}"))
    record = sent_digest(desk, verify(desk, "digest", vote.removeprefix(f"{BASE_URL}/d/").partition("?")[0]))
    assert (record.recipient, record.day, record.sections) == (ANA, MONDAY.date(), {"top": [item]})


def test_a_trained_model_gives_top_stories_near_misses_and_random_places(trained, mailbox):
    good, poor = numbered(2), numbered(20, best=0.4)
    publish(trained, *good, *poor)
    sections = sent(trained, mailbox)
    assert (sections[TOP], sections["Near misses"]) == (titles(good), titles(poor[:5]))
    assert len(set(sections["Picked at random"]) & set(titles(poor[5:]))) == 2
    assert "13 more stories were held back" in text_of(mailbox.messages[0])
    with on_day(1):
        assert sent(trained, mailbox) == {}
    assert "a quiet day" in mailbox.messages[1]["Subject"]


def test_a_good_story_that_found_no_place_comes_the_next_day(trained, mailbox):
    trained.configure(digest={"length": 2, "near_misses": 0})
    publish(trained, *(rows := numbered(3)))
    assert sent(trained, mailbox) == {TOP: titles(rows[:2])}
    with on_day(1):
        assert sent(trained, mailbox) == {TOP: titles(rows[2:])}


def test_a_story_comes_once_in_the_readers_language_from_its_publisher(desk, mailbox):
    mailing(desk, mailbox, ANA, {"email": BEN, "languages": ["de"]})
    (first,) = publish(desk, {"title": "Norvane kauft Quillon", "language": "de", "publisher": "Hafenblatt"})
    same = {"development": first, "publisher": "Dock Weekly"}
    publish(
        desk,
        same | {"title": "Norvane to buy Quillon", "url": "https://aggregator.example/1", "aggregated": True},
        same | {"title": "Norvane buys Quillon", "url": "https://dock.example/1", "score": 0.6},
        {"title": "Norvane buys Quillon, by search", "url": "https://www.dock.example/amp/1", "development": first},
    )
    digest(desk)
    ana, ben = mailbox.messages
    assert sections_of(html_of(ana)) == {TOP: ["Norvane buys Quillon"]}
    assert sections_of(html_of(ben)) == {TOP: ["Norvane kauft Quillon"]}
    assert "Also in Hafenblatt (German)" in text_of(ana)
    assert not any("aggregator" in link or "/amp/" in link for link in links_of(ana) + links_of(ben))
    with on_day(1):
        publish(desk, same | {"title": "Norvane buys Quillon, says a reprint"})
        assert sent(desk, mailbox) == {}


def test_each_real_turn_is_an_update(home, mailbox):
    (talks,) = publish(mailing(home, mailbox), "Norvane in talks")
    digest(home)
    assert "Update" not in html_of(mailbox.messages[0])
    for day, title in enumerate(["Norvane signs", "Norvane deal collapses"], 1):
        with on_day(day):
            publish(home, {"title": title, "story": talks}, {"title": "Norvane talks again", "development": talks})
            assert sent(home, mailbox) == {TOP: [title]}
        assert f"Update: {title}" in text_of(mailbox.messages[-1])


def test_two_turns_on_one_day_are_one_story(desk, mailbox):
    (talks,) = publish(desk, "Norvane in talks")
    publish(desk, {"title": "Norvane signs", "story": talks})
    assert sent(desk, mailbox) == {TOP: ["Norvane signs"]}
    assert "Earlier: Norvane in talks" in text_of(mailbox.messages[0])
    with on_day(1):
        assert sent(desk, mailbox) == {}


def test_jobs_changes_and_a_backfill_have_their_own_sections(desk, mailbox):
    desk.configure(digest={"length": 2})
    jobs = ({"title": f"Welder {n}", "kind": "job", "competitor": "Quillon"} for n in range(7))
    change = {"title": "Quillon pricing", "text": "- Pro 40\n+ Pro 55", "kind": "change", "score": 0.01}
    publish(desk, "Norvane today", change, *jobs, *(backfill := numbered(5, mailing="catch_up")))
    assert sent(desk, mailbox) == {
        TOP: ["Norvane today"],
        "Changes on their pages": ["Quillon pricing"],
        "Catching up": titles(backfill[:2]),
        "Hiring": [],
    }
    assert "Quillon: 7 new jobs" in text_of(mailbox.messages[0])
    assert "- Pro 40<br>+ Pro 55" in html_of(mailbox.messages[0])
    with on_day(1):
        assert sent(desk, mailbox) == {}


def test_failed_sources_and_uncovered_competitors_are_named(desk, mailbox, site):
    working = site.feed("norvane-press", rss(), competitor="Norvane")
    broken = site.feed("quillon-press", (404, {}, ""), competitor="Quillon")
    mailing(desk, mailbox, ANA, {"email": BEN, "competitors": ["Norvane"]}, sources=[working, broken])
    collect(desk)
    digest(desk)
    ana, ben = mailbox.messages
    assert "No working source for Quillon." in html_of(ana) and "quillon-press is failing" in html_of(ana)
    assert "quiet" not in ana["Subject"]
    assert "quillon" not in html_of(ben).lower()


def test_a_source_that_falls_silent_is_named(desk, mailbox, site):
    mailing(desk, mailbox, sources=[site.feed("press", "")])
    for day, newest in [(0, 0), (1, 1), (2, 2), (3, 3), (4, 4), (12, 4)]:
        site.pages["/press"] = rss(entry(newest))
        with on_day(day):
            collect(desk)
    with on_day(12):
        digest(desk)
    assert "Usually busy, but silent of late: press." in html_of(mailbox.messages[0])


def test_a_day_is_not_called_quiet_when_collecting_has_stopped(desk, mailbox, site):
    mailing(desk, mailbox, sources=[site.feed("press", rss())])
    collect(desk)
    for day in (1, 3):
        with on_day(day):
            digest(desk)
    assert ["quiet" in message["Subject"] for message in mailbox.messages] == [True, False]
    assert "Not collected for over 2 days: press." in text_of(mailbox.messages[1])


def test_gdelt_is_credited_as_its_terms_ask(desk, mailbox, site):
    mailing(desk, mailbox, sources=[{"name": "news", "type": "gdelt", "base_url": site.url}])
    digest(desk)
    assert all("https://www.gdeltproject.org/" in part(mailbox.messages[0]) for part in (html_of, text_of))


def test_an_item_that_was_not_ranked_in_time_is_not_lost(desk, mailbox):
    store(desk, "Norvane last month", mailing="catch_up")
    digest(desk)
    assert "1 item is not ranked yet" in text_of(mailbox.messages[0])
    with on_day(1):
        prepare(desk)
        score(desk)
        assert sent(desk, mailbox) == {"Catching up": ["Norvane last month"]}


def test_a_story_dismissed_on_the_web_is_not_mailed_to_that_reader(desk, mailbox):
    mailing(desk, mailbox, ANA, BEN)
    (item,) = publish(desk, "Norvane hires")
    with desk.db.write() as connection:
        labels.add(connection, ANA, [(item, labels.Verdict.ALREADY_KNEW)])
    digest(desk)
    assert ["Norvane hires" in html_of(mail) for mail in mailbox.messages] == [False, True]


def test_a_reader_chooses_competitors_and_length(desk, mailbox):
    desk.configure(digest={"random_places": 0})
    save_preferences(desk, ANA, competitors=["Quillon"], length=1)
    publish(desk, *numbered(2), *(theirs := numbered(2, "Quillon", 0.6)))
    assert sent(desk, mailbox) == {TOP: titles(theirs[:1])}


def test_a_readers_own_interests_lift_a_story(trained, mailbox):
    save_preferences(trained, ANA, interests=["A recall of batteries"])
    publish(trained, {"title": "Norvane recalls batteries", "score": 0.1}, {"title": "Norvane hires", "score": 0.3})
    assert sent(trained, mailbox)[TOP] == ["Norvane recalls batteries"]


def test_monday_covers_the_weekend(desk, mailbox):
    mailing(desk, mailbox, {"email": ANA, "days": ["Monday", "tue", "wed", "thu", "Fri"]})
    with on_day(4):
        digest(desk)
    for day in (5, 6):
        with on_day(day):
            publish(desk, f"Norvane on day {day}")
            assert sent(desk, mailbox) is None
    with on_day(7):
        assert sorted(sent(desk, mailbox)[TOP]) == ["Norvane on day 5", "Norvane on day 6"]
    assert "since Friday" in text_of(mailbox.messages[-1])


def test_a_pause_ends_in_one_best_of(home, mailbox):
    digest(mailing(home, mailbox))
    save_preferences(home, ANA, paused_until=MONDAY.date() + timedelta(days=20), length=2)
    for day, best in ((1, 0.9), (10, 0.6), (19, 0.8)):
        with on_day(day):
            publish(home, *numbered(1, best=best), *numbered(1, best=0.55))
            assert sent(home, mailbox) is None
    with on_day(20):
        assert sent(home, mailbox) == {"The best while you were away": ["Norvane news 0.9 0", "Norvane news 0.8 0"]}
    with on_day(21):
        assert sent(home, mailbox) == {}


def test_nothing_goes_to_someone_who_unsubscribed(desk, mailbox):
    unsubscribe(desk, ANA)
    assert sent(desk, mailbox) is None
    unsubscribe(desk, ANA, False)
    assert sent(desk, mailbox) == {}


def test_a_new_recipient_is_not_sent_the_archive(desk, mailbox):
    publish(desk, {"title": "Norvane long ago", "first_seen": clock.now() - timedelta(days=8)}, "Norvane now")
    assert sent(desk, mailbox) == {TOP: ["Norvane now"]}
