"""How alike two reports are, as a margin: above zero, they tell the same story."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from models.stories import SKETCH

NEVER = -1e9  # outweighs any number of other pairs in an average
SHORT, LONG = 10, 35  # distinct terms in a headline, and in an article
RARE = 200  # a term in more reports than this is of no use for finding candidates
CANDIDATES = 4  # by words, and as many by meaning
ROWS_AT_ONCE = 8192
SUBJECT = 0.5  # the prominence from which a report is about a competitor
LEAST_WORDS, LEAST_MEANING = 0.08, 0.55  # for a candidate
FORM = 0.55  # the share of words from which two reports with other particulars are one form, filled in twice
COPY = 0.4  # the least margin of a headline and the article that it heads


class Cuts(NamedTuple):
    """The similarity that a pair needs, for headlines and for articles. Long texts share more by chance."""

    usual: tuple[float, float]
    same_competitor: tuple[float, float]  # all of a company's news is somewhat alike
    across_languages: float  # the least
    shared_particular: float  # off a company's cut, for a name or number in both headlines
    other_particulars: float  # onto any cut, where neither report has those of the other's headline


WITH_MEANING = Cuts((0.28, 0.46), (0.52, 0.48), 0.44, 0.14, 0.06)
WORDS_ALONE = Cuts((0.14, 0.28), (0.52, 0.32), 0.3, 0.34, 0.06)
MEANING_ACROSS_LANGUAGES = 0.6  # its weight, up from a half, where it has to make up for the words


@dataclass
class Reports:
    terms: Sequence[bytes]  # packed as SKETCH
    vectors: np.ndarray | None
    competitors: Sequence[Mapping[str, float]]  # with their prominence
    languages: Sequence[str]
    days: np.ndarray
    headlines: np.ndarray  # hashes; 0 for none
    frames: np.ndarray  # hashes of the headlines without their names and numbers; 0 for none
    stages: np.ndarray  # talks, agreed, collapsed and so on; below 0 for a reversal, 0 for unknown
    aggregated: np.ndarray


class Likeness:
    def __init__(self, reports: Reports) -> None:
        self.reports = reports
        self.cuts = WORDS_ALONE if reports.vectors is None else WITH_MEANING
        entries = np.frombuffer(b"".join(reports.terms), SKETCH)
        sizes = np.array([len(packed) // SKETCH.itemsize for packed in reports.terms])
        starts = np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32)
        frequency = np.bincount(entries["term"])
        columns = (np.cumsum(frequency > 0, dtype=np.int32) - 1)[entries["term"]]
        frequency = frequency[frequency > 0]
        shape = len(sizes), len(frequency)

        def selection(values: np.ndarray, chosen: np.ndarray) -> sparse.csr_array:
            places = np.flatnonzero(chosen)
            return sparse.csr_array((values[places], columns[places], np.searchsorted(places, starts)), shape)

        rarity = (np.log((len(sizes) + 20) / (frequency + 1)) ** 0.8).astype(np.float32)
        weights = entries["weight"] * rarity[columns]
        weights /= np.repeat(np.sqrt(np.add.reduceat(weights**2, starts[:-1])), sizes)
        self.words = sparse.csr_array((weights, columns, starts), shape)
        self.particulars = selection(entries["particular"], entries["particular"]).astype(np.float32)
        self.by_rare_term = selection(weights, (frequency <= RARE)[columns]).T.tocsr()
        self.length = np.interp(np.log(sizes), np.log([SHORT, LONG]), [0, 1]).astype(np.float32)
        self.languages = np.unique(reports.languages, return_inverse=True)[1]
        self.subjects, self.prominence = _subjects(reports.competitors)

    def candidates(self, new: np.ndarray) -> np.ndarray:
        """The reports before these that are nearest to any of them."""
        first, found = new[0], [np.zeros(0, int)]
        shared = (self.words[new] @ self.by_rare_term)[:, :first]
        for start, end in pairwise(shared.indptr):
            best = start + np.argsort(shared.data[start:end])[-CANDIDATES:]
            found.append(shared.indices[best[shared.data[best] > LEAST_WORDS]])
        headlines = self.reports.headlines
        repeated = np.flatnonzero(np.isin(headlines[:first], headlines[new][headlines[new] != 0]))
        found.append(repeated[-CANDIDATES * len(new) :])
        if (vectors := self.reports.vectors) is not None and first:
            nearest, closeness, each = [], [], np.arange(len(new))
            for start in range(0, first, ROWS_AT_ONCE):
                cosines = vectors[new] @ vectors[start : min(first, start + ROWS_AT_ONCE)].T
                for _ in range(CANDIDATES):
                    best = cosines.argmax(axis=1)
                    nearest.append(start + best)
                    closeness.append(cosines[each, best])
                    cosines[each, best] = -1
            order = np.argsort(closeness, axis=0)[-CANDIDATES:]
            found.append(np.array(nearest)[order, each][np.array(closeness)[order, each] > LEAST_MEANING])
        return np.unique(np.concatenate(found))

    def margins(self, these: np.ndarray, those: np.ndarray) -> np.ndarray:
        reports, cuts = self.reports, self.cuts

        def pairs(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            return values[these, None], values[None, those]

        def product(left: sparse.csr_array, right: sparse.csr_array) -> np.ndarray:
            return (left[these] @ right[those].T).toarray()

        length = np.minimum(*pairs(self.length))
        same_language = np.equal(*pairs(self.languages))
        same_subject = product(self.subjects, self.subjects) > 0
        usual, stricter = (short + (long - short) * length for short, long in (cuts.usual, cuts.same_competitor))
        cut = np.where(same_subject, stricter, usual)
        margin = product(self.words, self.words)
        same_wording = margin > FORM
        if reports.vectors is not None:
            cosines = reports.vectors[these] @ reports.vectors[those].T
            margin = margin / 2 + cosines * np.where(
                same_language, np.float32(0.5), np.float32(MEANING_ACROSS_LANGUAGES)
            )
        margin -= np.where(same_language, cut, np.maximum(cut - 0.05, cuts.across_languages))

        shared = product(self.particulars, self.particulars)
        margin += cuts.shared_particular * (1 - length) * (same_subject & (shared > 0))
        heard = (product(self.particulars, self.words) > 0) | (product(self.words, self.particulars) > 0)
        other_particulars = np.logical_and(*pairs(reports.frames != 0)) & same_language & ~heard
        margin -= cuts.other_particulars * other_particulars

        same_headline = np.equal(*pairs(reports.headlines)) & (reports.headlines[these, None] != 0)
        copy = same_headline & ((length < 1) | np.logical_or(*pairs(reports.aggregated)))
        margin[copy] = np.maximum(margin[copy], COPY)
        # One form filled in twice: "opens a plant in Poland", "opens a plant in Mexico".
        same_frame = np.equal(*pairs(reports.frames)) & (reports.frames[these, None] != 0)
        counts = np.diff(self.particulars.indptr)
        margin[(same_frame & (shared < np.maximum(*pairs(counts)))) | (same_wording & other_particulars)] = NEVER
        less, more = np.minimum(*pairs(self.prominence)), np.maximum(*pairs(self.prominence))
        margin[((less >= SUBJECT) & ~same_subject) | ((less == 0) & (more == 1) & ~copy)] = NEVER
        return margin


def _subjects(competitors: Sequence[Mapping[str, float]]) -> tuple[sparse.csr_array, np.ndarray]:
    """Each report's most prominent competitors, unless it names them only in passing; and that prominence."""
    numbers: dict[str, int] = {}
    columns, starts = [], [0]
    tops = [max(found.values(), default=0) for found in competitors]
    for found, top in zip(competitors, tops, strict=True):
        columns += [numbers.setdefault(name, len(numbers)) for name in found if found[name] == top >= SUBJECT]
        starts.append(len(columns))
    shape = len(tops), len(numbers) + 1
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), shape), np.array(tops, np.float32)
