from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models import metrics
from models.classifier import storage
from models.classifier.calibration import calibrate
from models.classifier.inputs import CLASSIC, Labels, Recipe
from models.classifier.lexicon import Lexicon
from models.classifier.objective import chance
from models.classifier.outcome import folds
from models.classifier.ranker import Ranker
from models.classifier.space import BODY, LEAD, TITLE, Space, nothing
from models.classifier.training import fit
from pipeline.rank.inputs import recipe_of
from pipeline.settings.model import Model
from tests.support.rank import FILLER, INTERESTS, about, documents, news

KNOWN, LATER = news(400), news(300, seed=1)
DOCUMENTS = documents(KNOWN)


def truth(rows, subject="prices"):
    return np.array([about(row) == subject for row in rows])


def quality(outcome, subject="prices"):
    """On items that training never saw, with or without a label."""
    scores, relevant = outcome.ranker.probabilities(documents(LATER)), truth(LATER, subject)
    return metrics.average_precision(relevant, scores), metrics.f1(relevant, scores >= outcome.ranker.threshold)


def test_metrics_on_a_known_ranking():
    relevant, scores = np.array([True, False, True, False]), np.array([4.0, 3, 2, 1])
    assert metrics.average_precision(relevant, scores) == pytest.approx((1 + 2 / 3) / 2)
    assert metrics.ndcg(relevant, scores) == pytest.approx(1.5 / (1 + 1 / np.log2(3)))
    assert metrics.f1(relevant, scores > 1.5) == pytest.approx(0.8)
    assert metrics.average_precision(relevant, np.zeros(4)) < 0.5


@given(st.lists(st.tuples(*[st.lists(st.sampled_from("abcdefgh"), max_size=40)] * 2), max_size=6))
def test_each_term_counts_once_where_it_first_stands(texts):
    space = Space(list("abcde"), None, nothing(5, 0))
    features = space.features(documents([{"title": " ".join(title), "text": " ".join(body)} for title, body in texts]))
    places = features.weighted(np.array([1, 2, 3])).toarray() - 1
    for row, (title, body) in enumerate(texts):
        expected = [TITLE if t in title else LEAD if t in body[:25] else BODY if t in body else -1 for t in "abcde"]
        assert places[row].tolist() == expected


@given(st.lists(st.lists(st.text("abя買", max_size=20), max_size=8), max_size=5), st.integers(0, 20))
def test_the_lexicon_agrees_with_a_dictionary(texts, size):
    terms = [term for text in texts for term in text if term]
    vocabulary = list(dict.fromkeys([term + "a" for term in terms] + terms[:size] + [str(n) for n in range(3000)]))
    columns, counts = Lexicon(vocabulary).find([" ".join(text) for text in texts])
    assert columns.tolist() == [vocabulary.index(term) if term in vocabulary else -1 for term in terms]
    assert counts.tolist() == [sum(map(bool, text)) for text in texts]


@pytest.mark.parametrize(
    "choice",
    [
        {},
        {"recipe": "classic", "generations": 40},
        {"field_gains": True},
        {"guided": False},
        {"algorithm": "differential"},
        *({"fitness": name} for name in ("f1", "average_precision", "ndcg")),
    ],
    ids=str,
)
def test_it_learns_a_subject_that_the_interests_do_not_name(choice):
    labels = Labels.of(range(150), truth(KNOWN)[:150])
    precision, f1 = quality(fit(DOCUMENTS, labels, INTERESTS, recipe_of(Model(**choice))))
    assert precision > 0.8 and f1 > 0.65


def test_with_no_labels_it_finds_the_words_that_go_with_the_interests():
    assert quality(fit(DOCUMENTS, Labels.of([], []), INTERESTS, Recipe()), "deals")[0] > 0.9


def test_relevant_labels_alone_will_do():
    rows = np.flatnonzero(truth(KNOWN))[:30]
    precision, f1 = quality(fit(DOCUMENTS, Labels.of(rows, [True] * 30), INTERESTS, Recipe()))
    assert precision > 0.8 and f1 > 0.8


def test_a_tenth_of_the_labels_may_be_wrong():
    given = truth(KNOWN)[:200] ^ (np.random.default_rng(0).random(200) < 0.1)
    outcome = fit(DOCUMENTS, Labels.of(range(200), given), INTERESTS, Recipe())
    assert quality(outcome)[1] > 0.85
    assert 0.04 < outcome.wrong_rate < 0.15


