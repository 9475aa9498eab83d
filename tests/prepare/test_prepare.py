import json
import os
import subprocess
import threading
import time

import numpy as np
import pytest
from sqlalchemy import func, select

from pipeline.errors import UsageError
from pipeline.meaning import encode, encoder_name, files
from pipeline.prepare import prepare
from pipeline.prepare.matches import explain_match, set_wrong_company
from pipeline.rank.score import score
from pipeline.search import by_meaning, by_words, more_like
from pipeline.store import mentions
from pipeline.store.prepared import load_vectors, load_words
from pipeline.store.search import BLOCK
from pipeline.store.tables.collected import items, texts
from pipeline.store.tables.prepared import prepared
from pipeline.store.tables.ranked import scores

MEANING = {"meaning": True}


def competitors(home):
    return [item["competitors"] for item in home.exported()]


def execute(home, statement):
    with home.db.write() as connection:
        result = connection.execute(statement)
        return result.all() if result.returns_rows else None


def many(count):
    return [{"title": f"Norvane opens depot {n // 2}", "text": f"Lorries leave gate {n}."} for n in range(count)]


def test_a_new_alias_rematches_the_archive_and_rescores_only_what_it_changes(home):
    home.add({"title": "NRV buys a port"}, {"title": "Quillon sells a port"})
    assert prepare(home).counts["prepared"] == 2
    assert prepare(home).counts["prepared"] == 0
    assert competitors(home) == [[], ["Quillon"]]
    score(home)
    home.configure(competitors=[{"name": "Norvane", "aliases": ["NRV"]}, {"name": "Quillon"}])
    prepare(home)
    assert execute(home, select(scores.c.item_id)) == [(2,)]
    with home.db.read() as connection:
        assert mentions.load(connection, [1]) == {1: {"Norvane": 1}}
    assert by_words(home, "Norvane", 9) == by_words(home, "nrv", 9) == [1]
    assert explain_match(home, 1) == ["It names Norvane (as “NRV”) in the headline."]


def test_a_revised_item_is_read_encoded_and_indexed_again(home):
    home.configure(model=MEANING)
    home.add({"title": "Norvane buys a port"}, {"title": "A port in a storm"})
    prepare(home)
    assert by_meaning(home, "cheese", 9)
    execute(home, items.update().where(items.c.id == 1).values(title="Quillon makes cheese", revision=2))
    assert prepare(home).counts["prepared"] == 1
    assert competitors(home) == [["Quillon"], []]
    assert (by_words(home, "port", 9), by_words(home, "cheese", 9)) == ([2], [1])
    assert by_meaning(home, "Käse", 1) == [1]
    with home.db.read() as connection:
        assert np.allclose(load_vectors(connection, [1]), encode(home, ["Quillon makes cheese"]), atol=1e-3)


def test_matches_outlast_the_text_that_retention_drops(home):
    home.add({"title": "A port is sold", "text": "The buyers are Norvane and Quillon."})
    prepare(home)
    execute(home, items.update().values(text_from="dropped"))
    execute(home, texts.update().values(text=""))
    home.configure(competitors=[{"name": "Norvane"}])
    prepare(home)
    assert competitors(home) == [["Norvane"]]


def test_wrong_company_takes_effect_at_once_survives_a_rematch_and_can_be_undone(home):
    def call(author, wrong):
        with home.db.write() as connection:
            set_wrong_company(connection, [1], "Norvane", author, wrong)
        return competitors(home)

    home.add({"title": "Norvane and NRV win a regatta"})
    prepare(home)
    assert call("ann", True) == call("bob", True) == [[]]
    home.configure(competitors=[{"name": "Norvane", "aliases": ["NRV"]}])
    prepare(home)
    assert call("ann", False) == [[]]
    assert explain_match(home, 1) == ["It is not about Norvane: bob marked it as the wrong company."]
    assert call("bob", False) == [["Norvane"]]
    home.configure(competitors=[{"name": "Norvane", "exclude": ["regatta"]}])
    assert explain_match(home, 1) == ["It names Norvane, but does not count: it has the excluded word “regatta”."]


def test_a_worker_leaves_a_claimed_block_alone_and_takes_it_over_when_it_is_free(home):
    home.add(*many(BLOCK + 10))
    with home.db.lock("preparing block 0"):
        worker = threading.Thread(target=prepare, args=[home])
        worker.start()
        while not (done := execute(home, select(prepared.c.item_id))):
            time.sleep(0.02)
        assert min(done) == (BLOCK,)
    worker.join()
    assert execute(home, select(func.count(prepared.c.story))) == [(BLOCK + 10,)]


