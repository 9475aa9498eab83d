"""Why an item is, or is not, about a competitor; and the reader's way to correct that."""

from collections.abc import Sequence

from sqlalchemy import Connection

from pipeline.home import Home
from pipeline.store import mentions


def explain_match(home: Home, item_id: int) -> list[str]:
    """Sentences for a reader, by today's settings."""
    from pipeline.prepare.reading import Reading
    from pipeline.text import Matcher

    with home.db.read() as connection:
        item = mentions.load_item(connection, item_id)
        wrong = mentions.corrections(connection, [item_id])
    if item is None:
        return []
    reading = Reading(item.title, item.text or "", item.language, item.competitor, Matcher(home.settings.competitors))
    lines = []
    for name, prominence in reading.prominences().items():
        if authors := sorted(row.author for row in wrong if row.competitor == name):
            lines.append(f"It is not about {name}: {', '.join(authors)} marked it as the wrong company.")
        elif name == reading.owner:
            lines.append(f"It is about {name}, as is everything from the source {item.source}.")
        else:
            alias = next(match.name for match in reading.matches if match.competitor == name)
            place = "in the headline" if prominence == 1 else "in the text" if prominence >= 0.5 else "only in passing"
            lines.append(f"It names {name}{'' if alias == name else f' (as “{alias}”)'} {place}.")
    lines += [f"It names {name}, but does not count: {rule}." for name, rule in sorted(reading.refused.items())]
    return lines or ["It has no competitor's name or alias. If it uses another name, add that to `aliases`."]


def set_wrong_company(
    connection: Connection, item_ids: Sequence[int], competitor: str, author: str, wrong: bool
) -> None:
    """Takes effect at once, and outlasts any change of the settings. `wrong=False` undoes this author's correction."""
    (mentions.call_wrong if wrong else mentions.take_back)(connection, item_ids, competitor, author)
