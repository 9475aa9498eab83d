import gzip
import json
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from sqlalchemy import select

from pipeline import clock
from pipeline.prepare import prepare
from pipeline.store.tables.collected import items
from pipeline.store.tables.prepared import prepared
from tests.support.homes import SHARED_DATA, needs_shared_data

MONDAY = datetime(2026, 3, 2, 7, tzinfo=UTC)
ARTICLE = (
    "Norvane has started building a factory for warehouse robots on the edge of the harbour. The plant will employ "
    "four hundred people and assemble nine thousand machines a year, the company said. Production begins next autumn. "
    "The regional government pays for a rail spur and a training centre. Unions welcomed the decision but asked for "
    "guarantees on wages, while neighbours worry about lorries at night. Analysts expect the investment to pay back "
    "within six years, provided that grocers keep automating their distribution centres at the present pace."
)


@pytest.fixture(params=[True, False], ids=["meaning", "words"])
def either(request, make_home):
    return make_home(model={"meaning": request.param}, languages=["en", "de"])


def places(home):
    with home.db.read() as connection:
        query = select(prepared.c.story, prepared.c.development).order_by(prepared.c.item_id)
        return [tuple(row) for row in connection.execute(query)]


def on_day(home, day, *titles):
    with clock.set_to(MONDAY + timedelta(days=day)):
        home.add(*({"title": title} if isinstance(title, str) else title for title in titles))
        prepare(home)
    return places(home)


def mark(home, **values):
    with home.db.write() as connection:
        connection.execute(items.update().values(values))


@pytest.mark.parametrize(
    "titles",
    [
        ["Norvane in talks to buy Halvik", "Norvane signs deal to buy Halvik", "Norvane's Halvik deal collapses"],
        ["Norvane verhandelt über Kauf von Halvik", "Norvane kauft Halvik", "Norvanes Kauf von Halvik ist geplatzt"],
        ["Norvane Weighs Halvik Takeover", "Norvane Agrees to Acquire Halvik", "Norvane Walks Away From Halvik"],
    ],
)
@pytest.mark.parametrize("days_apart", [0, 9])
def test_talks_a_deal_and_its_collapse_are_three_turns_of_one_story(either, titles, days_apart):
    for turn, title in enumerate(titles):
        found = on_day(either, turn * days_apart, title, title)
    assert found == [(1, 1), (1, 1), (1, 3), (1, 3), (1, 5), (1, 5)]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Norvane buys gripper maker Halvik for €84 million", "Norvane acquires Halvik in €84 million deal"),
        ("Norvane cuts sorter prices by 12%", "Norvane lowers the prices of its sorters 12 percent"),
        ("Norvane launches Skua, a picking robot for frozen goods", "Skua is Norvane's new robot for frozen goods"),
        ("Norvane names Ida Brekke chief executive", "Ida Brekke to lead Norvane as new chief executive"),
    ],
)
def test_tomorrows_rewording_is_no_news(either, first, second):
    on_day(either, 0, first)
    assert on_day(either, 1, second) == [(1, 1), (1, 1)]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Norvane raises prices by ten percent", "Quillon raises prices by ten percent"),
        ("Norvane raises prices by ten percent", "Bakeries raise prices by ten percent"),
        ("Norvane opens a plant in Poland", "Norvane opens a plant in Mexico"),
        ("Norvane eröffnet ein Werk in Polen", "Norvane eröffnet ein Werk in Mexiko"),
        ("Norvane宣布将在波兰新建一座仓储机器人工厂", "Norvane宣布将在墨西哥新建一座仓储机器人工厂"),
        ("Norvane、ポーランドに倉庫ロボットの新工場を建設", "Norvane、メキシコに倉庫ロボットの新工場を建設"),
        ("Norvane, 폴란드에 물류 로봇 공장 신설", "Norvane, 멕시코에 물류 로봇 공장 신설"),
        ("Norvane تفتتح مصنعا جديدا للروبوتات في بولندا", "Norvane تفتتح مصنعا جديدا للروبوتات في المكسيك"),
        ("Norvane opens a big robot plant in Poland", "Norvane opens a big robot plant in New Mexico"),
        ("Norvane buys supplier number 1", "Norvane buys supplier number 2"),
        ("Norvane launches a picking robot", "Norvane launches billing software"),
        ("Norvane buys Halvik", "Norvane acquires software firm Rutalba"),
        ("Norvane wins contract with Marlowick", "Norvane wins a big order from Valmorin hospitals"),
        ("Norvane cuts 200 jobs", "Norvane cuts prices"),
        ("Norvane", "Norvane!"),
    ],
)
def test_different_news_is_kept_apart(either, first, second):
    assert on_day(either, 0, first, second) == [(1, 1), (2, 2)]


