"""[[competitors]]"""

from pipeline.settings.section import Section, Text
from scrapers.source import Url


class Competitor(Section):
    name: Text
    aliases: list[Text] = []
    exclude: list[Text] = []
    require: list[Text] = []
    exact_case: bool | None = None  # default: for names in capitals, such as SAP
    website: Url | None = None
    mastodon: Text | None = None
    bluesky: Text | None = None
    x: Text | None = None

    @property
    def names(self) -> list[str]:
        return [self.name, *self.aliases]
