"""What `prepare` derives from an item."""

from sqlalchemy import BigInteger, Column, Float, Integer, LargeBinary, Table, Text

from pipeline.store.tables.base import Moment, item_id, metadata

prepared = Table(
    "prepared",
    metadata,
    item_id(primary_key=True),
    Column("revision", Integer, nullable=False),
    Column("language", Text),
    Column("story", Integer, index=True),  # the id of its story's first item
    Column("development", Integer, index=True),  # the id of the first item that told this turn of the story
    Column("dated", Moment, index=True),  # published, or else first seen
    Column("handling", BigInteger),  # a hash of the settings and the version of the code that it was read with
    Column("reading", BigInteger),  # a hash of what that found: if new settings find the same, nothing is redone
    Column("encoder", Text),  # null without a vector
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
    Column("vector", LargeBinary, nullable=False),  # float16
)

mentions = Table(
    "mentions",
    metadata,
    item_id(primary_key=True),
    Column("competitor", Text, primary_key=True, index=True),
    Column("prominence", Float, nullable=False),  # 1: the item is about them; near 0: a passing mention
)

# Matches that a reader called the wrong company. They are left out of `mentions`.
wrong_matches = Table(
    "wrong_matches",
    metadata,
    item_id(primary_key=True),
    Column("competitor", Text, primary_key=True),
    Column("author", Text, primary_key=True),
    Column("prominence", Float),  # what an undo restores; null if the name no longer matches
)

# The vectors of interests and other short texts.
phrases = Table(
    "phrases",
    metadata,
    Column("key", Text, primary_key=True),  # a hash of the encoder's name and the text
    Column("vector", LargeBinary, nullable=False),  # float32
)

# Items are prepared and indexed in blocks of consecutive ids.
blocks = Table(
    "blocks",
    metadata,
    Column("block", Integer, primary_key=True, autoincrement=False),
    Column("version", Integer, nullable=False),  # rises with each change, for those who keep vectors in memory
    Column("languages", Text, nullable=False),  # those in its postings, separated by spaces
)

# The word index. A row holds a block's postings for all the terms that hash to one bucket.
postings = Table(
    "postings",
    metadata,
    Column("bucket", Integer, primary_key=True, autoincrement=False),
    Column("block", Integer, primary_key=True, autoincrement=False),
    Column("entries", LargeBinary, nullable=False),
)

# What grouping into stories compares.
sketches = Table(
    "sketches",
    metadata,
    item_id(primary_key=True),
    Column("terms", LargeBinary, nullable=False),
    Column("headline", BigInteger, nullable=False),  # a hash of its terms; 0 if it has too few
    Column("frame", BigInteger, nullable=False),  # the same with its names and numbers blanked; 0 if it has none
    Column("stage", Integer, nullable=False),
)
