"""Labels, runs, and small named values."""

from sqlalchemy import JSON, Column, Index, Integer, Table, Text

from pipeline.store.tables.base import Moment, item_id, metadata

# Only ever added to: an author's newest row for an item is their vote.
labels = Table(
    "labels",
    metadata,
    Column("id", Integer, primary_key=True),
    item_id(),
    Column("author", Text, nullable=False),
    Column("verdict", Text),  # null withdraws the vote
    Column("at", Moment, nullable=False),
    Index(None, "item_id", "author"),
)

runs = Table(
    "runs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("stage", Text, nullable=False, index=True),
    Column("started", Moment, nullable=False),
    Column("finished", Moment),
    Column("outcome", Text, nullable=False),
    Column("counts", JSON, nullable=False),
    Column("problems", JSON, nullable=False),
    Column("notes", JSON, nullable=False),
)

state = Table(
    "state",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", JSON, nullable=False),
)