def test_the_same_article_about_two_competitors_is_two_stories(either):
    rows = [
        {"title": f"{one} builds a factory", "text": f"{ARTICLE.replace('Norvane', one)} {other} declined to comment."}
        for one, other in (("Norvane", "Quillon"), ("Quillon", "Norvane"))
    ]
    assert on_day(either, 0, *rows) == [(1, 1), (2, 2)]


def test_an_aggregators_bare_headline_joins_the_publishers_article(either):
    either.add({"title": "Norvane bets on the coast again"})
    mark(either, aggregated=True)
    either.add({"title": "Norvane bets on the coast again", "text": ARTICLE})
    prepare(either)
    assert places(either) == [(1, 1), (1, 1)]


def test_a_story_crosses_languages(make_home):
    home = make_home(model={"meaning": True}, competitors=[{"name": "Norvane", "aliases": ["ノルヴェイン"]}])
    titles = [
        "Norvane cuts the price of its warehouse robots by 12 percent",
        "Norvane senkt den Preis seiner Lagerroboter um 12 Prozent",
        "ノルヴェイン、倉庫ロボットの価格を12%引き下げ",
        "Norvane patrocina un torneo de fútbol juvenil",
    ]
    assert on_day(home, 0, *titles) == [(1, 1), (1, 1), (1, 1), (4, 4)]


def test_a_setback_told_in_two_languages_is_one_turn(make_home):
    home = make_home(model={"meaning": True}, languages=["en", "de"])
    on_day(home, 0, "Norvane ruft 900 Roboter wegen Brandgefahr zurück")
    assert on_day(home, 1, "Norvane recalls 900 robots over fire risk") == [(1, 1), (1, 1)]


@pytest.mark.parametrize("kind", ["job", "change"])
def test_jobs_and_changes_of_a_page_stand_alone(home, kind):
    home.add(*[{"title": "Norvane changed its pricing page", "text": ARTICLE}] * 2)
    mark(home, kind=kind)
    prepare(home)
    home.add({"title": "Norvane changed its pricing page", "text": ARTICLE})
    prepare(home)
    assert places(home) == [(1, 1), (2, 2), (3, 3)]


def test_a_story_keeps_its_id_and_ends_with_the_window(home):
    title = "Norvane builds a robot factory by the harbour"
    on_day(home, 0, title)
    on_day(home, 1, {"title": title, "published": "2026-03-01T00:00:00Z"})
    home.configure(competitors=[{"name": "Norvane", "aliases": ["NRV"]}])
    assert on_day(home, 40, title) == [(1, 1), (1, 1), (3, 3)]


@needs_shared_data
@pytest.mark.parametrize(("name", "least"), [("headlines", (0.97, 0.65)), ("energy-articles", (0.95, 0.92))])
def test_real_news(make_home, name, least):
    with gzip.open(SHARED_DATA / "stories" / f"{name}.jsonl.gz") as file:
        rows = [json.loads(line) for line in file]
    home = make_home(model={"meaning": True})
    found = np.array([story for story, _ in on_day(home, 0, *({k: r[k] for k in ("title", "text")} for r in rows))])
    truth = np.array([row["story"] for row in rows])
    merged, same = found[:, None] == found, truth[:, None] == truth
    right = (merged & same).sum(axis=1)
    assert (right / merged.sum(axis=1)).mean() >= least[0]
    assert (right / same.sum(axis=1)).mean() >= least[1]
