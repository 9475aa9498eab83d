"""Measures of a ranking. `scores` holds one number an item, or one row of them for each member of a population."""

import numpy as np

TINY = 1e-12


def _in_order(relevant: np.ndarray, scores: np.ndarray) -> np.ndarray:
    # Among equal scores the relevant items come last, so a model that tells nothing apart earns nothing.
    rows = np.argsort(relevant, kind="stable")
    return relevant[rows][np.argsort(-scores[..., rows], axis=-1, kind="stable")]


def average_precision(relevant: np.ndarray, scores: np.ndarray) -> np.ndarray:
    hits = _in_order(relevant, scores)
    precisions = hits.cumsum(axis=-1) / np.arange(1, len(relevant) + 1)
    return (precisions * hits).sum(axis=-1) / max(relevant.sum(), TINY)


def ndcg(relevant: np.ndarray, scores: np.ndarray) -> np.ndarray:
    discounts = 1 / np.log2(np.arange(2, len(relevant) + 2))
    return _in_order(relevant, scores) @ discounts / max(discounts[: relevant.sum()].sum(), TINY)


def f1(relevant: np.ndarray, predicted: np.ndarray, weights: np.ndarray | float = 1.0) -> np.ndarray:
    hits = ((predicted & relevant) * weights).sum(axis=-1)
    return 2 * hits / np.maximum((predicted * weights).sum(axis=-1) + (relevant * weights).sum(), TINY)


def figures(relevant: np.ndarray, scores: np.ndarray, predicted: np.ndarray, length: int) -> dict[str, float | None]:
    """A figure that these labels cannot give is None."""
    hits, judged = int((relevant & predicted).sum()), bool(relevant.any() and not relevant.all())
    return {
        "labels": len(relevant),
        "relevant": int(relevant.sum()),
        "precision": hits / int(predicted.sum()) if judged and predicted.any() else None,
        "recall": hits / int(relevant.sum()) if relevant.any() else None,
        "f1": float(f1(relevant, predicted)) if judged else None,
        "average_precision": float(average_precision(relevant, scores)) if judged else None,
        "precision_at_length": float(_in_order(relevant, scores)[:length].mean()) if judged else None,
    }


def clearly_worse(relevant: np.ndarray, scores: np.ndarray, others: np.ndarray, margin: float = 0.02) -> bool:
    """Whether average precision is `margin` below the other scores' in 19 of 20 resamples of the items."""
    both = np.array([scores, others])
    resamples = np.random.default_rng(0).integers(len(relevant), size=(200, len(relevant)))
    gaps = [np.subtract(*average_precision(relevant[rows], both[:, rows])) for rows in resamples]
    return bool(np.quantile(gaps, 0.95) < -margin)
