import json
from datetime import timedelta

import numpy as np
import pytest

from pipeline import clock
from pipeline.errors import UsageError
from pipeline.prepare import prepare
from pipeline.rank.explain import clear_interest, closeness, explain
from pipeline.rank.inputs import judgements, read_interests
from pipeline.rank.score import score
from pipeline.rank.spelling import Spelling
from pipeline.rank.train import train
from pipeline.rank.versions import list_models, model_status, pin_model
from pipeline.store import labels, models, state
from pipeline.store.prepared import forget_scores
from pipeline.store.tables.prepared import prepared
from tests.support.rank import SUBJECTS, labelled, news, ranked, share

NEWS = news(200)


def test_an_empty_home_has_nothing_to_do(home):
    assert not train(home).counts and not score(home).counts
    assert model_status(home).version is None
    assert explain(home, [1]) == {}


def test_from_interests_to_votes_and_then_only_what_is_new(home):
    home.add(*NEWS)
    prepare(home)
    run = score(home)
    assert run.counts == {"scored": 200}
    assert run.notes == ["No labels yet: ranking by the words of your interests."]
    assert share(ranked(home)[:30], "deals") > 0.9

    home.add(*labelled(NEWS[:80], "prices"))
    assert not score(home).counts
    items = [item for item in ranked(home) if item["relevant"] is None]
    assert share([item for item in items if item["predicted"]], "prices") > 0.85
    assert set(items[0]["reasons"]) & set(SUBJECTS["prices"].split())
    assert model_status(home).trained
    assert not train(home).counts and not score(home).counts

    home.add(*news(5, seed=1))
    prepare(home)
    assert score(home).counts == {"scored": 5}


def test_scores_do_not_depend_on_the_batches(home, monkeypatch):
    home.add(*NEWS)
    whole = {item["url"]: item["score"] for item in ranked(home)}
    with home.db.write() as connection:
        forget_scores(connection, range(1, 201))
    monkeypatch.setattr("pipeline.rank.score.BATCH", 30)
    assert score(home).counts == {"scored": 200}
    assert {item["url"]: item["score"] for item in home.exported()} == pytest.approx(whole, abs=1e-5)


def test_new_interests_retrain(make_home):
    home = make_home()
    home.add(*NEWS)
    ranked(home)
    home.configure(interests=["A competitor sponsors a football league"])
    assert score(home).counts == {"scored": 200}
    assert share(ranked(home)[:30], "sport") > 0.9


def test_settings_that_prepare_applies_after_a_training_retrain_too(make_home):
    home = make_home()
    home.add(*labelled(NEWS[:50], "prices"))
    ranked(home)
    home.configure(competitors=[{"name": "Norvane", "aliases": ["Balad"]}])
    train(home)
    prepare(home)
    assert train(home).counts["models"] == 1


def test_labels_that_come_before_their_items_are_prepared_are_not_missed(make_home):
    home = make_home()
    home.add(*NEWS)
    ranked(home)
    home.add(*labelled(news(20, seed=1), "prices"))
    assert not train(home).counts
    prepare(home)
    assert train(home).counts["labels"] == 20


def test_classic_says_when_labels_are_too_few(make_home):
    home = make_home(model={"meaning": False, "recipe": "classic", "generations": 30})
    home.add(*labelled(NEWS[:6], "prices"), *NEWS[6:])
    assert share(ranked(home)[:20], "deals") > 0.9
    assert model_status(home).note == "Too few labels yet: ranking by the words of your interests."
    home.add(*labelled(NEWS[:150], "prices"))
    assert share(ranked(home)[:20], "prices") > 0.9


def test_reprints_count_once_and_the_majority_settles_a_conflict(make_home):
    home = make_home()
    home.add(*(NEWS[0] | {"url": f"https://paper{n}.example/a", "relevant": n < 2} for n in range(3)))
    prepare(home)
    with home.db.write() as connection:
        labels.add(connection, "ann@example.com", [(1, labels.Verdict.ALREADY_KNEW)])
        assert [judgement.relevant for judgement in judgements(connection)] == [True]


def test_imported_reports_of_one_development_count_apart_until_a_reader_votes_on_it(make_home):
    home = make_home()
    home.add(*labelled(NEWS[:3], "prices"))
    prepare(home)
    with home.db.write() as connection:
        connection.execute(prepared.update().values(story=1, development=1))
        assert [judgement.relevant for judgement in judgements(connection)] == [False, True, False]
        labels.add(connection, "ann@example.com", [(1, labels.Verdict.NOT_RELEVANT)])
        assert [judgement.relevant for judgement in judgements(connection)] == [False]


@pytest.mark.parametrize(("pair", "word"), [("の新", "新型"), ("カメ", "カメラ"), ("AI", "AI")])
def test_japanese_reasons_are_whole_words(pair, word):
    assert Spelling("AIカメラの新型を発表", "", "ja").whole(pair) == word


def test_a_passing_mention_ranks_below_a_story_about_the_competitor(make_home):
    home = make_home()
    filler = "It was a long day in the old town by the sea. " * 12
    home.add(
        {"title": "Halvik buys a rival", "text": f"{filler} Norvane declined to comment."},
        {"title": "Quillon buys a rival", "text": filler},
    )
    assert [item["competitors"] for item in ranked(home)] == [["Quillon"], ["Norvane"]]
    assert "only a passing mention" in explain(home, [1])[1].against


