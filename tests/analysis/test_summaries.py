import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.summaries import WEIGHTLESS, Article, Summariser, rouge
from pipeline.extracts import LENGTH, extract, lead, read_article
from pipeline.operations.housekeeping import housekeeping
from pipeline.prepare import prepare
from pipeline.store import tidying
from pipeline.stories import load_stories
from pipeline.summaries import read_examples, summary_trials, train_summaries, trial
from tests.support.analysis import articles


def by_words(**words):
    return {"en": Summariser({"position": 0.01, "centrality": 0, "cohesion": 0.02}, words)}


def tried(rows):
    return trial(read_examples(((row["title"], row["text"], number) for number, row in enumerate(rows)), "en"))


def extracts(home):
    stories = load_stories(home, sorted({item["story"] for item in home.exported()}), ["en"])
    return {story.title: story.extract for story in stories}


def test_rouge_counts_a_repeated_term_no_more_often_than_the_headline_has_it():
    ours, headline = ["a", "b", "a", "c"], ["a", "b"]
    assert rouge(ours, headline, 1) == pytest.approx(2 / 3)
    assert rouge(ours, headline, 2) == pytest.approx(1 / 2)
    assert rouge([], [], 1) == 0


def test_evolution_finds_the_words_that_headlines_use():
    result = tried(articles(150, place=3))
    summariser, figures = result.winner, result.figures
    assert figures["kept"] == "evolved"
    assert figures["evolved"] > 0.7 > 0.3 > figures["lead"]
    assert "tariff" in sorted(summariser.words, key=summariser.words.get)[-10:]
    assert all(WEIGHTLESS <= weight <= 1 for weight in summariser.words.values())
    assert all(0 <= weight <= 1 for weight in summariser.traits.values())


def test_the_simpler_way_is_kept_where_it_is_as_good_or_articles_are_few():
    assert tried(articles(150, place=0)).figures["kept"] == "first_sentence"
    assert tried(articles(40, place=3)).winner is None
    assert tried(articles(3, place=3)) is None


def test_two_sentences_keep_their_order_and_a_gap_shows():
    first, second = "Small robot firms grow quickly.", "Large robot makers cut robot prices."
    summarisers = {"en": Summariser({"position": 0, "centrality": 1, "cohesion": 0.5}, {})}
    filler = "Heavy rain fell across northern hills."
    assert extract("News", f"{filler} {first} {second}", "en", summarisers) == f"{first} {second}"
    assert extract("News", f"{first} {filler} {second}", "en-GB", summarisers) == f"{first} … {second}"


def test_bylines_and_the_headline_are_never_chosen():
    title, best = "Norvane cuts robot prices again", "Each robot costs less from Monday morning."
    others = "Heavy rain fell across northern hills. " * 2 + "Many shops stayed shut all weekend, and some for longer."
    text = f"By the robot desk, robot news, robot weekly\n{title}.\n{others}\n{best}"
    assert extract(title, text, "en", by_words(robot=1)) == best


def test_a_wrapped_line_ends_no_sentence():
    text = "Norvane said that it will buy\nHalvik for cash next spring.\n  Shares rose sharply in\nOslo on Monday."
    assert read_article("", text, "en")[0] == [
        "Norvane said that it will buy Halvik for cash next spring.",
        "Shares rose sharply in Oslo on Monday.",
    ]


def test_a_short_text_and_another_language_keep_their_lead():
    short = "Heavy rain fell across northern hills. Each robot costs less from Monday morning."
    assert extract("News", short, "en", by_words(robot=1)) == short
    assert extract("News", short * 9, "de", by_words(robot=1)) == lead("News", short * 9)


@given(st.lists(st.sampled_from(["Robot prices fall fast", "新製品を発表した", ". ", "。", "\n", " ", "x" * 300, "!"])))
def test_any_text_gives_one_short_line(pieces):
    found = extract("Title", "".join(pieces), "en", by_words(robot=1))
    assert len(found) <= LENGTH
    assert "\n" not in found


@given(st.lists(st.lists(st.sampled_from("abcde"), min_size=1), min_size=1, max_size=14), st.floats(0.1, 1))
def test_traits_lie_between_0_and_1(sentences, width):
    assert all(0 <= value <= 1 for traits in Article(sentences, [width] * len(sentences)).traits() for value in traits)


def test_the_nightly_run_keeps_whichever_is_better(home):
    home.add(*(rows := articles(150, place=3)))
    prepare(home)
    assert extracts(home)[rows[0]["title"]] == lead("", rows[0]["text"])
    assert housekeeping(home).counts["summarisers_kept"] == 1
    shown = extracts(home)
    assert sum(shown.get(row["title"]) == row["best"] for row in rows) > 0.9 * len(shown)
    assert not train_summaries(home)


def test_summaries_that_no_longer_win_are_dropped(make_home):
    home = make_home()
    home.add(*articles(150, place=3))
    prepare(home)
    assert json.loads(home.run("model", "summaries", "--json").stdout)["en"]["kept"] == "evolved"
    with home.db.write() as connection:
        tidying.drop_texts(connection, range(1, 151))
    home.add(*(rows := articles(40, place=3, seed=1)))
    prepare(home)
    assert train_summaries(home) == {"summarisers_tried": 1, "summarisers_kept": 0}
    assert summary_trials(home)["en"]["kept"] == "lead"
    shown = extracts(home)
    assert all(shown[row["title"]] == lead("", row["text"]) for row in rows if row["title"] in shown)
