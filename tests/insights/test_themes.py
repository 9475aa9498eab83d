import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models import themes
from pipeline.report.editing import edit
from tests.support.digests import publish
from tests.support.insights import march, news


def blobs(sizes, rng):
    truth = np.repeat(np.arange(len(sizes)), sizes)
    return rng.normal(size=(len(sizes), 384))[truth] + 0.7 * rng.normal(size=(len(truth), 384)), truth


def test_planted_themes_are_found_the_same_way_every_time():
    vectors, truth = blobs([1200, 800, 500, 400], np.random.default_rng(0))  # more than the sample
    first, second = (themes.find_themes(themes.reduced(vectors), 4) for _ in range(2))
    assert [set(truth[rows]) for rows in first.members] == [{0}, {1}, {2}, {3}]
    assert all(map(np.array_equal, first.members, second.members))


def test_a_company_is_no_theme():
    rng = np.random.default_rng(0)
    vectors, truth = blobs([40, 40], rng)
    company = np.arange(80) % 2
    found = themes.find_themes(themes.reduced(vectors + 3 * rng.normal(size=(2, 384))[company], [company]), 2)
    assert sorted(truth[rows].mean() for rows in found.members) == [0, 1]


def test_the_index_is_davies_and_bouldins():
    points = np.array([[0.0, 1], [0, -1], [10, 2], [10, -2]])
    index, smallest = themes.davies_bouldin(points, np.array([[[1.0, 0], [9, 0]], [[0, 0], [99, 0]]]))
    assert index[0] == pytest.approx((1 + 2) / 10)
    assert smallest.tolist() == [2, 0]


@settings(max_examples=20)
@given(st.integers(6, 60), st.integers(1, 60), st.integers(0, 99))
def test_no_theme_is_empty_and_every_story_has_one(size, distinct, seed):
    rng = np.random.default_rng(seed)
    vectors = rng.normal(size=(distinct, 30))[rng.integers(distinct, size=size)]
    found = themes.find_themes(themes.reduced(vectors), themes.theme_count(size)).members
    assert all(len(rows) >= 2 for rows in found)
    assert not found or sorted(np.concatenate(found)) == list(range(size))


def test_stories_that_are_all_alike_have_no_themes():
    assert themes.find_themes(themes.reduced(np.ones((20, 384), np.float32)), 3).members == []


@pytest.mark.parametrize("meaning", [False, True])
def test_themes_are_named_by_the_words_that_set_them_apart(make_home, meaning):
    home = make_home(model={"meaning": meaning})
    things = ["sorters", "shuttles", "grippers", "drones", "conveyors", "scanners"]
    forms = ["{} cuts prices of its {}", "{} faces a patent lawsuit over {}"]
    rows = [form.format(["Norvane", "Quillon"][n % 2], thing) for form in forms for n, thing in enumerate(things)]
    publish(home, *(news(title, 1 + n) for n, title in enumerate(rows)))
    found = {frozenset(theme.name.lower().split(", ")): len(theme.stories) for theme, _ in march(home).themes}
    assert found == {frozenset({"cuts", "prices"}): 6, frozenset({"faces", "patent", "lawsuit"}): 6}
    edit(home, "ana", 1, "dropped")
    assert [len(theme.stories) for theme, _ in march(home).themes] == [6, 5]
