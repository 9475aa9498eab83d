"""Themes: k-means, whose centres the evolution engine finds."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from math import log

import numpy as np

from models.evolution import Plan, evolve

MOST_THEMES = 8
FEWEST_STORIES = 6
DIMENSIONS = 12  # in more, all distances are much alike, and the index rewards groups of outliers
SAMPLE = 2000  # stories on which the centres are found; all are then given to the nearest
SMALLEST = 0.4  # of an even share of the stories
MOVED = 0.5  # the share of children in which one centre jumps to a story
LLOYD_STEPS = 2


@dataclass(frozen=True)
class Themes:
    members: list[np.ndarray]  # each theme's rows, the most typical first; the largest theme first
    davies_bouldin: float


def theme_count(stories: int) -> int:
    return min(MOST_THEMES, round((stories / 2) ** 0.5))


def reduced(vectors: np.ndarray, groupings: Sequence[Sequence[Hashable]] = ()) -> np.ndarray:
    """Unit vectors along the main axes, less what each group has in common: a company is no theme."""
    points = vectors - vectors.mean(axis=0)
    for grouping in groupings:
        _, groups, sizes = np.unique(grouping, return_inverse=True, return_counts=True)  # type: ignore[call-overload]
        for group in np.flatnonzero(sizes > 1):
            rows = groups == group
            points[rows] -= points[rows].sum(axis=0) / (sizes[group] + 2)  # a small group's mean is mostly its topics
    sample = points[_sample(len(points), 0)]
    axes = np.linalg.eigh(sample.T @ sample)[1][:, -DIMENSIONS:]
    points = points @ axes
    return points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-9)


def find_themes(points: np.ndarray, count: int, seed: int = 0) -> Themes:
    """`count` themes, or fewer where the stories cannot fill so many."""
    sample = points[_sample(len(points), seed)]
    for tried in range(min(count, len(points) // 2), 1, -1):
        centres, index = _evolved(sample, tried, seed)
        if np.isfinite(index):
            distances = _distances(points, centres[None])[0]
            nearest = distances.argmin(axis=0)
            members = [np.flatnonzero(nearest == theme) for theme in range(tried)]
            members = [rows[np.argsort(-points[rows] @ points[rows].mean(axis=0), kind="stable")] for rows in members]
            return Themes(sorted(members, key=len, reverse=True), index)
    return Themes([], float("inf"))


def davies_bouldin(points: np.ndarray, centres: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each set of centres, the index of the partition that it makes (lower is better) and its smallest part."""
    means, belongs, sizes = _lloyd(points, centres)
    squares = _distances(points, means) + (points**2).sum(axis=1)
    spread = (np.sqrt(np.maximum(squares, 0)) * belongs).sum(axis=2) / np.maximum(sizes, 1)
    apart = np.linalg.norm(means[:, :, None] - means[:, None], axis=3)
    likeness = (spread[:, :, None] + spread[:, None]) / np.maximum(apart, 1e-9) * (1 - np.eye(centres.shape[1]))
    return likeness.max(axis=2).mean(axis=1), sizes.min(axis=1)


def telling_terms(themes: Sequence[Sequence[set[str]]], count: int) -> list[list[str]]:
    """For each theme, the terms that many of its stories hold, and few of the others."""
    held = [Counter(term for story in stories for term in story) for stories in themes]
    everywhere, total = sum(held, Counter[str]()), sum(map(len, themes))

    def best(counts: Counter[str], size: int) -> list[str]:
        merit = {term: n * log((n / size) / (everywhere[term] / total)) for term, n in counts.items() if n > 1}
        terms = sorted((term for term in merit if merit[term] > 0), key=lambda term: (-merit[term], term))[:count]
        return terms if terms[1:] or 2 * sum(counts[term] for term in terms) > size else []  # alone, it must fit most

    return [best(counts, len(stories)) for counts, stories in zip(held, themes, strict=True)]


def word_vectors(stories: Sequence[set[str]], size: int = 384) -> np.ndarray:
    """Where there is no encoder: which of the commonest terms each story holds."""
    counts = Counter(term for story in stories for term in sorted(story))
    columns = {term: column for column, (term, n) in enumerate(counts.most_common(size)) if n > 1}
    vectors = np.zeros((len(stories), size), np.float32)
    for row, story in enumerate(stories):
        vectors[row, [columns[term] for term in story & columns.keys()]] = 1
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


def _evolved(points: np.ndarray, count: int, seed: int) -> tuple[np.ndarray, float]:
    """An individual is `count` centres, end to end. One that leaves a theme empty, or nearly so, is not viable."""
    plan = Plan(
        population=20, generations=30, patience=8, tolerance=1e-3, seed=seed,
        selection="tournament", crossover="one_point", mutation_rate=0,
    )  # fmt: skip
    smallest = max(2, SMALLEST * len(points) / count)

    def as_centres(population: np.ndarray) -> np.ndarray:
        return population.reshape(len(population), count, -1)

    def fitness(population: np.ndarray) -> np.ndarray:
        index, least = davies_bouldin(points, as_centres(population))
        return np.where(least >= smallest, -index, -np.inf)

    def settled(centres: np.ndarray) -> np.ndarray:
        for _ in range(LLOYD_STEPS):
            centres = _lloyd(points, centres)[0]
        return centres.reshape(len(centres), -1)

    def guide(children: np.ndarray, _: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        centres, moved = as_centres(children), np.flatnonzero(rng.random(len(children)) < MOVED)
        centres[moved, rng.integers(count, size=len(moved))] = points[rng.integers(len(points), size=len(moved))]
        return settled(centres)

    starts = np.random.default_rng(seed).random((plan.population, len(points))).argsort(axis=1)[:, :count]
    evolution = evolve(fitness, settled(points[starts]), plan, guide=guide)
    return evolution.best.reshape(count, -1), -evolution.fitness


def _sample(size: int, seed: int) -> np.ndarray:
    return np.sort(np.random.default_rng(seed).permutation(size)[:SAMPLE])


def _distances(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """By set, centre and point: the squared distance, less the point's own squared length."""
    return (centres**2).sum(axis=2, keepdims=True) - 2 * centres @ points.T


def _lloyd(points: np.ndarray, centres: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """One step of k-means for every set of centres: the new centres, who belongs to which, and how many do."""
    nearest = _distances(points, centres).argmin(axis=1)
    belongs = (nearest[:, None] == np.arange(centres.shape[1])[:, None]).astype(points.dtype)
    sizes = belongs.sum(axis=2)
    return np.where(sizes[..., None] > 0, belongs @ points / np.maximum(sizes, 1)[..., None], centres), belongs, sizes
