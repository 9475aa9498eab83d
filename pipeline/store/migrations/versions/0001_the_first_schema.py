"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "attempts",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("ok", sa.Boolean(), nullable=False),
        sa.Column("new_items", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="attempts_key"),
    )
    op.create_index("attempts_by_at", "attempts", ["at"])
    op.create_table(
        "blocks",
        sa.Column("block", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("languages", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("block", name="blocks_key"),
    )
    op.create_table(
        "deliveries",
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("recipient", sa.Text(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("error", sa.Text()),
        sa.Column("made", sa.DateTime(), nullable=False),
        sa.Column("covers_until", sa.DateTime(), nullable=False),
        sa.Column("best_of", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="deliveries_key"),
        sa.UniqueConstraint("channel", "recipient", "day", name="deliveries_one_per_channel_recipient_day"),
    )
    op.create_index("deliveries_by_day", "deliveries", ["day"])
    op.create_table(
        "items",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("link_hash", sa.BigInteger(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("stated_language", sa.Text()),
        sa.Column("published", sa.DateTime()),
        sa.Column("first_seen", sa.DateTime(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("publisher", sa.Text()),
        sa.Column("competitor", sa.Text()),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("mailing", sa.Text(), nullable=False),
        sa.Column("aggregated", sa.Boolean(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("guid", sa.Text()),
        sa.Column("fingerprint", sa.BigInteger()),
        sa.Column("text_from", sa.Text()),
        sa.PrimaryKeyConstraint("id", name="items_key"),
    )
    op.create_index("items_by_first_seen", "items", ["first_seen"])
    op.create_index("items_by_link_hash", "items", ["link_hash"])
    op.create_table(
        "keyword_rules",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("word", sa.Text(), nullable=False),
        sa.Column("terms", sa.JSON(), nullable=False),
        sa.Column("rule", sa.Text(), nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("key", "language", name="keyword_rules_key"),
    )
    op.create_table(
        "model_parts",
        sa.Column("version", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("version", "name", name="model_parts_key"),
    )
    op.create_table(
        "models",
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("created", sa.DateTime(), nullable=False),
        sa.Column("recipe", sa.Text(), nullable=False),
        sa.Column("settings", sa.Text(), nullable=False),
        sa.Column("encoder", sa.Text()),
        sa.Column("trained", sa.Boolean(), nullable=False),
        sa.Column("labels", sa.Integer(), nullable=False),
        sa.Column("last_vote", sa.Integer(), nullable=False),
        sa.Column("votes", sa.Integer(), nullable=False),
        sa.Column("items", sa.Integer(), nullable=False),
        sa.Column("accepted", sa.Boolean(), nullable=False),
        sa.Column("figures", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("version", name="models_key"),
    )
    op.create_table(
        "passes",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("hash", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("name", sa.Text()),
        sa.Column("created", sa.DateTime(), nullable=False),
        sa.Column("expires", sa.DateTime()),
        sa.PrimaryKeyConstraint("id", name="passes_key"),
        sa.UniqueConstraint("hash", name="passes_one_per_hash"),
    )
    op.create_table(
        "phrases",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("key", name="phrases_key"),
    )
    op.create_table(
        "postings",
        sa.Column("bucket", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("block", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("entries", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("bucket", "block", name="postings_key"),
    )
    op.create_table(
        "readers",
        sa.Column("email", sa.Text(), nullable=False),
        sa.Column("preferences", sa.JSON(), nullable=False),
        sa.Column("unsubscribed", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("email", name="readers_key"),
    )
    op.create_table(
        "report_mails",
        sa.Column("recipient", sa.Text(), nullable=False),
        sa.Column("month", sa.Date(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("recipient", "month", name="report_mails_key"),
    )
    op.create_table(
        "report_readers",
        sa.Column("email", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("email", name="report_readers_key"),
    )
    op.create_table(
        "runs",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("stage", sa.Text(), nullable=False),
        sa.Column("started", sa.DateTime(), nullable=False),
        sa.Column("finished", sa.DateTime()),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.Column("counts", sa.JSON(), nullable=False),
        sa.Column("problems", sa.JSON(), nullable=False),
        sa.Column("notes", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="runs_key"),
    )
    op.create_index("runs_by_stage", "runs", ["stage"])
    op.create_table(
        "sources",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("error", sa.Text()),
        sa.Column("last_tried", sa.DateTime(), nullable=False),
        sa.Column("last_success", sa.DateTime()),
        sa.Column("memory", sa.JSON(), nullable=False),
        sa.Column("validators", sa.JSON(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("paused_until", sa.DateTime()),
        sa.Column("settings_hash", sa.BigInteger()),
        sa.Column("target_hash", sa.BigInteger()),
        sa.PrimaryKeyConstraint("name", name="sources_key"),
    )
    op.create_table(
        "state",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="state_key"),
    )
    op.create_table(
        "translations",
        sa.Column("original", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("original", "language", name="translations_key"),
    )
    op.create_table(
        "delivered",
        sa.Column("delivery_id", sa.BigInteger(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("section", sa.Text(), nullable=False),
        sa.Column("development", sa.Integer(), nullable=False),
        sa.Column("item_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.ForeignKeyConstraint(["delivery_id"], ["deliveries.id"], name="delivered_delivery_id_exists"),
        sa.ForeignKeyConstraint(["item_id"], ["items.id"], name="delivered_item_id_exists"),
        sa.PrimaryKeyConstraint("delivery_id", "position", name="delivered_key"),
    )
    op.create_table(
        "labels",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("item_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("verdict", sa.Text()),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["item_id"], ["items.id"], name="labels_item_id_exists"),
        sa.PrimaryKeyConstraint("id", name="labels_key"),
    )
    op.create_index("labels_by_item_id_author", "labels", ["item_id", "author"])
    op.create_table(
        "leads",
        sa.Column("item_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("party", sa.Text(), nullable=False),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["item_id"], ["items.id"], name="leads_item_id_exists"),
        sa.PrimaryKeyConstraint("item_id", name="leads_key"),
    )
    op.create_table(
        "mentions",
        sa.Column("item_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("competitor", sa.Text(), nullable=False),
        sa.Column("prominence", sa.Float(), nullable=False),
        sa.ForeignKeyConstraint(["item_id"], ["items.id"], name="mentions_item_id_exists"),
        sa.PrimaryKeyConstraint("item_id", "competitor", name="mentions_key"),
    )
    op.create_index("mentions_by_competitor", "mentions", ["competitor"])
    op.create_table(
        "pending_articles",
        sa.Column("item_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("sketchy", sa.Boolean(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["item_id"], ["items.id"], name="pending_articles_item_id_exists"),
        sa.PrimaryKeyConstraint("item_id", name="pending_articles_key"),
    )
    op.create_table(
        "prepared",
        sa.Column("item_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("language", sa.Text()),
        sa.Column("story", sa.Integer()),
        sa.Column("development", sa.Integer()),
        sa.Column("dated", sa.DateTime()),
        sa.Column("handling", sa.BigInteger()),
        sa.Column("reading", sa.BigInteger()),
        sa.Column("encoder", sa.Text()),
        sa.ForeignKeyConstraint(["item_id"], ["items.id"], name="prepared_item_id_exists"),
        sa.PrimaryKeyConstraint("item_id", name="prepared_key"),
    )
    op.create_index("prepared_by_dated", "prepared", ["dated"])
    op.create_index("prepared_by_development", "prepared", ["development"])
    op.create_index("prepared_by_story", "prepared", ["story"])
    op.create_table(
        "report_marks",
        sa.Column("item_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("place", sa.Text(), nullable=False),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["item_id"], ["items.id"], name="report_marks_item_id_exists"),
        sa.PrimaryKeyConstraint("item_id", name="report_marks_key"),
    )
    op.create_table(
        "scores",
        sa.Column("item_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("model", sa.Integer(), nullable=False),
        sa.Column("rules", sa.Integer(), nullable=False),
        sa.Column("score", sa.Float(), nullable=False),
        sa.Column("predicted", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["item_id"], ["items.id"], name="scores_item_id_exists"),
        sa.PrimaryKeyConstraint("item_id", name="scores_key"),
    )
    op.create_index("scores_by_score", "scores", ["score"])
    op.create_table(
        "sketches",
        sa.Column("item_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("terms", sa.LargeBinary(), nullable=False),
        sa.Column("headline", sa.BigInteger(), nullable=False),
        sa.Column("frame", sa.BigInteger(), nullable=False),
        sa.Column("stage", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["item_id"], ["items.id"], name="sketches_item_id_exists"),
        sa.PrimaryKeyConstraint("item_id", name="sketches_key"),
    )
    op.create_table(
        "texts",
        sa.Column("item_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["item_id"], ["items.id"], name="texts_item_id_exists"),
        sa.PrimaryKeyConstraint("item_id", name="texts_key"),
    )
    op.create_table(
        "vectors",
        sa.Column("item_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["item_id"], ["items.id"], name="vectors_item_id_exists"),
        sa.PrimaryKeyConstraint("item_id", name="vectors_key"),
    )
    op.create_table(
        "words",
        sa.Column("item_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["item_id"], ["items.id"], name="words_item_id_exists"),
        sa.PrimaryKeyConstraint("item_id", name="words_key"),
    )
    op.create_table(
        "wrong_matches",
        sa.Column("item_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("competitor", sa.Text(), nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("prominence", sa.Float()),
        sa.ForeignKeyConstraint(["item_id"], ["items.id"], name="wrong_matches_item_id_exists"),
        sa.PrimaryKeyConstraint("item_id", "competitor", "author", name="wrong_matches_key"),
    )
