"""Days of news and faults. `make simulate` runs 60 of them; SIMULATED_DAYS and SIMULATION_SEED choose others."""

import os
from collections import Counter
from contextlib import ExitStack, closing

import numpy as np
import pytest

from models.metrics import average_precision
from tests.simulation.days import Simulation
from tests.simulation.fiction import Web
from tests.simulation.machine import HangingMailbox
from tests.support.digests import ANA, BEN
from tests.support.homes import ScratchHome, require
from tests.support.postgres import Postgres, programs

DAYS = int(os.environ.get("SIMULATED_DAYS", 10))
SEED = int(os.environ.get("SIMULATION_SEED", 0))

pytestmark = pytest.mark.timeout(180 * DAYS)


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def past(request, tmp_path_factory):
    """A finished simulation. On each of its days, it has checked that `status` showed what went wrong."""
    with ExitStack() as stack:
        web, mailbox = stack.enter_context(closing(Web(SEED))), stack.enter_context(closing(HangingMailbox()))
        postgres = None
        if request.param == "postgresql":
            require(programs(), "PostgreSQL")
            postgres = Postgres()  # one of its own, to restart
            stack.callback(postgres.remove)
        home = ScratchHome(tmp_path_factory.mktemp("home"), database=postgres.new_database() if postgres else "")
        stack.callback(home.close)
        log = tmp_path_factory.mktemp("simulation") / "log"
        simulation = Simulation(home, web, mailbox, postgres, log, DAYS, SEED)
        stack.callback(simulation.client.close)
        simulation.run()
        print(f"\n{request.param}, {DAYS} days, seed {SEED}")
        print("Faults:", dict(sorted(simulation.injected.items())))
        yield simulation


def articles(past):
    return [
        item | {"url": item["url"].partition("?")[0]} for item in past.home.exported() if item["source"] != "pricing"
    ]


def test_every_item_is_stored_once_and_whole(past):
    stored = articles(past)
    assert Counter(item["url"] for item in stored) == Counter(list(past.web.reports))
    for item in stored:
        assert past.web.reports[item["url"]].event.lines[0] in item["text"], item
        assert item["story"] and item["score"] is not None
    changes = [item["text"] for item in past.home.exported() if item["source"] == "pricing"]
    prices = zip(past.web.prices, past.web.prices[1:], strict=False)
    assert changes == [f"Fleet: €{old} a month → Fleet: €{new} a month" for old, new in prices]
    print(f"Items: {len(stored)} articles and {len(changes)} changes")


def test_each_reader_gets_one_digest_a_day_or_status_says_that_it_is_in_doubt(past):
    for key in ((day, reader) for day in range(DAYS) for reader in (ANA, BEN)):
        assert len(past.mails[key]) in ((0, 1) if key in past.in_doubt else (1,)), key
    print(f"Mails: {sum(map(len, past.mails.values()))}; in doubt: {len(past.in_doubt)}")


@pytest.mark.parametrize("reader", [ANA, BEN])
def test_no_story_is_mailed_twice_but_as_a_marked_update(past, reader):
    told, updates = {}, 0
    for story in (story for day in range(DAYS) for mail in past.mails[day, reader] for story in mail):
        if report := past.web.reports.get(story.url):
            turns = told.setdefault(report.event, [])
            assert report.turn not in turns and (story.is_update or not turns), report
            updates += bool(turns)
            turns.append(report.turn)
    assert len(told) > 3 * DAYS and updates
    print(f"Stories for {reader}: {len(told)}, and {updates} updates")


def test_no_vote_is_lost(past):
    assert {item["url"]: item["relevant"] for item in articles(past) if item["relevant"] is not None} == past.votes
    assert len(past.votes) > 3 * DAYS
    print(f"Votes: {len(past.votes)}")


def test_the_ranking_follows_a_change_of_mind(past):
    precisions = []
    for day, ranking in enumerate(past.rankings):
        scores, topics = map(np.array, zip(*ranking, strict=True))
        precisions.append(float(average_precision(topics == past.taste(day), scores[None])[0]))
    print("Average precision by day:", " ".join(f"{value:.2f}" for value in precisions))
    change, settled = past.change_of_mind, max(1, DAYS // 6)
    assert np.mean(precisions[change - settled : change]) > 0.9
    assert precisions[change] < 0.5
    assert np.mean(precisions[-settled:]) > 0.9


def test_no_failure_ends_in_a_traceback(past):
    assert all(past.injected[fault] for fault in ("dead", "slow", "busy", "cut", "hang", "kill", "full disk"))
    assert "Traceback" not in past.log.read_text()
