"""Stories as one user reads them: in their languages."""

from collections.abc import Collection, Sequence

from pipeline.home import Home
from pipeline.readers import reader
from pipeline.store import browsing
from pipeline.stories import NotFound, Story, load_stories
from pipeline.translate import translated

MOST_TURNS = 30


def languages_of(home: Home, user: str) -> list[str]:
    found = reader(home, user)
    return found.languages if found else home.settings.languages[:1]


def stories_for(
    home: Home, user: str, developments: Sequence[int], mailed_only: bool = False, hits: Collection[int] = ()
) -> list[Story]:
    """With the translations that are stored. Fetching more would hold up the page."""
    languages = languages_of(home, user)
    return translated(home, load_stories(home, developments, languages, mailed_only, hits), languages, fetch=False)


def story_for(home: Home, user: str, development: int, mailed_only: bool = False) -> Story:
    if found := stories_for(home, user, [development], mailed_only):
        return found[0]
    raise NotFound(f"There is no story {development}.")


def with_translation(home: Home, user: str, story: Story) -> Story:
    return translated(home, [story], languages_of(home, user), fetch=True)[0]


def other_developments(home: Home, user: str, story: Story) -> list[Story]:
    with home.db.read() as connection:
        developments = browsing.developments_in(connection, story.story, MOST_TURNS)
    return stories_for(home, user, [each for each in developments if each != story.development])
