"""The `prepare` stage: the language, words, meaning, competitors and story of each item."""

from pipeline.home import Home
from pipeline.runs import Run, recording


def prepare(home: Home) -> Run:
    """Several may run at once: they share the items, and each returns when all are done."""
    from pipeline.prepare.grouping import group_stories
    from pipeline.prepare.items import prepare_items

    with recording(home, "prepare") as run:
        run.counts["prepared"] = prepare_items(home)
        run.counts.update(group_stories(home))
    return run
