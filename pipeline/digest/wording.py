"""A story's lines and links, which every form of the digest shares."""

from dataclasses import dataclass
from urllib.parse import quote
from zoneinfo import ZoneInfo

from pipeline.formats import short_day
from pipeline.home import Home
from pipeline.languages import language_name, reads
from pipeline.stories import Link, Story, is_link

LONGEST_LINK = 2000
OTHERS_SHOWN = 4
REASONS_SHOWN = 4


@dataclass(frozen=True)
class Wording:
    base: str
    zone: ZoneInfo
    languages: list[str]
    token: str | None = None  # opens this digest without signing in

    @classmethod
    def of(cls, home: Home, languages: list[str], token: str | None = None) -> "Wording":
        web = home.settings.web
        return cls(web.base_url or f"http://127.0.0.1:{web.port}", home.settings.timezone, languages, token)

    @property
    def page(self) -> str:
        return f"{self.base}/d/{self.token}" if self.token else f"{self.base}/"

    def story_page(self, story: Story, vote: str | None = None) -> str:
        if not self.token:
            return f"{self.base}/stories/{story.development}"
        return f"{self.page}?story={story.development}{f'&vote={vote}' if vote else ''}#story-{story.development}"

    def address(self, url: str) -> str | None:
        """Safe to put between any form's delimiters."""
        quoted = quote(url, safe="%/:?#[]@!$&'()*+,;=~")
        return quoted if is_link(url) and len(quoted) <= LONGEST_LINK else None

    def link(self, story: Story) -> str:
        return self.address(story.url) or self.story_page(story)

    def competitors(self, story: Story) -> str:
        return ", ".join(story.competitors[:3])

    def origin(self, story: Story) -> list[str]:
        day = short_day(story.date.astimezone(self.zone))
        own = story.publisher.casefold() in map(str.casefold, story.competitors[:1])
        return ["Their own site" if own else story.publisher, day, *filter(None, [language_name(story.language)])]

    def others(self, story: Story) -> list[tuple[str, str]]:
        """Names and addresses."""
        links = [(self._name(link, story), url) for link in story.also_in if (url := self.address(link.url))]
        more = [(f"{len(links) - OTHERS_SHOWN} more", self.story_page(story))] if len(links) > OTHERS_SHOWN else []
        return links[:OTHERS_SHOWN] + more

    def _name(self, link: Link, story: Story) -> str:
        same = link.language in (None, story.language)
        return link.publisher if same else f"{link.publisher} ({language_name(link.language)})"

    def reasons(self, story: Story) -> list[str]:
        interest = self.interest(story)
        return [reason for reason in story.reasons if not (interest and interest in reason)][:REASONS_SHOWN]

    def interest(self, story: Story) -> str | None:
        """It stands in for a translation."""
        return None if story.translated_title or reads(self.languages, story.language) else story.interest
