"""What the tables share."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Column, DateTime, Dialect, ForeignKey, Integer, MetaData, TypeDecorator

metadata = MetaData(
    naming_convention={
        "pk": "%(table_name)s_key",
        "ix": "%(table_name)s_by_%(column_0_N_name)s",
        "uq": "%(table_name)s_one_per_%(column_0_N_name)s",
        "fk": "%(table_name)s_%(column_0_name)s_exists",
    }
)


class Moment(TypeDecorator[datetime]):
    """Stored in UTC with no zone, which both databases compare alike; read back with the zone."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.astimezone(UTC).replace(tzinfo=None) if value else None

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.replace(tzinfo=UTC) if value else None


def item_id(**options: Any) -> Column[int]:
    return Column("item_id", Integer, ForeignKey("items.id"), nullable=False, autoincrement=False, **options)
