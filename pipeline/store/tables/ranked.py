"""What `train` and `score` store."""

from sqlalchemy import Boolean, Column, Float, Integer, Table

from pipeline.store.tables.base import item_id, metadata

scores = Table(
    "scores",
    metadata,
    item_id(primary_key=True),
    Column("model", Integer, nullable=False),
    Column("score", Float, nullable=False),
    Column("predicted", Boolean, nullable=False),
)