def test_two_workers_finish_what_a_killed_one_began_with_the_same_result(home, make_home):
    undisturbed = make_home()
    for each in (home, undisturbed):
        each.add(*many(3 * BLOCK))
    prepare(undisturbed)
    victim = home.start("prepare")
    while not execute(home, select(prepared.c.item_id).limit(1)):
        time.sleep(0.005)
    victim.kill()
    victim.wait()
    workers = [home.start("prepare", "--json", stdout=subprocess.PIPE) for _ in range(2)]
    counts = [json.loads(worker.communicate()[0])["prepared"] for worker in workers]
    assert sum(counts) < 3 * BLOCK
    results = select(*prepared.c["item_id", "reading", "story", "development"]).order_by(prepared.c.item_id)
    assert execute(home, results) == execute(undisturbed, results)
    assert sorted(by_words(home, "lorry", 9999)) == list(range(1, 3 * BLOCK + 1))


def test_search_by_words_in_any_script(home):
    home.configure(competitors=[{"name": "Norvane", "aliases": ["诺维恩"], "require": ["robot", "机器人"]}])
    assert by_words(home, "robot", 9) == []
    home.add(
        {"title": "A quiet week for the port", "text": "Norvane won two robot contracts."},
        {"title": "Robot contract for the port"},
        {"title": "诺维恩发布新款仓储机器人"},
        {"title": "倉庫ロボットの株が上がった"},
        {"title": "Die Aufträge der Häfen sind gestiegen"},
        {"title": "Компания получила контракты"},
    )
    prepare(home)
    expected = {
        "ROBOTS contract": [2, 1],
        "winning the contract": [1],
        "Norvane": [3, 1],
        "诺维恩发布": [3],
        "机器人": [3],
        "ロボット": [4],
        "株": [4],
        "Auftrag Hafen": [5],
        "контракт": [6],
        "robot cheese": [],
        "' OR 1=1 --%\x00": [],
        "": [],
    }
    assert {query: by_words(home, query, 9) for query in expected} == expected
    assert by_words(home, "robot", 1) == [2]
    assert more_like(home, 2, 9) == [1]
    assert more_like(home, 99, 9) == []
    with pytest.raises(UsageError, match="500 characters"):
        by_words(home, "a" * 501, 9)
    with pytest.raises(UsageError, match="meaning = true"):
        by_meaning(home, "robot", 9)


def test_turning_meaning_on_encodes_the_archive_and_search_crosses_languages(home):
    home.add({"title": "A football cup"}, {"title": "倉庫ロボットを値下げ"}, {"title": "Lagerroboter werden billiger"})
    prepare(home)
    home.configure(model=MEANING)
    assert prepare(home).counts["prepared"] == 3
    assert set(by_meaning(home, "cheaper warehouse robots", 2)) == {2, 3}
    assert more_like(home, 2, 1) == [3]
    home.add({"title": "Fußballturnier am Sonntag"})
    prepare(home)
    assert more_like(home, 1, 1) == [4]


def test_a_vector_depends_on_its_text_alone(make_home):
    home = make_home(model=MEANING)
    alone = encode(home, ["A price cut"], remember=False)
    assert np.array_equal(alone[0], encode(home, ["Long " * 9999, "A price cut", ""])[1])
    assert np.array_equal(alone, encode(home, ["A price cut"]))
    assert np.linalg.norm(alone) == pytest.approx(1)


def test_with_no_encoder_to_be_had_the_error_names_the_ways_out(make_home, site, tmp_path):
    home = make_home(model=MEANING)
    home.add({"title": "Norvane buys a port"})
    empty = {"XDG_CACHE_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "HF_ENDPOINT": site.url}
    error = home.run("prepare", status=1, env=os.environ | empty).stderr
    assert all(words in error for words in ("could not be downloaded", "encoder =", "meaning = false"))
    assert "Traceback" not in error
    assert len(home.exported()) == 1


def test_the_users_folder_is_checked(make_home):
    home = make_home(model={"encoder": "mine"})
    home.add({"title": "Norvane buys a port"})
    with pytest.raises(UsageError, match=r"mine has no readable config\.json"):
        prepare(home)
    (home.path / "mine").mkdir()
    for name in files.FILES:
        (home.path / "mine" / name).write_text("version https://git-lfs.example/spec/v1")
    with pytest.raises(UsageError, match="cannot be used"):
        prepare(home)


def test_a_copy_of_the_encoder_needs_no_hub_and_outdates_nothing(make_home, site, tmp_path):
    home = make_home(model=MEANING)
    home.add({"title": "Norvane buys a port"})
    prepare(home)
    name = encoder_name(home)
    home.configure(model={"encoder": str(files.download())})
    assert encoder_name(home) == name
    home.add({"title": "Norvane buys a port"})
    empty = {"XDG_CACHE_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "HF_ENDPOINT": site.url}
    assert json.loads(home.run("prepare", "--json", env=os.environ | empty).stdout)["prepared"] == 1
    assert not site.requests
    with home.db.read() as connection:
        assert np.array_equal(*load_vectors(connection, [1, 2]))
        assert load_words(connection, [2, 99]) == [(["_competitor_", "buy", "port"], []), ([], [])]
