"""`export`: every stored item, a batch at a time."""

import json
from collections.abc import Iterator
from typing import IO, Any

from pipeline.exchange.sheets import write_csv, write_xlsx
from pipeline.home import Home
from pipeline.store import exchange, labels

FIELDS = (
    *("url", "title", "text", "language", "published", "source"),
    *("competitors", "story", "score", "predicted", "reasons", "relevant"),
)
BATCH = 5000


def exported_items(home: Home) -> Iterator[dict[str, Any]]:
    last_id = 0
    while True:
        with home.db.read() as connection:
            if not (rows := exchange.items_after(connection, last_id, BATCH)):
                return
            item_ids = [row.id for row in rows]
            competitors = exchange.competitors_of(connection, item_ids)
            labelled = labels.by_item(connection, item_ids)
        reasons = _reasons(home, [row.id for row in rows if row.score is not None])
        for row in rows:
            item = row._asdict() | {
                "text": row.text or "",
                "published": row.published and row.published.isoformat(),
                "competitors": competitors.get(row.id, []),
                "reasons": reasons.get(row.id, []),
                "relevant": labelled[row.id].relevant if row.id in labelled else None,
            }
            yield {field: item[field] for field in FIELDS}
        last_id = item_ids[-1]


def _reasons(home: Home, item_ids: list[int]) -> dict[int, list[str]]:
    if not item_ids:
        return {}
    from pipeline.rank.explain import explain

    return {item_id: explanation.reasons for item_id, explanation in explain(home, item_ids).items()}


def export(home: Home, file: IO[bytes], format: str, for_excel: bool) -> None:
    items = exported_items(home)
    if format == "jsonl":
        file.writelines(f"{json.dumps(item)}\n".encode() for item in items)
    elif format == "csv":
        write_csv(file, FIELDS, (list(item.values()) for item in items), for_excel)
    else:
        write_xlsx(file, {"Items": (FIELDS, (list(item.values()) for item in items))})
