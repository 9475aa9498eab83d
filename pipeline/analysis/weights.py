"""Analyses a stored model's weights on the labels that it learned from. The result is plain data."""

from collections import defaultdict
from typing import Any

import numpy as np
from scipy import sparse
from sqlalchemy import Connection

from models import analysis
from models.classifier.outcome import Lineage
from models.classifier.ranker import on_one_core
from models.classifier.weights import FIELDS
from pipeline.home import Home
from pipeline.rank.inputs import load_items, read_interests
from pipeline.rank.spelling import CHARACTERS_READ, Spelling
from pipeline.rank.stored import StoredModel, load_lineage
from pipeline.store import scores
from pipeline.text import COMPETITOR

MOST_LABELS = 4000  # the newest
MOST_IDLE = 200  # keywords proposed for one pruning, the commonest first
GENES_NAMED = 8
FEWEST_HOLDERS = 5  # a feature that fewer labels have is untried, not useless
NOTHING_ALONE, NOTHING_LOST = 0.5, 0.1  # in log likelihood; the first is what mere luck gains, on average
FIELD_OF_GENES = {"landmark": "meaning"}


@on_one_core
def analyse(home: Home, model: StoredModel, keywords: int) -> dict[str, Any] | None:
    """With the `keywords` fittest keywords. None unless there are labels of both kinds."""
    with home.db.read() as connection:
        labelled = Labelled(connection, model, load_lineage(connection, model.version))
        if labelled.relevant.all() or not labelled.relevant.any():
            return None
        # The interests' own words stay in every model, and so does the mark for a competitor's name.
        kept = {COMPETITOR, *read_interests(home, model.ranker.interests, with_vectors=False).terms}
        tried = {"field": labelled.fields(), "source": labelled.sources(), "keyword": labelled.keywords()}
        idle = {
            kind: sorted((row for row in rows if row["idle"]), key=lambda row: -row["stories"])
            for kind, rows in tried.items()
        }
        idle["keyword"] = [row for row in idle["keyword"] if row["name"] not in kept][:MOST_IDLE]
        counts = {kind: len(rows) for kind, rows in tried.items()}
        tried |= {"source": tried["source"][:keywords], "keyword": tried["keyword"][:keywords]}
        settled = labelled.settled()
        named = [gene for each in settled.values() for side in ("firmest", "loosest") for gene in each[side]]
        labelled.spell(connection, [*tried["keyword"], *idle["keyword"], *named])
    return {
        "labels": len(labelled.relevant),
        "curve": analysis.precision_recall(model.check.relevant, model.check.unseen),
        "weights_tried": analysis.WEIGHTS_TRIED.tolist(),
        "counts": counts,
        "independence": tried,
        "settled": settled,
        "idle": {kind: {row["name"]: row["label"] for row in rows} for kind, rows in idle.items()},
    }


