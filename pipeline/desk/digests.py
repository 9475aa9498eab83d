"""What the signed links in a digest open."""

from dataclasses import dataclass
from datetime import timedelta

from pipeline.desk.reading import stories_for, story_for
from pipeline.digest import HEADINGS, SentDigest, sent_digest
from pipeline.digest.edition import EXPLANATIONS
from pipeline.home import Home
from pipeline.readers import Reader, reader
from pipeline.signing import BadToken, verify
from pipeline.stories import NotFound, Story


@dataclass(frozen=True)
class OpenDigest:
    home: Home
    sent: SentDigest

    def sections(self) -> list[tuple[str, str | None, list[Story]]]:
        """Heading, explanation and stories."""
        stories = stories_for(self.home, self.sent.recipient, self.sent.developments, mailed_only=True)
        found = {story.development: story for story in stories}
        return [
            (HEADINGS[name], EXPLANATIONS.get(name), shown)
            for name, developments in self.sent.sections.items()
            if (shown := [found[each] for each in developments if each in found])
        ]

    def story(self, development: int) -> Story:
        if development not in self.sent.developments:
            raise NotFound("That story is not in this digest.")
        return story_for(self.home, self.sent.recipient, development, mailed_only=True)


def open_digest(home: Home, token: str) -> OpenDigest:
    """Raises BadToken, which is an ExpiredToken for a link that once worked."""
    sent = sent_digest(home, verify(home, "digest", token, timedelta(days=home.settings.web.link_days)))
    if not sent or not reader(home, sent.recipient):
        raise BadToken("This link is no longer valid.")
    return OpenDigest(home, sent)


def subscriber(home: Home, token: str) -> Reader:
    """An unsubscribe link never expires."""
    if found := reader(home, verify(home, "unsubscribe", token)):
        return found
    raise BadToken("This address gets no digest any more.")
