"""Ranking quality on labelled tasks: `python -m benchmarks.ranking DATA curves|votes|teach|choices`."""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from benchmarks.relevance import Task, load_tasks
from models import metrics
from models.classifier.classic import evolve_filter
from models.classifier.inputs import CLASSIC, Labels
from models.classifier.teaching import most_instructive
from pipeline.rank.inputs import recipe_of
from pipeline.settings.model import Model

BUDGETS = (0, 25, 50, 100, 200, 400)
PEER_BUDGETS = (100, 200, 400)  # fewer labels may hold no relevant one, which the peers need
CHOICES: list[dict] = [
    {},
    {"field_gains": True},
    {"guided": False},
    *({"fitness": name} for name in ("f1", "average_precision", "ndcg")),
    *({"selection": name} for name in ("tournament", "rank", "roulette")),
    *({"crossover": name} for name in ("one_point", "two_point")),
    *(
        {"algorithm": "differential", "strategy": strategy, "recombination": recombination}
        for strategy in ("best/1", "rand/1")
        for recombination in ("binomial", "exponential")
    ),
]

Method = Callable[[Task, np.ndarray], np.ndarray]  # from the labelled rows to every item's score


def vedette(task: Task, rows: np.ndarray) -> np.ndarray:
    return task.scores(task.learn(rows))


def classic(task: Task, rows: np.ndarray) -> np.ndarray:
    return task.scores(evolve_filter(task.items.documents, Labels.of(rows, task.relevant[rows]), CLASSIC)[0])


def tfidf_svm(task: Task, rows: np.ndarray) -> np.ndarray:
    model = LinearSVC(C=0.11, class_weight="balanced").fit(_tfidf(task)[rows], task.relevant[rows])
    return model.decision_function(_tfidf(task))


@cache
def _tfidf(task: Task) -> sparse.csr_matrix:
    texts = map(" ".join, task.items.documents.terms())
    return TfidfVectorizer(token_pattern=r"\S+", ngram_range=(1, 2), sublinear_tf=True).fit_transform(texts)


def vector_regression(task: Task, rows: np.ndarray) -> np.ndarray:
    vectors = task.items.documents.vectors
    model = LogisticRegression(C=3, class_weight="balanced").fit(vectors[rows], task.relevant[rows])
    return model.decision_function(vectors)


METHODS: dict[str, Method] = {
    "Vedette": vedette,
    "Sentence vectors, logistic regression": vector_regression,
    "TF-IDF, linear SVM": tfidf_svm,
    "Vedette's classic recipe": classic,
}


@cache
def precision(method: Method, task: Task, labels: int, draws: int) -> float:
    """Average precision, as a mean over random draws of the labels."""
    scores = (method(task, task.draw(labels, seed)) for seed in range(draws if labels else 1))
    return float(np.mean([task.average_precision(each) for each in scores]))


def show(name: str, figures: Iterable[float]) -> None:
    print(name, *(f"{figure:.3f}" for figure in figures), sep=" | ", flush=True)


def curves(tasks: list[Task], options: argparse.Namespace) -> None:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for name, method in METHODS.items():
        budgets, by_task = BUDGETS if method is vedette else PEER_BUDGETS, []
        print(name, *budgets, sep=" | ")
        for task in tasks:
            by_task.append([precision(method, task, budget, options.draws) for budget in budgets])
            show(task.name, by_task[-1])
        show("mean", means := np.mean(by_task, axis=0))
        axes.plot(budgets, means, marker="o", label=name, linewidth=2.5 if method is vedette else 1.3)
    axes.set(xlabel="Labels", ylabel=f"Mean average precision on {len(tasks)} tasks", xticks=BUDGETS, ylim=(0.15, 0.85))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(options.plot, dpi=130)


def votes(tasks: list[Task], options: argparse.Namespace) -> None:
    """Each of five days brings 100 items, and the top 20 get a vote."""
    for wrong in (0, 0.1):
        print(f"{wrong:.0%} of votes wrong | AP | F1 | share flagged | share relevant")
        by_task = []
        for task in tasks:
            by_task.append(np.mean([_after_votes(task, seed, wrong) for seed in range(options.draws)], axis=0))
            show(task.name, by_task[-1])
        show("mean", np.mean(by_task, axis=0))


def _after_votes(task: Task, seed: int, wrong: float) -> list:
    voted: list[int] = []
    for day in task.draw(500, seed).reshape(5, -1):
        voted += day[np.argsort(-task.scores(task.learn(voted, wrong=wrong))[day])[:20]].tolist()
    scores = task.scores(ranker := task.learn(voted, wrong=wrong))
    relevant, flagged = task.relevant[task.test], scores[task.test] >= ranker.threshold
    return [task.average_precision(scores), metrics.f1(relevant, flagged), flagged.mean(), relevant.mean()]


def teach(tasks: list[Task], options: argparse.Namespace) -> None:
    print("Labels | 25 | 50 | 75 | 100")
    show("Teach", np.mean([_taught(task) for task in tasks], axis=0))
    print("Labels", *BUDGETS, sep=" | ")
    show("Random", np.mean([[precision(vedette, task, b, options.draws) for b in BUDGETS] for task in tasks], axis=0))


def _taught(task: Task) -> list[float]:
    """The model is trained after each queue of 25."""
    labelled, curve = np.zeros(0, int), []
    scores, vectors, languages = vedette(task, labelled), task.items.documents.vectors, task.items.languages
    for _ in range(4):
        rest = np.setdiff1d(task.pool, labelled)
        queue = most_instructive(scores[rest], vectors[rest], [[languages[row] for row in rest]], 25)
        scores = vedette(task, labelled := np.append(labelled, rest[queue]))
        curve.append(task.average_precision(scores))
    return curve


def choices(tasks: list[Task], options: argparse.Namespace) -> None:
    """One change to the default at a time, each on the same labels."""
    print("[model] | AP | seconds of CPU to train")
    for task in tasks:
        task.learn([])  # the words are encoded once, and not on the default's time
    for choice in CHOICES:
        recipe, figures = recipe_of(Model(**choice)), []
        for task in tasks:
            for seed in range(options.draws):
                start = time.process_time()
                ranker = task.learn(task.draw(options.labels, seed), recipe)
                seconds = time.process_time() - start
                figures.append([task.average_precision(task.scores(ranker)), seconds])
        show(", ".join(f"{key} = {value}" for key, value in choice.items()) or "default", np.mean(figures, axis=0))


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (curves, votes, teach, choices)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder of tasks, as benchmarks/relevance.py describes")
    parser.add_argument("measures", nargs="+", choices=measures)
    parser.add_argument("--tasks", nargs="+", default=[], help="default: all")
    parser.add_argument("--homes", type=Path, help="a folder that keeps the prepared items between runs")
    parser.add_argument("--draws", type=int, default=3)
    parser.add_argument("--labels", type=int, default=200, help="for `choices`")
    parser.add_argument("--plot", type=Path, default=Path("docs/images/learning-curves.png"))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        loaded = list(load_tasks(arguments.data, arguments.homes or Path(scratch), arguments.tasks))
        for chosen in arguments.measures:
            measures[chosen](loaded, arguments)
