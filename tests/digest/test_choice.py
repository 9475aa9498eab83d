from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from pipeline.digest.candidates import Candidate
from pipeline.digest.choice import choose, spread
from pipeline.settings.delivery import Digest
from tests.support.digests import MONDAY


def candidate(n, competitor="A", outlet="wire", score=0.9, kind="article", new=True, catch_up=False):
    return Candidate(n, n, n, kind, score, score >= 0.5, competitor, outlet, MONDAY, MONDAY, new, catch_up)


def test_one_competitor_cannot_crowd_out_the_others():
    ranked = [candidate(n, name) for n, name in enumerate("A" * 50 + "B" * 9 + "C" * 9)]
    assert Counter(chosen.competitor for chosen in spread(ranked, 12)) == {"A": 4, "B": 4, "C": 4}


def test_one_outlet_cannot_crowd_out_the_others():
    ranked = [candidate(n, outlet=name) for n, name in enumerate("x" * 50 + "y" * 2 + "z")]
    assert Counter(chosen.outlet for chosen in spread(ranked, 12)) == {"x": 9, "y": 2, "z": 1}


def test_with_no_threshold_fewer_places_are_kept_for_the_others():
    ranked = [candidate(n, name, score=1 - n / 100) for n, name in enumerate("A" * 50 + "BC" * 9)]
    top = choose(ranked, Digest(length=12), trained=False, seed="day")["top"]
    assert Counter(chosen.competitor for chosen in top) == {"A": 6, "B": 3, "C": 3}


traits = st.tuples(
    st.sampled_from("ABC"),
    st.sampled_from("xyz"),
    st.floats(0, 1),
    st.sampled_from(["article", "post", "job", "change"]),
    st.booleans(),
    st.booleans(),
)


@given(st.lists(traits, max_size=60), st.integers(1, 20), st.booleans())
def test_places_are_filled_in_order_once_each_and_alike_on_every_attempt(rows, length, trained):
    candidates = [candidate(n, *row) for n, row in enumerate(rows)]
    sections = choose(candidates, Digest(length=length), trained=trained, seed="day")
    placed = [chosen.item_id for section in sections.values() for chosen in section]
    assert len(placed) == len(set(placed))
    top = sections.get("top", [])
    news = [each for each in candidates if each.kind in ("article", "post") and not each.catch_up]
    assert len(top) == min(length, sum(each.predicted or not trained for each in news))
    assert [each.score for each in top] == sorted((each.score for each in top), reverse=True)
    assert sections == choose(reversed(candidates), Digest(length=length), trained=trained, seed="day")