def test_reasons_are_words_as_the_item_wrote_them(make_home):
    home = make_home(interests=["A competitor wins contracts", "企業買収"], languages=["en", "ja"])
    home.add(
        *NEWS[:10],
        {"title": "Window maker Norvane won two Contracts", "language": "en"},
        {"title": "大型の企業買収を発表", "language": "ja"},
    )
    assert sorted(sorted(item["reasons"]) for item in ranked(home)[:2]) == [["Contracts", "won"], ["企業買収"]]
    near = closeness(home, [1, 11], ["winning a contract"])
    assert near == {1: 0, 11: 1}


@pytest.mark.parametrize(
    ("interest", "terms"), [("Workers go on strike", ["worker", "strike"]), ("Die Preise steigen", ["preis", "steig"])]
)
def test_interests_are_read_in_english_or_in_a_searched_language(make_home, interest, terms):
    assert read_interests(make_home(languages=["de"]), [interest], with_vectors=False).terms == terms


@pytest.mark.parametrize(
    ("near", "named"),
    [([0.1, 0.3], "prices"), ([0.27, 0.28], None), ([0.5, 0.49], "orders"), ([0.15, -0.2], None), ([], None)],
)
def test_an_interest_is_named_only_when_the_match_is_clear(near, named):
    assert clear_interest(["orders", "prices"], np.array(near)) == named


def test_a_clearly_worse_model_is_refused(make_home):
    home = make_home()
    home.add(*labelled(NEWS[:100], "prices"), *NEWS[100:])
    ranked(home)
    with home.db.write() as connection:  # the next model can read nothing
        state.put(connection, models.PRUNED, ["field:title", "field:lead", "field:body"])
    home.add(*labelled(NEWS[100:150], "prices"))
    assert share(ranked(home)[:20], "prices") > 0.9
    assert [model["state"] for model in list_models(home)] == ["refused", "in use"]
    assert "model 2 did clearly worse" in model_status(home).note
    assert not train(home).counts


def test_repeated_votes_are_no_test_of_a_new_model(make_home):
    home, verdicts = make_home(), [labels.Verdict.RELEVANT] * 30 + [labels.Verdict.NOT_RELEVANT] * 70
    home.add(*NEWS)
    for voter in ("ann@example.com", "bob@example.com"):  # by no pattern, so only memory gets them right
        with home.db.write() as connection:
            labels.add(connection, voter, enumerate(verdicts, 1))
        ranked(home)
    assert [model["state"] for model in list_models(home)] == ["in use", "kept"]


def test_the_ranking_follows_voters_who_change_their_mind(make_home):
    home, start = make_home(), clock.now()
    for week, subject in enumerate(["prices"] * 4 + ["staff"]):
        with clock.set_to(start + timedelta(weeks=week)):
            home.add(*labelled(news(50, week), subject), *news(25, 10 + week))
            items = ranked(home)
    assert share([item for item in items if item["relevant"] is None][:20], "staff") > 0.85


def test_a_pinned_version_stays_until_released(home):
    home.add(*NEWS)
    ranked(home)
    pin_model(home, 1)
    home.add(*labelled(NEWS[:80], "prices"))
    assert share(ranked(home)[:20], "deals") > 0.9
    assert model_status(home).pinned
    pin_model(home, None)
    assert share(ranked(home)[:20], "prices") > 0.9
    with pytest.raises(UsageError, match="no model 7"):
        pin_model(home, 7)


def test_the_commands(make_home):
    home = make_home()
    assert "needs 4 relevant stories" in home.run("evaluate", status=1).stderr
    home.add(*labelled(NEWS[:80], "prices"), *NEWS[80:])
    ranked(home)
    assert "in use" in home.run("model", "list").stdout
    assert json.loads(home.run("model", "show", "--json").stdout)["by_language"]["en"]["average_precision"] > 0.9
    assert "pinned" in home.run("model", "use", "1").stderr
    assert "Model 1 (pinned)" in home.run("model", "show", "1").stdout
    assert "latest" in home.run("model", "use", "first", status=2).stderr
    curve = json.loads(home.run("evaluate", "--json").stdout)
    assert [point["learned_from"] for point in curve[:-1]] == [0, 25, 50]
    assert curve[-1]["average_precision"] > 0.9 > curve[0]["average_precision"]


def test_english_labels_rank_other_languages(make_home):
    home = make_home(model={"meaning": True}, languages=["en", "de", "ja"], interests=["A company has a court case"])
    titles = {
        "Norvane raises its subscription prices": True,
        "Quillon makes its basic plan cheaper": True,
        "Norvane's fees will go up in March": True,
        "Quillon sponsors a football club": False,
        "Norvane's staff run a marathon": False,
        "Quillon opens an art exhibition": False,
    }
    home.add(*({"title": title, "relevant": relevant, "language": "en"} for title, relevant in titles.items()))
    foreign = [
        "Tarife werden ab Januar teurer",
        "月額料金を値上げへ",
        "Mitarbeiter spielen Tennis",
        "社員がサッカー大会に出場",
    ]
    home.add(*({"title": title} for title in foreign))
    best = [item for item in ranked(home) if item["relevant"] is None][:2]
    assert {item["title"] for item in best} == set(foreign[:2])
    assert all(item["reasons"][0].startswith("like “") for item in best)
    assert not any(item["title"] in reason for item in home.exported() for reason in item["reasons"])
