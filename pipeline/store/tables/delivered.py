"""Readers, what they were sent, and translations."""

from sqlalchemy import JSON, Boolean, Column, Date, ForeignKey, Integer, Table, Text, UniqueConstraint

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
    Column("id", Integer, primary_key=True),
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
    Column("delivery_id", Integer, ForeignKey("deliveries.id"), primary_key=True),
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
