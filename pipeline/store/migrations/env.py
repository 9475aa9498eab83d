"""Run by Alembic, inside the transaction of the connection that it is given."""

from typing import Any, Literal

from alembic import context

from pipeline.store.migrations import VERSION_TABLE
from pipeline.store.tables.base import Moment, metadata


def plain_type(kind: str, value: Any, _: Any) -> str | Literal[False]:
    """A migration must outlive our classes, so it names SQLAlchemy's."""
    return "sa.DateTime()" if kind == "type" and isinstance(value, Moment) else False


context.configure(
    context.config.attributes["connection"],
    target_metadata=metadata,
    version_table=VERSION_TABLE,
    render_as_batch=True,  # SQLite alters a table by copying it
    render_item=plain_type,
)
context.run_migrations()
