"""Picks an article's best one or two sentences, by weights that are evolved against the articles' own headlines.

A choice scores the mean weight of its words, plus its position, centrality and cohesion, each times a weight. The
headline is only ever the answer: it plays no part in choosing.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise
from math import sqrt

import numpy as np
from scipy import sparse

from models.evolution import Plan, evolve, scattered

TRAITS = ("position", "centrality", "cohesion")
CHOSEN_FROM = 10  # the first sentences
MOST_WORDS, FEWEST_HOLDERS = 1500, 3
SMOOTHING = 10  # imagined articles, at the usual rate, for each word
WEIGHTLESS = 0.05
PLAN = Plan(
    population=40,
    generations=60,
    patience=15,
    selection="tournament",
    crossover="one_point",
    mutation_rate=0.02,
    mutation_size=0.1,
)

Terms = list[str]


@dataclass
class Article:
    sentences: list[Terms]  # none is empty
    widths: list[float]  # the share of an extract's room that each takes

    @cached_property
    def choices(self) -> list[tuple[int, ...]]:
        """Each sentence, and each pair that fits."""
        first = range(min(len(self.sentences), CHOSEN_FROM))
        pairs = [(one, other) for one, other in combinations(first, 2) if self.widths[one] + self.widths[other] <= 1]
        return [*((one,) for one in first), *pairs]

    def terms(self, choice: Sequence[int]) -> Terms:
        return [term for sentence in choice for term in self.sentences[sentence]]

    def traits(self) -> list[tuple[float, float, float]]:
        """TRAITS, from 0 to 1, for each choice. Two sentences cohere by being neighbours and by sharing words."""
        sets = [set(sentence) for sentence in self.sentences]
        holders = Counter(term for terms in sets for term in terms)
        echoes = [sum(sqrt(holders[term] - 1) for term in terms) / sqrt(len(terms)) for terms in sets[:CHOSEN_FROM]]
        loudest = max(echoes) or 1

        def of(first: int, last: int) -> tuple[float, float, float]:
            shared = len(sets[first] & sets[last]) / sqrt(len(sets[first]) * len(sets[last]))
            cohesion = ((last == first + 1) + shared) / 2 if first != last else 0
            position = (1 / (1 + first) + 1 / (1 + last)) / 2
            return position, (echoes[first] + echoes[last]) / 2 / loudest, cohesion

        return [of(choice[0], choice[-1]) for choice in self.choices]


def rouge(extract: Terms, headline: Terms, n: int) -> float:
    """ROUGE-N F1, for single terms or pairs."""
    ours, theirs = (Counter(terms if n == 1 else pairwise(terms)) for terms in (extract, headline))
    return 2 * (theirs & ours).total() / max(ours.total() + theirs.total(), 1)


def agreement(extract: Terms, headline: Terms) -> float:
    return (rouge(extract, headline, 1) + rouge(extract, headline, 2)) / 2


class Choices:
    """All the choices of many articles, to be scored by a whole population at once. Genes are TRAITS, then words."""

    def __init__(self, articles: Sequence[Article], columns: dict[str, int]) -> None:
        sentences: list[Terms] = []
        members = []
        for article in articles:
            members += [(len(sentences) + choice[0], len(sentences) + choice[-1]) for choice in article.choices]
            sentences += article.sentences[:CHOSEN_FROM]
        self.first, self.last = np.array(members).T
        known = [[columns[term] for term in sentence if term in columns] for sentence in sentences]
        counts = [len(each) for each in known]
        shares = np.repeat([1 / len(sentence) for sentence in sentences], counts).astype(np.float32)
        indices = np.array([column for each in known for column in each], int)
        self.words = sparse.csr_array((shares, indices, np.cumsum([0, *counts])), (len(sentences), len(columns)))
        self.traits = np.array([traits for article in articles for traits in article.traits()], np.float32)
        # A row of choices for each article, filled up with repeats of its last.
        sizes = np.array([len(article.choices) for article in articles])
        self.starts = sizes.cumsum() - sizes
        self.rows = self.starts[:, None] + np.minimum(np.arange(sizes.max()), sizes[:, None] - 1)

    def picked(self, population: np.ndarray) -> np.ndarray:
        """The number of each individual's choice in each article."""
        words = self.words @ population[:, len(TRAITS) :].T
        scores = (words[self.first] + words[self.last]) / 2 + self.traits @ population[:, : len(TRAITS)].T
        return scores.T[:, self.rows].argmax(axis=2)


@dataclass
class Summariser:
    traits: dict[str, float]
    words: dict[str, float]

    def choose(self, articles: Sequence[Article]) -> list[tuple[int, ...]]:
        """For each article, the numbers of one or two sentences, in their order."""
        held = sorted(self.words.keys() & {term for each in articles for terms in each.sentences for term in terms})
        genome = np.array([[*map(self.traits.get, TRAITS), *map(self.words.get, held)]], np.float32)
        picked = Choices(articles, {word: column for column, word in enumerate(held)}).picked(genome)[0]
        return [article.choices[number] for article, number in zip(articles, picked, strict=True)]


FIRST_SENTENCE = Summariser({"position": 1, "centrality": 0, "cohesion": 0}, {})


def evolve_summariser(articles: Sequence[Article], headlines: Sequence[Terms], plan: Plan = PLAN) -> Summariser:
    """The mean of the last generation, without its weightless words."""
    rates = _headline_rates(articles, headlines)
    choices = Choices(articles, {word: column for column, word in enumerate(rates)})
    pairs = zip(articles, headlines, strict=True)
    merits = np.array([agreement(each.terms(choice), headline) for each, headline in pairs for choice in each.choices])

    def fitness(population: np.ndarray) -> np.ndarray:
        return merits[choices.starts + choices.picked(population)].mean(axis=1)

    first = scattered(np.array([0] * len(TRAITS) + list(rates.values()), np.float32), 0.03, plan)
    first[:, : len(TRAITS)] = np.random.default_rng(plan.seed).random((plan.population, len(TRAITS))) ** 2
    mean = evolve(fitness, first, plan, bounds=(0, 1)).population.mean(axis=0, dtype=float).round(3).tolist()
    words = {word: weight for word, weight in zip(rates, mean[len(TRAITS) :], strict=True) if weight >= WEIGHTLESS}
    return Summariser(dict(zip(TRAITS, mean, strict=False)), words)


def _headline_rates(articles: Sequence[Article], headlines: Sequence[Terms]) -> dict[str, float]:
    """Where the common words' weights start: by how often an article that holds one has it in its headline too."""
    holders: Counter[str] = Counter()
    echoed: Counter[str] = Counter()
    for article, headline in zip(articles, headlines, strict=True):
        terms = dict.fromkeys(term for sentence in article.sentences[:CHOSEN_FROM] for term in sentence)
        holders.update(terms.keys())
        echoed.update(terms.keys() & set(headline))
    usual = echoed.total() / holders.total()
    common = [(term, count) for term, count in holders.most_common(MOST_WORDS) if count >= FEWEST_HOLDERS]
    rates = {term: (echoed[term] + SMOOTHING * usual) / (count + SMOOTHING) for term, count in common}
    highest = max(rates.values(), default=0) or 1
    return {term: rate / highest for term, rate in rates.items()}
