"""Sign-in and API access."""

from sqlalchemy import Column, Integer, Table, Text

from pipeline.store.tables.base import Moment, metadata

# Whatever lets its holder in. Only a hash is kept, so a copy of the database holds no pass.
passes = Table(
    "passes",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("hash", Text, nullable=False, unique=True),
    Column("kind", Text, nullable=False),
    Column("owner", Text, nullable=False),
    Column("name", Text),
    Column("created", Moment, nullable=False),
    Column("expires", Moment),
)
