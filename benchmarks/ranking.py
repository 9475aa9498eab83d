"""Ranking quality on labelled tasks: `python -m benchmarks.ranking DATA curves|votes|teach|choices`."""

import argparse
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.relevance import DEFAULT, Task, load_tasks
from models import metrics
from models.classifier.inputs import CLASSIC, Recipe
from models.classifier.teaching import most_instructive

BUDGETS = (0, 25, 50, 100, 200, 400)


def tfidf_svm(task: Task, rows: np.ndarray) -> np.ndarray:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.svm import LinearSVC

    texts = map(" ".join, task.items.documents.terms())
    features = TfidfVectorizer(token_pattern=r"\S+", ngram_range=(1, 2), sublinear_tf=True).fit_transform(texts)
    return (
        LinearSVC(C=0.11, class_weight="balanced").fit(features[rows], task.relevant[rows]).decision_function(features)
    )


def vector_regression(task: Task, rows: np.ndarray) -> np.ndarray:
    from sklearn.linear_model import LogisticRegression

    vectors = task.items.documents.vectors
    model = LogisticRegression(C=3, class_weight="balanced").fit(vectors[rows], task.relevant[rows])
    return model.decision_function(vectors)


METHODS: dict[str, Callable[[Task, np.ndarray], np.ndarray]] = {
    "Vedette": lambda task, rows: task.scores(task.learn(rows)),
    "Sentence vectors, logistic regression": vector_regression,
    "TF-IDF, linear SVM": tfidf_svm,
    "Vedette's classic recipe": lambda task, rows: task.scores(task.learn(rows, CLASSIC)),
}


def curves(tasks: list[Task], options: argparse.Namespace) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for name, method in METHODS.items():
        budgets = [budget for budget in BUDGETS if name == "Vedette" or budget >= 100]
        points = [
            np.mean(
                [
                    task.average_precision(method(task, task.draw(budget, seed)))
                    for task in tasks
                    for seed in range(options.draws if budget else 1)
                ]
            )
            for budget in budgets
        ]
        print(name, *(f"{budget}: {point:.3f}" for budget, point in zip(budgets, points, strict=True)), sep=" | ")
        axes.plot(budgets, points, marker="o", label=name, linewidth=2.5 if name == "Vedette" else 1.3)
    axes.set(xlabel="Labels", ylabel=f"Mean average precision on {len(tasks)} tasks", xticks=BUDGETS, ylim=(0.25, 0.85))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(options.plot, dpi=130)


def votes(tasks: list[Task], options: argparse.Namespace) -> None:
    """Each of five days brings 100 items, and the top 20 get a vote."""
    for wrong in (0, 0.1):
        results = []
        for task in tasks:
            voted: list[int] = []
            for day in task.draw(500, 0).reshape(5, -1):
                voted += day[np.argsort(-task.scores(task.learn(voted, wrong=wrong))[day])[:20]].tolist()
            scores = task.scores(ranker := task.learn(voted, wrong=wrong))
            relevant, flagged = task.relevant[task.test], scores[task.test] >= ranker.threshold
            results.append(
                [task.average_precision(scores), metrics.f1(relevant, flagged), flagged.mean(), relevant.mean()]
            )
        precision, f1, flagged_share, relevant_share = np.mean(results, axis=0)
        print(f"{wrong:.0%} wrong | AP {precision:.3f} | F1 {f1:.3f} | flags {flagged_share / relevant_share:.2f}x")


def teach(tasks: list[Task], options: argparse.Namespace) -> None:
    """The model is trained after each queue of 25."""
    taught = []
    for task in tasks:
        labelled: list[int] = []
        scores, vectors, languages = task.scores(task.learn([])), task.items.documents.vectors, task.items.languages
        for _ in range(4):
            rest = np.setdiff1d(task.pool, labelled)
            labelled += rest[most_instructive(scores[rest], vectors[rest], [np.take(languages, rest)], 25)].tolist()
            taught.append(task.average_precision(scores := task.scores(task.learn(labelled))))
    for count, point in zip((25, 50, 75, 100), np.reshape(taught, (-1, 4)).mean(axis=0), strict=True):
        print(f"Teach | {count} | {point:.3f}")
    for count in (50, 100, 200):
        print(f"Random | {count} | {_mean_precision(tasks, count, options.draws, DEFAULT):.3f}")


def choices(tasks: list[Task], options: argparse.Namespace) -> None:
    """One change to the default at a time."""

    def planned(**changes: object) -> Recipe:
        return replace(DEFAULT, plan=replace(DEFAULT.plan, **changes))  # type: ignore[arg-type]

    recipes = {"default": DEFAULT, "field gains": replace(DEFAULT, field_gains=True)}
    recipes["blind mutation"] = replace(planned(mutation_rate=0.05, mutation_size=0.1), guided=False)
    recipes |= {f"fitness {name}": replace(DEFAULT, fitness=name) for name in ("f1", "average_precision", "ndcg")}  # type: ignore[arg-type]
    recipes |= {name: planned(selection=name) for name in ("tournament", "rank", "roulette")}
    recipes |= {name: planned(crossover=name) for name in ("one_point", "two_point")}
    for strategy in ("best/1", "rand/1"):
        for kind in ("binomial", "exponential"):
            recipes[f"{strategy} {kind}"] = planned(algorithm="differential", strategy=strategy, recombination=kind)
    _mean_precision(tasks, 0, 1, DEFAULT)  # the words are encoded once, and not on the default's time
    for name, recipe in recipes.items():
        start = time.process_time()
        precision = _mean_precision(tasks, options.labels, options.draws, recipe)
        print(
            f"{name} | {precision:.3f} | {(time.process_time() - start) / len(tasks) / options.draws:.2f} s", flush=True
        )


def _mean_precision(tasks: list[Task], labels: int, draws: int, recipe: Recipe) -> float:
    rankers = ((task, task.learn(task.draw(labels, seed), recipe)) for task in tasks for seed in range(draws))
    return float(np.mean([task.average_precision(task.scores(ranker)) for task, ranker in rankers]))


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