@pytest.mark.parametrize("changed", [False, True])
def test_old_labels_are_forgotten_only_when_minds_change(changed):
    ages = np.linspace(40, 0, 300)
    given = np.where((ages < 7) & changed, truth(KNOWN, "staff")[:300], truth(KNOWN)[:300])
    outcome = fit(DOCUMENTS, replace(Labels.of(range(300), given), ages=ages), INTERESTS, Recipe())
    assert quality(outcome, "staff" if changed else "prices")[0] > 0.9
    assert (outcome.half_life < 30) == changed


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(st.lists(st.sampled_from(FILLER[:4]), max_size=3), st.sampled_from([True, False, None])), max_size=14
    ),
    st.sampled_from([Recipe(), replace(CLASSIC, plan=replace(CLASSIC.plan, generations=2))]),
)
def test_any_few_documents_and_labels_give_probabilities(texts, recipe):
    few = documents([{"title": "", "text": " ".join(words)} for words, _ in texts])
    rows = [row for row, (_, label) in enumerate(texts) if label is not None]
    outcome = fit(few, Labels.of(rows, [texts[row][1] for row in rows]), INTERESTS, recipe)
    scores = np.concatenate([outcome.ranker.probabilities(few), outcome.unseen, [outcome.ranker.threshold]])
    assert ((scores > 0) & (scores < 1)).all()


@given(st.lists(st.tuples(st.floats(-5, 8), st.booleans()), min_size=1, max_size=30))
def test_calibration_never_reverses_the_order(pairs):
    sums, relevant = np.array([s for s, _ in pairs]), np.array([r for _, r in pairs], bool)
    assert calibrate(sums, relevant, np.ones(len(pairs)), np.zeros(0))[0] > 0


def test_calibration_recovers_the_true_curve_from_wrong_labels():
    rng = np.random.default_rng(0)
    sums = rng.normal(size=5000)
    given = (rng.random(5000) < chance(3 * (sums - 1))) ^ (rng.random(5000) < 0.1)
    assert calibrate(sums, given, np.ones(5000), np.zeros(0)) == pytest.approx((3, 1, 0.1), rel=0.15)
    assert calibrate(sums, given, np.ones(5000), np.full(5000, -2.0)) == pytest.approx((3, 1, 0.1), rel=0.15)


def test_the_threshold_holds_when_every_relevant_story_has_had_its_vote():
    rows = np.union1d(np.flatnonzero(truth(KNOWN)), range(100))
    outcome = fit(DOCUMENTS, Labels.of(rows, truth(KNOWN)[rows]), INTERESTS, Recipe())
    assert outcome.ranker.threshold > 0.4 and quality(outcome)[1] > 0.9


@given(st.lists(st.tuples(st.integers(0, 9), st.booleans()), min_size=1, max_size=40))
def test_a_story_never_straddles_a_split(pairs):
    groups = np.array([group for group, _ in pairs])
    fold_of = folds(replace(Labels.of(range(len(pairs)), [r for _, r in pairs]), groups=groups), 0)
    assert all(len(set(fold_of[groups == group])) == 1 for group in groups)


def test_training_is_repeatable_stored_as_data_and_resumed():
    labels = Labels.of(range(100), truth(KNOWN)[:100])
    first, second = (fit(DOCUMENTS, labels, INTERESTS, Recipe()) for _ in range(2))
    restored = storage.load(Ranker, storage.dump(second.ranker))
    assert np.array_equal(first.ranker.logits(DOCUMENTS), restored.logits(DOCUMENTS))
    resumed = fit(DOCUMENTS, labels, INTERESTS, Recipe(), first.lineage)
    assert resumed.lineage.evolution.best_by_generation[0] > first.lineage.evolution.best_by_generation[0]


@pytest.mark.parametrize("recipe", [Recipe(), CLASSIC])
def test_pruned_words_and_fields_count_for_nothing(recipe):
    recipe = replace(recipe, pruned=frozenset({"keyword:tariff", "field:title"}))
    ranker = fit(DOCUMENTS, Labels.of(range(100), truth(KNOWN)[:100]), INTERESTS, recipe).ranker
    assert "tariff" not in ranker.space.vocabulary
    assert ranker.gains[TITLE] == 0
