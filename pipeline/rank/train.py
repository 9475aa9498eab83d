"""The `train` stage."""

from pipeline.home import Home
from pipeline.rank.versions import current_model, model_status, pinned_model, settings_hash
from pipeline.runs import Run, recording
from pipeline.store import models

WELL_SURVEYED = 4000  # items; a model that has seen fewer is renewed each time that the archive grows by half


def train(home: Home) -> Run:
    with recording(home, "train") as run:
        if counts := renew_model(home, for_new_votes=True):
            run.counts.update(counts)
            run.notes.append(model_status(home).note)
    return run


def renew_model(home: Home, for_new_votes: bool) -> dict[str, int]:
    """Trains if there is a reason to, and returns the counts of what it did."""
    if not _is_due(home, for_new_votes):
        return {}
    with home.db.lock("training"):
        if not _is_due(home, for_new_votes):
            return {}
        from pipeline.rank.training import train_version

        return train_version(home)


def _is_due(home: Home, for_new_votes: bool) -> bool:
    with home.db.read() as connection:
        if not for_new_votes and pinned_model(home, connection):
            return False
        newest = models.newest(connection)
        if not newest or not current_model(home, connection):
            return models.prepared_count(connection) > 0
        grown = newest.items < WELL_SURVEYED and models.prepared_count(connection) >= 1.5 * newest.items
        voted = for_new_votes and models.vote_marks(connection) != (newest.last_vote, newest.votes)
        return grown or voted or newest.settings != settings_hash(home, connection)
