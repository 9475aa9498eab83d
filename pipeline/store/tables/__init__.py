"""The schema, one module a topic."""

from pipeline.store.tables import access, collected, core, delivered, insights, prepared, ranked
from pipeline.store.tables.base import metadata

__all__ = ["access", "collected", "core", "delivered", "insights", "metadata", "prepared", "ranked"]
