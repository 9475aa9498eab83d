"""What lead marks and report marks share: finding the story, and the text that is typed beside it."""

from pipeline.errors import UsageError
from pipeline.home import Home
from pipeline.store import stories
from pipeline.stories import NotFound

LONGEST_NOTE = 5000


def items_of(home: Home, development: int) -> list[int]:
    with home.db.read() as connection:
        found = stories.members(connection, [development])
    if not found:
        raise NotFound(f"There is no story {development}.")
    return sorted(row.id for row in found[development])


def typed(text: str, what: str, longest: int = LONGEST_NOTE) -> str:
    text = "\n".join(text.encode(errors="replace").decode().replace("\0", "").strip().splitlines())
    if len(text) > longest:
        raise UsageError(f"The {what} has {len(text):,} characters, and the limit is {longest:,}.")
    return text
