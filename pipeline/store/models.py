"""Trained models, and the analysts' rules for keywords."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Row, func, select

from pipeline.store import state
from pipeline.store.database import upsert
from pipeline.store.tables.core import labels
from pipeline.store.tables.prepared import prepared
from pipeline.store.tables.ranked import keyword_rules, model_parts, models

PINNED = "pinned model"
PRUNED = "pruned features"
RULES_REVISION = "keyword rules"


def add(connection: Connection, row: dict[str, Any], parts: Mapping[str, bytes]) -> int:
    version = connection.execute(models.insert().values(row).returning(models.c.version)).scalar_one()
    connection.execute(model_parts.insert(), [{"version": version, "name": k, "data": v} for k, v in parts.items()])
    return version


def versions(connection: Connection) -> Sequence[Row]:
    """Newest first."""
    return connection.execute(select(models).order_by(models.c.version.desc())).all()


def get(connection: Connection, version: int) -> Row | None:
    return connection.execute(select(models).where(models.c.version == version)).first()


def newest(connection: Connection, accepted: bool = False) -> Row | None:
    query = select(models).order_by(models.c.version.desc()).limit(1)
    return connection.execute(query.where(models.c.accepted) if accepted else query).first()


def part(connection: Connection, version: int, name: str) -> bytes | None:
    wanted = model_parts.c.version == version, model_parts.c.name == name
    return connection.scalar(select(model_parts.c.data).where(*wanted))


def usable_versions(connection: Connection) -> set[int]:
    return set(connection.scalars(select(model_parts.c.version).where(model_parts.c.name == "ranker")))


def drop_parts(connection: Connection, name: str, before: int, but: Sequence[int]) -> None:
    old = model_parts.c.name == name, model_parts.c.version < before, model_parts.c.version.not_in(but)
    connection.execute(model_parts.delete().where(*old))


def vote_marks(connection: Connection) -> tuple[int, int]:
    """The newest row of `labels` on a prepared item, and the number of them: one changes with any new vote."""
    query = select(func.coalesce(func.max(labels.c.id), 0), func.count())
    last, count = connection.execute(query.join(prepared, prepared.c.item_id == labels.c.item_id)).one()
    return last, count


def prepared_count(connection: Connection) -> int:
    return connection.execute(select(func.count()).select_from(prepared)).scalar_one()


def prepared_with(connection: Connection) -> list[tuple]:
    """The text handling and the encoder of the oldest and of the newest prepared item."""
    query, item_id = select(*prepared.c["handling", "encoder"]).limit(1), prepared.c.item_id
    return [tuple(row) for order in (item_id, item_id.desc()) for row in connection.execute(query.order_by(order))]


def rules(connection: Connection) -> Sequence[Row]:
    return connection.execute(select(keyword_rules).order_by(*keyword_rules.primary_key)).all()


def rules_revision(connection: Connection) -> int:
    return state.get(connection, RULES_REVISION) or 0


def set_rule(connection: Connection, key: str, language: str, values: dict[str, Any] | None) -> None:
    if values:
        upsert(connection, keyword_rules, [{"key": key, "language": language, **values}])
    else:
        connection.execute(keyword_rules.delete().filter_by(key=key, language=language))
    state.put(connection, RULES_REVISION, rules_revision(connection) + 1)
