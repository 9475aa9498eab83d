"""From standardised sums to probabilities, and the threshold for them."""

import numpy as np

from models.classifier.objective import chance

# What is assumed with no labels, and how far (as standard deviations) labels may readily move it.
SLOPE, SLOPE_DOUBT = 1.6, 0.5  # the doubt is on its logarithm
MIDPOINT, MIDPOINT_DOUBT = 1.4, 0.7
WRONG_RATES = np.array([0.003, 0.02, 0.05, 0.1, 0.15, 0.2])
WRONG_RATE_COST = 15.0  # in log likelihood, for each unit of the rate
PRESUMED_WEIGHT = 0.3  # beside a label; they are picked from the bottom, so in full they would pull the curve down
MOST_RELEVANT = 4  # for each other label; more come from an import of picks, which shows no rate


def calibrate(
    sums: np.ndarray, relevant: np.ndarray, weights: np.ndarray, presumed: np.ndarray
) -> tuple[float, float, float]:
    """The likeliest slope, midpoint and rate of wrong labels. The slope is positive, so the order always stands.

    `presumed` are the sums of presumed negatives. Nobody voted on them, so they tell nothing about wrong votes.
    """
    levels, level_of = np.unique(np.round(np.concatenate([sums, presumed]) * 20) / 20, return_inverse=True)
    yes, no = (np.bincount(level_of[: len(sums)], weights * side, len(levels)) for side in (relevant, ~relevant))
    trust = min(1, MOST_RELEVANT * no.sum() / yes.sum()) if yes.any() else 1
    yes, unvoted = (
        trust * yes,
        trust * PRESUMED_WEIGHT * weights.mean() * np.bincount(level_of[len(sums) :], minlength=len(levels)),
    )
    slopes, midpoints = SLOPE * np.exp(np.linspace(-2, 2, 41)), np.linspace(-3, 5, 81)
    true = chance(slopes[:, None, None] * (levels - midpoints[:, None]))
    seen = [wrong + (1 - 2 * wrong) * true for wrong in WRONG_RATES]
    fit = np.array([np.log(share) @ yes + np.log1p(-share) @ no for share in seen]) + np.log1p(-seen[0]) @ unvoted
    fit -= WRONG_RATE_COST * WRONG_RATES[:, None, None]
    fit -= (np.log(slopes / SLOPE)[:, None] / SLOPE_DOUBT) ** 2 / 2 + ((midpoints - MIDPOINT) / MIDPOINT_DOUBT) ** 2 / 2
    belief = np.exp(fit - fit.max())
    belief /= belief.sum()
    slope = np.exp(belief.sum(axis=(0, 2)) @ np.log(slopes))
    return float(slope), float(belief.sum(axis=(0, 1)) @ midpoints), float(belief.sum(axis=(1, 2)) @ WRONG_RATES)


def best_threshold(probabilities: np.ndarray) -> float:
    """The cut with the best expected F1 on documents that have these probabilities."""
    ranked = np.sort(probabilities)[::-1]
    expected_f1 = 2 * ranked.cumsum() / (np.arange(1, len(ranked) + 1) + ranked.sum())
    # At the best cut, the probability is half the F1 that it gives.
    return float(np.clip(expected_f1.max(initial=0) / 2, 0.1, 0.5))
