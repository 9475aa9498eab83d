"""The interests as weights: the whole model until labels come, and the place that evolution starts from."""

import numpy as np

from models.classifier.inputs import Interests
from models.classifier.space import unit
from models.classifier.survey import Survey
from models.classifier.weights import Weights

ENCODED_TERMS = 2000  # the commonest; each costs a pass through the encoder, once
KINDRED = 1.5  # standard deviations of likeness to an interest's word, from which a term counts
RARE = 5  # the rarity below which an interest's word, such as "company", counts for less
WORDS = 0.7  # beside 1 for the closeness of the whole text
FEEDBACK, FEEDBACK_MEANING, FEEDBACK_ROUNDS = 1.0, 0.5, 3
FEEDBACK_FROM = 100  # documents; fewer show no pattern, and the feedback only comes in fully at five times as many


def prior_weights(survey: Survey, interests: Interests) -> Weights:
    """Their sums have a standard deviation of 1 over the surveyed documents."""
    zero = Weights.zero(survey.space)

    def sums(weights: Weights) -> np.ndarray:
        return weights.by_field(survey.features, survey.nearness).sum(axis=1)

    def standard(floor: float = 1e-3, **parts: np.ndarray) -> Weights:
        weights = Weights(**vars(zero) | parts)
        return zero.plus(weights, 1 / max(sums(weights).std(), floor) if len(survey) else 1 / floor)

    stated = standard(0.05, closeness=np.ones(1, np.float32)) if interests.encode else zero
    stated = stated.plus(standard(0.05, keywords=_kinship(survey, interests)), WORDS)
    prior = stated = standard(0.5, **vars(stated))
    if len(survey) < FEEDBACK_FROM:
        return prior
    # The documents closest to the interests show which other words, and which meaning, go with them.
    keywords, meaning = survey.features.keywords, survey.features.meaning
    holders = np.bincount(keywords.indices, minlength=keywords.shape[1])
    for _ in range(FEEDBACK_ROUNDS):
        closeness = sums(prior)
        lead = np.maximum(closeness - closeness.mean() - 1, 0)
        lead -= lead.mean()
        echo = standard(keywords=(keywords.T @ lead) * (holders >= 5))
        echo = standard(**vars(echo.plus(standard(meaning=meaning.T @ lead), FEEDBACK_MEANING)))
        prior = standard(**vars(stated.plus(echo, FEEDBACK * min(1, len(survey) / (5 * FEEDBACK_FROM)))))
    return prior


def _kinship(survey: Survey, interests: Interests) -> np.ndarray:
    """How much each term is like a word of the interests, in whatever language."""
    space = survey.space
    kinship = np.zeros(len(space.vocabulary), np.float32)
    own = [space.columns[term] for term in interests.terms]
    telling = np.minimum(space.rarity[own] / RARE, 1) if space.rarity is not None else 1
    words = [term for term in space.vocabulary if term.isalpha()][:ENCODED_TERMS]
    if interests.encode and interests.words and len(words) > 1:
        vectors = interests.encode(words)
        centre = vectors.mean(axis=0)
        alike = (telling * (unit(vectors - centre) @ unit(interests.encode(interests.words) - centre).T)).max(axis=1)
        standard = (alike - alike.mean()) / max(alike.std(), 0.05)
        kinship[[space.columns[word] for word in words]] = np.maximum(standard - KINDRED, 0)
    kinship[own] = telling * kinship.max(initial=1)
    return kinship
