"""Average linkage, a batch at a time. New reports join old stories or form new ones; old stories never change."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from models.stories.likeness import NEVER, Likeness, Reports

BATCH = 512
MEMBERS_COMPARED = 8  # of an old story, the newest

# The longer after a development a report comes, the more closely it must repeat it, or it is news.
DAYS_OF_GRACE = 1.5
MARGIN_A_DAY = 0.06
REPRINT = 0.3  # a margin at which a report repeats another, however late
SAME_DAY = 0.5


def group(reports: Reports, ids: Sequence[int], known: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """The story and development of each report after the `known` ones. Both are named by their first report's id."""
    likeness, places = Likeness(reports), list(known)
    members: dict[int, list[int]] = defaultdict(list)
    for row, (story, _) in enumerate(known):
        members[story].append(row)
    for start in range(len(known), len(ids), BATCH):
        new = np.arange(start, min(len(ids), start + BATCH))
        compared: dict[int, set[int]] = {}
        for row in likeness.candidates(new).tolist():
            story = places[row][0]
            compared.setdefault(story, set(members[story][-MEMBERS_COMPARED:])).add(row)
        rows = np.array([*new, *(row for some in compared.values() for row in sorted(some))])
        margins = likeness.margins(new, rows)
        clusters, story_of = _link(margins, list(compared), [len(some) for some in compared.values()])
        column = {row: number for number, row in enumerate(rows.tolist())}
        for row, cluster, own_margins in zip(new.tolist(), clusters, margins, strict=True):
            story = story_of.setdefault(cluster, ids[row])
            earlier = [(places[other][1], other) for other in members[story][-BATCH:]]
            likes = {other: own_margins[column[other]] for _, other in earlier if other in column}
            places.append((story, _development(reports, row, earlier, likes) or ids[row]))
            members[story].append(row)
    return places[len(known) :]


def _link(margins: np.ndarray, stories: list[int], sizes: list[int]) -> tuple[list[int], dict[int, int]]:
    """Each new report's cluster, and the clusters' old stories. Columns: the new, then the stories' members."""
    new = len(margins)
    to_stories = margins[:, new:]
    if stories:
        to_stories = np.add.reduceat(to_stories, np.cumsum([0, *sizes[:-1]]), axis=1) / sizes
    within_reach = np.flatnonzero((to_stories > 0).any(axis=0))
    square = np.full((new + len(within_reach),) * 2, NEVER)
    square[:new] = np.hstack([margins[:, :new], to_stories[:, within_reach]])
    if len(square) == 1:
        return [1], {}
    distances = 2 - square[np.triu_indices(len(square), 1)]
    clusters = fcluster(linkage(distances, "average"), 2, "distance").tolist()
    return clusters[:new], {cluster: stories[old] for cluster, old in zip(clusters[new:], within_reach, strict=True)}


def _development(reports: Reports, row: int, earlier: list[tuple[int, int]], likes: dict[int, float]) -> int | None:
    """The development that the report repeats, if any. `earlier` is its story so far, as (development, row)."""
    told = defaultdict(list)
    for development, other in earlier:
        told[development].append(other)
    stage, fitting = reports.stages[row], []
    for development, others in told.items():
        its_stage = next(filter(None, (reports.stages[other] for other in others)), 0)
        like = max((likes[other] for other in others if other in likes), default=0)
        days = reports.days[row] - reports.days[others[0]]
        copy = reports.headlines[row] and reports.headlines[row] in reports.headlines[others]
        if stage and its_stage and stage != its_stage:
            fits = False
        elif stage and not its_stage and (days > SAME_DAY or stage < 0):
            fits = copy or (like >= REPRINT and stage > 0)
        else:
            fits = days <= DAYS_OF_GRACE or like >= min(REPRINT, (days - DAYS_OF_GRACE) * MARGIN_A_DAY)
        if fits:
            fitting.append((stage == its_stage != 0, like, development))
    return max(fitting)[2] if fitting else None
