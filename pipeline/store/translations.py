"""Translations, kept so that each text is sent out once."""

import hashlib
from collections.abc import Iterable

from sqlalchemy import Connection, select

from pipeline.store.database import batches, upsert
from pipeline.store.tables.delivered import translations


def _key(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


def known(connection: Connection, texts: Iterable[str], language: str) -> dict[str, str]:
    originals = {_key(text): text for text in texts}
    query = select(translations).where(translations.c.language == language)
    return {
        originals[row.original]: row.text
        for keys in batches(list(originals))
        for row in connection.execute(query.where(translations.c.original.in_(keys)))
    }


def save(connection: Connection, translated: dict[str, str], language: str) -> None:
    rows = [{"original": _key(original), "language": language, "text": text} for original, text in translated.items()]
    upsert(connection, translations, rows)
