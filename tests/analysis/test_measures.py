import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from models import analysis
from pipeline import charts

RELEVANT = np.arange(200) % 4 == 0


def test_entropy_impact_runs_from_even_to_certain():
    shares = np.array([[0.25] * 4, [0.5, 0.5, 0, 0], [1, 0, 0, 0]])
    assert analysis.entropy_impact(shares, 4) == pytest.approx([0, 0.5, 1])


def test_a_telling_word_is_fit_alone_and_a_neutral_one_is_not():
    held = np.column_stack([RELEVANT, ~RELEVANT, np.arange(200) < 100, np.zeros(200)]).astype(float)
    trials = analysis.vary_presence(sparse.csr_array(held), RELEVANT)
    best = 1 - np.log1p(np.exp(-2)) / np.log(2)  # every label is then 2 on its own side
    assert trials.fitness.max(axis=1) == pytest.approx([best, best, 0, 0])
    assert analysis.WEIGHTS_TRIED[trials.fitness.argmax(axis=1)][:3].tolist() == [4, -4, 0]
    assert trials.impact[3] == pytest.approx(0)


def test_a_fields_scale_does_not_matter():
    values = RELEVANT + np.random.default_rng(0).normal(size=200)
    fitness = analysis.vary_numbers(np.column_stack([values, 50 * values + 7, np.ones(200)]), RELEVANT).fitness
    assert fitness[0] == pytest.approx(fitness[1])
    assert fitness[0].max() > 0.05
    assert fitness[2] == pytest.approx(0)


def test_dropping_a_feature_costs_what_it_gave():
    shares = np.column_stack([3.0 * RELEVANT, np.zeros(200), -1.0 * RELEVANT])
    helpful, unused, harmful = analysis.cost_of_dropping(sparse.csr_array(shares), shares.sum(axis=1) - 2, RELEVANT)
    assert helpful > unused == 0 > harmful


def test_settled_weights_stand_apart_from_arbitrary_ones():
    rng = np.random.default_rng(0)
    genes = np.column_stack([rng.normal(2, 0.05, 40), rng.normal(-0.02, 0.0005, 40), rng.uniform(-2, 2, 40)])
    large, small, arbitrary = analysis.settledness(genes)
    assert large == small == 1
    assert arbitrary < 0.2


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 30)), max_size=80), st.integers(3, 40))
def test_each_point_of_the_curve_is_what_its_threshold_gives(labels, most):
    relevant, scores = (np.array(column) for column in zip((True, 3), *labels, strict=True))
    points = analysis.precision_recall(relevant, scores.astype(float), most)
    assert len(points) <= most
    assert points[-1][1] == 1
    for threshold, recall, precision in points:
        assert recall == pytest.approx((scores >= threshold)[relevant].mean())
        assert precision == pytest.approx(relevant[scores >= threshold].mean())


@given(st.lists(st.integers(-9000, 9000).map(lambda number: number / 1000), min_size=1))
def test_an_axis_encloses_its_values(values):
    levels = charts.round_levels(values, "{:.2f}".format)
    assert min(levels) - 1e-9 <= min(values) <= max(values) <= max(levels) + 1e-9
    assert 2 <= len(set(levels.values())) == len(levels) <= 7
