"""What `prepare` derives from an item."""

from sqlalchemy import Column, Float, Integer, LargeBinary, Table, Text

from pipeline.store.tables.base import item_id, metadata

prepared = Table(
    "prepared",
    metadata,
    item_id(primary_key=True),
    Column("revision", Integer, nullable=False),
    Column("language", Text),
    Column("story", Integer, index=True),  # the id of its story's first item
    Column("development", Integer, index=True),  # the id of the first item that told this turn of the story
)

# Terms in their order, separated by spaces.
words = Table(
    "words",
    metadata,
    item_id(primary_key=True),
    Column("title", Text, nullable=False),
    Column("body", Text, nullable=False),
)

vectors = Table(
    "vectors",
    metadata,
    item_id(primary_key=True),
    Column("vector", LargeBinary, nullable=False),
)

mentions = Table(
    "mentions",
    metadata,
    item_id(primary_key=True),
    Column("competitor", Text, primary_key=True, index=True),
    Column("prominence", Float, nullable=False),  # 1: the item is about them; near 0: a passing mention
)
