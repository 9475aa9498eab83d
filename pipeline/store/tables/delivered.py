"""Readers, what they were sent, and translations."""

import secrets

from sqlalchemy import JSON, BigInteger, Boolean, Column, Date, ForeignKey, Integer, Table, Text, UniqueConstraint

from pipeline.store.tables.base import Moment, item_id, metadata

readers = Table(
    "readers",
    metadata,
    Column("email", Text, primary_key=True),
    Column("preferences", JSON, nullable=False, default={}),  # only where they differ from vedette.toml
    Column("unsubscribed", Boolean, nullable=False, default=False),
)

deliveries = Table(
    "deliveries",
    metadata,
    # Random: links name it, and after a restore a counted one would be given to someone else's digest.
    Column("id", BigInteger, primary_key=True, autoincrement=False, default=lambda: secrets.randbits(53)),
    Column("channel", Text, nullable=False),  # mail, file or chat
    Column("recipient", Text, nullable=False),
    Column("day", Date, nullable=False, index=True),
    Column("state", Text, nullable=False),  # pending, sending, sent, refused or unknown
    Column("error", Text),
    Column("made", Moment, nullable=False),  # at the day's first attempt
    Column("covers_until", Moment, nullable=False),  # what was first seen later is new to the next digest
    Column("best_of", Boolean, nullable=False, default=False),  # what it left out does not wait for the next
    UniqueConstraint("channel", "recipient", "day"),
)

delivered = Table(
    "delivered",
    metadata,
    Column("delivery_id", BigInteger, ForeignKey("deliveries.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("section", Text, nullable=False),
    Column("development", Integer, nullable=False),
    item_id(),
)

translations = Table(
    "translations",
    metadata,
    Column("original", Text, primary_key=True),  # a hash of the text
    Column("language", Text, primary_key=True),
    Column("text", Text, nullable=False),
)
