import json

import pytest

from pipeline.analysis import pruning
from pipeline.analysis.report import ANALYSIS, model_report
from pipeline.errors import UsageError
from pipeline.operations.housekeeping import housekeeping
from pipeline.rank.score import score
from pipeline.rank.stored import model_in_use
from pipeline.rank.versions import pin_model
from pipeline.store import state
from tests.support.rank import SUBJECTS, labelled, news, ranked, share
from tests.support.web import browsing, signed_in, soup

# Every story of the first hundred, whatever its subject, was written on Thursdays.
NEWS = [row | {"text": row["text"] + " Thursdays" * (number < 100)} for number, row in enumerate(news(300))]


def taught(home, count=200):
    home.add(*labelled(NEWS[:count], "prices"), *NEWS[count:250])
    ranked(home)
    return home


def vocabulary(home):
    with home.db.read() as connection:
        return model_in_use(home, connection).ranker.space.vocabulary


def test_the_report_tells_useful_words_from_useless_ones(home):
    report = model_report(taught(home))
    keywords = report.analysis["independence"]["keyword"]
    assert {row["label"] for row in keywords[:7]} == set(SUBJECTS["prices"].split())
    assert [row["best_fitness"] for row in keywords] == sorted((row["best_fitness"] for row in keywords), reverse=True)
    assert "Thursdays" in report.idle["keyword"].values()
    assert not {*SUBJECTS["prices"].split(), "buys", "(a competitor’s name)"} & set(report.idle["keyword"].values())
    assert not report.idle["field"]  # no story has a body, a vector or a passing mention, which proves nothing
    for found in report.analysis["settled"].values():
        assert found["firmest"][0]["label"] in SUBJECTS["prices"]
        assert found["by_field"]["keyword"]["weights"] > found["by_field"]["keyword"]["settled"] / 2 > 0
    assert model_report(home).idle == report.idle


def test_a_useless_field_is_named(make_home):
    home = make_home()
    rows = [row | {"title": "Norvane " + ("weekly", "monthly", "yearly")[n % 3]} for n, row in enumerate(news(150, 1))]
    home.add(*labelled(rows, "prices"))
    ranked(home)
    assert list(model_report(home).idle["field"]) == ["title"]
    assert pruning.prune(home, ["field"])["kept"]
    assert model_report(home).model["gains"]["title"] == 0


def test_later_training_respects_a_pruning_until_it_is_undone(home):
    assert "thursday" in vocabulary(taught(home))
    assert pruning.prune(home)["kept"]
    assert "thursday" not in vocabulary(home)
    home.add(*labelled(NEWS[250:], "prices"))
    assert share(ranked(home)[:50], "prices") == 1
    report = model_report(home)
    assert report.model["version"] == 3
    assert report.pruned["keyword"]["thursday"] == "Thursdays"
    assert "thursday" not in vocabulary(home)
    assert pruning.restore(home) == len(report.pruned["keyword"])
    assert "thursday" in vocabulary(home)


def test_a_harmful_pruning_is_not_kept(make_home):
    home = taught(make_home())
    model_report(home)
    with home.db.write() as connection:  # an analysis that is wrong about the fields
        stored = state.get(connection, ANALYSIS)
        stored["analysis"]["idle"]["field"] = {"title": "title", "lead": "lead"}
        state.put(connection, ANALYSIS, stored)
    result = pruning.prune(home)
    assert not result["kept"]
    assert result["after"] < result["before"]
    report = model_report(home)
    assert report.model["version"] == 1
    assert not any(report.pruned.values())
    assert "was not kept" in signed_in(home).get("/model").text


def test_a_pinned_model_stays_in_use(make_home):
    pin_model(home := taught(make_home()), 1)
    assert pruning.prune(home)["kept"]
    assert "thursday" in vocabulary(home)
    with pytest.raises(UsageError, match="nothing"):
        pruning.prune(home)


def test_the_classic_recipe_has_a_report_too(make_home):
    home = taught(make_home(model={"meaning": False, "recipe": "classic"}))
    assert soup(signed_in(home).get("/model")).select("#keywords .heat svg")
    assert model_report(home).analysis["settled"]["population"]["individuals"] == 100


@pytest.mark.parametrize("votes", [None, 0, 1, 2, 8])
def test_a_young_home_has_a_page_and_nothing_to_prune(make_home, votes):
    home = make_home()
    if votes is not None:
        taught(home, votes)
    text = soup(signed_in(home).get("/model")).get_text()
    assert ("too early to say" if votes and votes > 1 else "Nothing to report yet") in text
    with pytest.raises(UsageError, match="10 votes of each kind"):
        pruning.prune(home)


def test_the_nightly_run_prepares_the_analysis(make_home):
    housekeeping(home := taught(make_home()))
    with home.db.read() as connection:
        assert state.get(connection, ANALYSIS)["version"] == 1


def test_the_page_shows_more_and_refuses_a_stale_or_empty_form(make_home):
    client = signed_in(taught(make_home()))
    assert len(soup(client.get("/model")).select("#keywords tbody tr")) == 25
    assert len(soup(client.get("/model?keywords=60")).select("#keywords tbody tr")) == 60
    assert "has changed" in client.post("/model/prune", data={"version": 7, "kinds": "keyword"}).text
    assert "Choose what to prune" in client.post("/model/prune", data={"version": 1}).text


def test_pruning_on_the_page_scores_the_archive_again(make_home):
    home = taught(make_home())
    signed_in(home).post("/model/prune", data={"version": 1, "kinds": "keyword"})
    assert "thursday" not in vocabulary(home)
    assert not score(home).counts["scored"]


def test_the_commands(make_home):
    home = make_home()
    assert "No model yet" in home.run("model", "report").stdout
    printed = taught(home).run("model", "report").stdout
    for part in ("over time", "by language", "the threshold", "varied alone", "by generation", "Last winners", "add n"):
        assert part in printed
    found = json.loads(home.run("model", "report", "--json", "--keywords", 3).stdout)
    assert len(found["analysis"]["independence"]["keyword"]) == 3
    assert "was kept" in home.run("model", "prune", "--only", "keywords").stderr
    assert json.loads(home.run("model", "prune", "--undo", "--json").stdout) == {
        "restored": len(found["idle"]["keyword"])
    }


def test_pruning_in_a_browser(make_home):
    home = taught(make_home())
    with browsing(home, viewport={"width": 390, "height": 800}) as page:
        page.goto("/model")
        assert page.locator("#independence .scroll").evaluate_all(
            "all => all.every(e => e.scrollWidth == e.clientWidth)"
        )
        assert page.locator("figure polyline").count() == 6
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        page.get_by_role("button", name="Check and prune").click()
        assert "was kept" in page.get_by_role("status").inner_text()
        page.get_by_text("Left out of every training").click()
        page.get_by_role("button", name="Bring them all back").click()
        page.get_by_text("Model 3 has learned").wait_for()
    assert "thursday" in vocabulary(home)
