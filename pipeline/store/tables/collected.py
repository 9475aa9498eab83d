"""What `collect` and `import` store."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Integer, Table, Text

from pipeline.store.tables.base import Moment, item_id, metadata

# Rows are never deleted, so nothing comes back as new.
items = Table(
    "items",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("url", Text, nullable=False),
    Column("link_hash", BigInteger, nullable=False, index=True),  # of the cleaned link
    Column("title", Text, nullable=False),
    Column("stated_language", Text),
    Column("published", Moment),
    Column("first_seen", Moment, nullable=False, index=True),
    Column("source", Text, nullable=False),
    Column("publisher", Text),
    Column("competitor", Text),  # set by a source whose items are all theirs
    Column("kind", Text, nullable=False, default="article"),  # article, post, job or change
    Column("mailing", Text, nullable=False, default="daily"),  # daily, catch_up, or why never: imported, baseline, old
    Column("aggregated", Boolean, nullable=False, default=False),  # the link leads to an aggregator
    Column("revision", Integer, nullable=False, default=1),  # rises when the title, text or competitor changes
    Column("guid", Text),
    Column("fingerprint", BigInteger),  # of the entry as its source last listed it
    Column("text_from", Text),  # entry or article; once set, an empty text means that retention has blanked it
)

# Apart from `items`, so that lists never read them.
texts = Table(
    "texts",
    metadata,
    item_id(primary_key=True),
    Column("text", Text, nullable=False),
)

sources = Table(
    "sources",
    metadata,
    Column("name", Text, primary_key=True),
    Column("state", Text, nullable=False),  # ok, failing or blocked
    Column("error", Text),
    Column("last_tried", Moment, nullable=False),
    Column("last_success", Moment),
    Column("memory", JSON, nullable=False),  # whatever its spider keeps between runs
    Column("validators", JSON, nullable=False, default={}),  # for conditional requests, by address
    Column("failures", Integer, nullable=False, default=0),  # in a row
    Column("paused_until", Moment),  # at the server's own request
    Column("settings_hash", BigInteger),
    Column("target_hash", BigInteger),  # of the settings that say what it reads
)

attempts = Table(
    "attempts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("source", Text, nullable=False),
    Column("at", Moment, nullable=False, index=True),
    Column("ok", Boolean, nullable=False),
    Column("new_items", Integer, nullable=False),
)

# Items whose full text is still to be fetched.
pending_articles = Table(
    "pending_articles",
    metadata,
    item_id(primary_key=True),
    Column("source", Text, nullable=False),
    Column("sketchy", Boolean, nullable=False),  # the article's own title and date are wanted too
    Column("failures", Integer, nullable=False, default=0),
)