class Labelled:
    """The labelled stories, as the model sees them."""

    def __init__(self, connection: Connection, model: StoredModel, lineage: Lineage | None) -> None:
        self.ranker, self.lineage, space = model.ranker, lineage, model.ranker.space
        verdicts = dict(zip(model.check.item_ids.tolist(), model.check.relevant.tolist(), strict=True))
        self.items = load_items(connection, list(verdicts)[-MOST_LABELS:], model.reads_vectors)
        self.relevant = np.array([verdicts[item_id] for item_id in self.items.ids], bool)
        self.features = space.features(self.items.documents)
        self.parts = self.ranker.parts(self.features, *space.surroundings(self.features)).astype(float)
        self.logits = self.parts.sum(axis=1) + self.ranker.bias
        self.individuals: dict[str, np.ndarray] = {}
        self.arbitrary: set[str] = set()
        if lineage:
            evolution = lineage.evolution
            self.individuals = {"winners": analysis.last_winners(evolution.winners), "population": evolution.population}
            firmness = np.maximum(*map(analysis.settledness, self.individuals.values()))
            self.arbitrary = {lineage.genes[gene] for gene in np.flatnonzero(firmness < analysis.SETTLED)}

    def fields(self) -> list[dict[str, Any]]:
        parts = self.parts[:, : len(FIELDS)]
        holders = (np.abs(parts - np.median(parts, axis=0)) > 1e-5).sum(axis=0)
        return self._rows("field", list(FIELDS), analysis.vary_numbers(parts, self.relevant), parts, holders)

    def sources(self) -> list[dict[str, Any]]:
        names, gain = self.ranker.space.sources, self.ranker.gains[FIELDS.index("source")]
        held = sparse.eye_array(len(names) + 1, format="csr")[self.features.sources][:, 1:]
        shares = held * (gain * self.ranker.weights.sources[1:])
        return self._rows("source", names, analysis.vary_presence(held, self.relevant), shares, held.sum(axis=0))

    def keywords(self) -> list[dict[str, Any]]:
        held = (self.features.keywords > 0).astype(float)
        shares = self.features.weighted(self.ranker.gains) * self.ranker.weights.keywords
        trials = analysis.vary_presence(held, self.relevant)
        return self._rows("keyword", self.ranker.space.vocabulary, trials, shares, held.sum(axis=0))

    def _rows(
        self, kind: str, names: list[str], trials: analysis.Trials, shares: Any, holders: np.ndarray
    ) -> list[dict[str, Any]]:
        """The features that any label has, sorted by best fitness."""
        costs = analysis.cost_of_dropping(sparse.csr_array(shares), self.logits, self.relevant)
        fitness, impacts, evidence = trials.fitness.round(4) + 0.0, trials.impact, trials.evidence.max(axis=1)
        deviations, best = fitness.std(axis=1), analysis.WEIGHTS_TRIED[trials.evidence.argmax(axis=1)]
        useless = (holders >= FEWEST_HOLDERS) & (evidence < NOTHING_ALONE)
        return [
            {
                "name": names[n],
                "label": names[n],
                "stories": int(holders[n]),
                "best_fitness": float(fitness[n].max()),
                "best_weight": float(best[n]),
                "impact": float(impacts[n]),
                "deviation": float(deviations[n]),
                "fitness": fitness[n].tolist(),
                "idle": bool(useless[n] and (costs[n] < NOTHING_LOST or f"{kind}:{names[n]}" in self.arbitrary)),
            }
            for n in np.argsort(-evidence, kind="stable")
            if holders[n]
        ]

    def settled(self) -> dict[str, dict[str, Any]]:
        """For the last generations' winners, and for the last generation."""
        genes = [gene.split(":", 1) for gene in self.lineage.genes] if self.lineage else []
        by_field = defaultdict(list)
        for number, (kind, _) in enumerate(genes):
            by_field[FIELD_OF_GENES.get(kind, kind)].append(number)
        held = {self.ranker.space.vocabulary[column] for column in np.unique(self.features.keywords.indices)}
        words = np.array([number for number in by_field.get("keyword", []) if genes[number][1] in held], int)

        def among(individuals: np.ndarray) -> dict[str, Any]:
            impacts, deviations = analysis.settledness(individuals), individuals.std(axis=0, dtype=float)
            means, firm = individuals.mean(axis=0, dtype=float), impacts >= analysis.SETTLED

            def named(numbers: np.ndarray, by: np.ndarray) -> list[dict[str, Any]]:
                return [
                    {"name": genes[n][1], "weight": means[n], "impact": impacts[n], "deviation": deviations[n]}
                    for n in numbers[np.argsort(-by[numbers], kind="stable")[:GENES_NAMED]]
                ]

            totals = {
                field: {
                    "weights": len(numbers),
                    "settled": int(firm[numbers].sum()),
                    "impact": impacts[numbers].mean(),
                    "total_impact": impacts[numbers].sum(),
                    "deviation": deviations[numbers].mean(),
                }
                for field, numbers in by_field.items()
            }
            firmest, loosest = named(words[firm[words]], np.abs(means)), named(words[~firm[words]], -impacts)
            return {"individuals": len(individuals), "by_field": totals, "firmest": firmest, "loosest": loosest}

        return {name: among(individuals) for name, individuals in self.individuals.items()}

    def spell(self, connection: Connection, keywords: list[dict[str, Any]]) -> None:
        """Labels each with its word as a story wrote it."""
        held, columns = self.features.keywords.tocsc(), self.ranker.space.columns
        holders = {keyword["name"]: held.indices[held.indptr[columns[keyword["name"]]]] for keyword in keywords}
        written = scores.written(connection, sorted({self.items.ids[row] for row in holders.values()}), CHARACTERS_READ)
        spellings = {
            row: Spelling(*written[self.items.ids[row]], self.items.languages[row]) for row in holders.values()
        }
        for keyword in keywords:
            term = keyword["name"]
            keyword["label"] = "(a competitor’s name)" if term == COMPETITOR else spellings[holders[term]].of(term)
