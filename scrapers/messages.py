"""What passes between a crawl and its parent: a plan and orders in, results out."""

from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

if TYPE_CHECKING:
    from scrapers.source import Source


@dataclass(frozen=True)
class Company:
    name: str
    aliases: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        return [self.name, *self.aliases]


@dataclass(frozen=True)
class Plan:
    now: datetime
    timezone: ZoneInfo
    competitors: list[Company]
    languages: list[str]
    allow_private: list[str]
    delay_seconds: float
    keys: dict[str, str] = field(repr=False)
    contact: str = ""
    trial: bool = False  # nothing will be stored


@dataclass(slots=True)
class Entry:
    """One thing that a source lists. `title` and `text` are plain text."""

    url: str | None
    title: str = ""
    text: str = ""
    published: datetime | None = None
    language: str | None = None  # only where it is stated for this very entry
    guid: str | None = None
    publisher: str | None = None
    kind: str = "article"  # or post, job, change
    aggregated: bool = False  # the link leads to an aggregator, so it is not followed
    catch_up: bool = False  # found by looking back for a new competitor or language
    baseline: bool = False  # was there before we first looked
    sketchy: bool = False  # the title and date are guesses, which the article's own replace


@dataclass(frozen=True)
class SourceOrder:
    source: "Source"
    memory: dict[str, Any] = field(default_factory=dict)
    validators: dict[str, dict[str, str]] = field(default_factory=dict)
    last_success: datetime | None = None


@dataclass
class SourceResult:
    """Entries and memory count even after an error: they are what was read before it."""

    name: str
    entries: list[Entry]
    memory: dict[str, Any]
    validators: dict[str, dict[str, str]]
    notes: list[str]
    state: str = "ok"
    error: str | None = None
    wait_seconds: float = 0
    refused: bool = False  # by our own rules: a change of settings mends it, and waiting does not


@dataclass(frozen=True)
class ArticleOrder:
    item_id: int
    url: str
    sketchy: bool = False
    ignore_robots: bool = False
    headline: str = ""
    zone: tzinfo | None = None  # its source's own


@dataclass(frozen=True)
class Article:
    text: str
    title: str = ""
    published: datetime | None = None


@dataclass(frozen=True)
class ArticleResult:
    item_id: int
    article: Article | None = None
    error: str | None = None
    hopeless: bool = False
