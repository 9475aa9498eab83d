"""What `train` and `score` store."""

from sqlalchemy import JSON, Boolean, Column, Float, Integer, LargeBinary, Table, Text

from pipeline.store.tables.base import Moment, item_id, metadata

scores = Table(
    "scores",
    metadata,
    item_id(primary_key=True),
    Column("model", Integer, nullable=False),
    Column("rules", Integer, nullable=False, default=0),  # the revision of the keyword rules
    Column("score", Float, nullable=False, index=True),
    Column("predicted", Boolean, nullable=False),
)

models = Table(
    "models",
    metadata,
    Column("version", Integer, primary_key=True),
    Column("created", Moment, nullable=False),
    Column("recipe", Text, nullable=False),
    Column("settings", Text, nullable=False),  # a hash of what it was trained under
    Column("encoder", Text),  # null if it reads no vectors
    Column("trained", Boolean, nullable=False),  # from labels, and not from the interests alone
    Column("labels", Integer, nullable=False),
    Column("last_vote", Integer, nullable=False),  # the newest row of `labels` that it could have seen
    Column("votes", Integer, nullable=False),  # how many rows on prepared items there were
    Column("items", Integer, nullable=False),  # how many were prepared
    Column("accepted", Boolean, nullable=False),  # false if it was clearly worse than the one before
    Column("figures", JSON, nullable=False),
)

# Apart from `models`, because they are large and old ones are dropped.
model_parts = Table(
    "model_parts",
    metadata,
    Column("version", Integer, primary_key=True, autoincrement=False),
    Column("name", Text, primary_key=True),  # ranker, check or lineage
    Column("data", LargeBinary, nullable=False),
)

keyword_rules = Table(
    "keyword_rules",
    metadata,
    Column("key", Text, primary_key=True),  # the word, case-folded
    Column("language", Text, primary_key=True),  # "" for every language
    Column("word", Text, nullable=False),
    Column("terms", JSON, nullable=False),  # the word as terms, by language
    Column("rule", Text, nullable=False),  # pin, boost or ban
    Column("author", Text, nullable=False),
    Column("at", Moment, nullable=False),
)
