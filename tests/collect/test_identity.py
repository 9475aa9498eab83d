"""The identity rule, on both databases."""

from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import provisional as generated
from sqlalchemy import update

from pipeline import clock
from pipeline.collect.intake import store_articles, store_entries
from pipeline.links import clean_link
from pipeline.settings.sources import parse_source
from pipeline.store.tables.collected import texts
from scrapers.messages import Article, ArticleResult, Entry
from tests.support.collect import stored

LINK = "https://news.example/a"


def fetch(home, *entries, name="press", **settings):
    source = parse_source({"name": name, "type": "feed", "url": "https://news.example/feed"} | settings)
    with home.db.write() as connection:
        return store_entries(connection, source, list(entries), clock.now())[1]


def titles(home):
    return [item["title"] for item in stored(home)]


@pytest.mark.parametrize(
    "other",
    [
        "http://www.News.example:80/a/",
        f"{LINK}?utm_source=rss&amp;utm_medium=feed&fbclid=1",
        f"{LINK}#comments",
        f"{LINK}?ref=rss",
        f"{LINK};jsessionid=12",
        "https://news.example/%61",
    ],
)
def test_spellings_of_one_link(other):
    assert clean_link(other) == clean_link(LINK)


@pytest.mark.parametrize("other", [f"{LINK}?id=2", f"{LINK}?ref=v2", f"{LINK}#/news/2", "https://news.example/A"])
def test_other_pages_keep_other_links(other):
    assert clean_link(other) != clean_link(LINK)


@given(generated.urls())
def test_cleaning_is_stable_and_blind_to_tracking(url):
    clean = clean_link(url)
    assert clean_link(clean) == clean
    assert clean_link(url.partition("#")[0] + "?utm_campaign=x") == clean_link(url.partition("#")[0])


def test_a_correction_updates_the_item(home):
    fetch(home, Entry(LINK, "Norvane bys Quillon", "For 5 m."))
    fetch(home, Entry(f"{LINK}?utm_source=rss", "Norvane buys Quillon", "For 50 m."))
    (item,) = stored(home)
    assert (item["title"], item["text"], item["revision"]) == ("Norvane buys Quillon", "For 50 m.", 2)


def test_a_second_source_only_fills_gaps(home):
    for _ in range(2):
        fetch(home, Entry(LINK, "Norvane buys Quillon"))
        fetch(home, Entry(LINK, "Quillon is sold", "In May."), name="other", competitor="Quillon")
    (item,) = stored(home)
    assert (item["title"], item["text"], item["competitor"]) == ("Norvane buys Quillon", "In May.", "Quillon")
    assert item["revision"] == 2


def test_entries_with_one_link_stay_apart_as_the_feed_rolls_on(home):
    releases = [Entry(LINK, f"Release 1.{number}") for number in range(4)]
    assert fetch(home, *releases[:2], releases[0]) == []  # the shared page is nobody's article
    fetch(home, *releases[1:3])
    fetch(home, releases[3])
    assert titles(home) == [release.title for release in releases]


def test_entries_with_one_link_and_title_are_told_by_their_guids(home):
    notices = [Entry(LINK, "Status", f"Notice {number}", guid=str(number)) for number in range(3)]
    fetch(home, *notices[:2])
    fetch(home, Entry(LINK, "Status", "Notice 1, amended", guid="1"), notices[2])
    assert [item["text"] for item in stored(home)] == ["Notice 0", "Notice 1, amended", "Notice 2"]


def test_a_feed_that_lists_only_its_newest_entry_loses_none(home):
    fetch(home, Entry(f"{LINK}#v1", "Version 1"), Entry(f"{LINK}/b", "Prices rise in May", guid="1"))
    fetch(home, Entry(f"{LINK}#v2", "Version 2"), Entry(f"{LINK}/b", "A new gripper", guid="2"))
    assert len(stored(home)) == 4


def test_without_a_link_the_guid_or_the_content_decides(home):
    fetch(home, Entry(None, "Frist", guid="1"), Entry(None, "Second"))
    fetch(home, Entry(None, "First", guid="1"), Entry(None, "Second"))
    fetch(home, Entry(None, "Another's first", guid="1"), name="other")
    assert titles(home) == ["First", "Second", "Another's first"]
    assert all(item["url"].startswith("urn:") for item in stored(home))


def test_an_imported_link_stays_one_item_with_its_label(home):
    home.add({"url": LINK, "relevant": True})
    fetch(home, Entry(LINK, "Norvane buys Quillon", "In May."))
    (item,) = home.exported()
    assert (item["title"], item["text"], item["relevant"]) == ("Norvane buys Quillon", "In May.", True)
    assert stored(home)[0]["mailing"] == "imported"


def test_a_feed_never_replaces_an_article_nor_refills_a_blanked_text(home):
    orders = fetch(home, Entry(LINK, "One", "Snippet."), Entry(f"{LINK}2", "Two", "Snippet."))
    with home.db.write() as connection:
        connection.execute(update(texts).where(texts.c.item_id == orders[1].item_id).values(text=""))
        store_articles(connection, [ArticleResult(order.item_id, Article("The whole text.")) for order in orders])
    fetch(home, Entry(LINK, "One", "New snippet."), Entry(f"{LINK}2", "Two", "New snippet."))
    assert [item["text"] for item in stored(home)] == ["The whole text.", ""]


def test_age_and_origin_decide_the_mailing(home):
    cases = [(6, False), (8, False), (1, True), (20, True), (40, True)]
    fetch(
        home,
        *(Entry(f"{LINK}{age}", "T", published=clock.now() - timedelta(age), catch_up=back) for age, back in cases),
    )
    assert [item["mailing"] for item in stored(home)] == ["daily", "old", "daily", "catch_up", "old"]


def test_news_is_mailed_though_a_baseline_listed_it_first(home):
    fetch(home, Entry(LINK, "Deal", baseline=True), name="map", type="sitemap")
    fetch(home, Entry(LINK, "Deal", published=clock.now()))
    assert stored(home)[0]["mailing"] == "daily"
