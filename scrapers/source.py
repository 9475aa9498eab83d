"""What a source type builds on. Its class holds both its settings and its spider, and loads without Scrapy."""

import importlib
import pkgutil
import re
from collections.abc import AsyncIterator
from functools import cache
from typing import TYPE_CHECKING, Annotated, ClassVar
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from scrapers import sources
from scrapers.messages import Company, Entry

if TYPE_CHECKING:
    from scrapers.visit import Visit


def web_address(typed: str) -> str:
    """Also takes what people paste: no scheme, or feed://."""
    url = re.sub(r"^feed:(//)?", "", typed.strip(), flags=re.I)
    url = url if "://" in url else f"https://{url}"
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and re.fullmatch(r"[\w.:-]+", parts.hostname or "") and parts.port != 0:
            return url
    except ValueError:
        pass
    raise ValueError("this is not an http:// or https:// address")


def _selector(css: str) -> str:
    import cssselect

    try:
        cssselect.HTMLTranslator().css_to_xpath(css)
    except cssselect.SelectorError as error:
        raise ValueError(f"this is not a CSS selector: {error}") from None
    return css


Text = Annotated[str, StringConstraints(min_length=1)]
Url = Annotated[str, AfterValidator(web_address)]
Selector = Annotated[str, AfterValidator(_selector)]


class Source(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, str_strip_whitespace=True, hide_input_in_errors=True, defer_build=True
    )

    name: Text
    type: Text
    competitor: Text | None = None
    full_text: bool = True
    timezone: ZoneInfo | None = None
    ignore_robots: bool = False

    target: ClassVar[tuple[str, ...]] = ()  # the settings that make it another source, with an empty memory
    obeys_robots: ClassVar[bool] = True  # robots.txt does not govern an API that is used with a key
    shares_links: ClassVar[bool] = False  # entries with one link may be different things
    credit: ClassVar[str | None] = None  # a line that the service's terms ask for wherever its results are used

    @property
    def address(self) -> str:
        """Where its requests go. Sources on one host take turns."""
        raise NotImplementedError

    @property
    def host(self) -> str:
        return host_of(self.address)

    @property
    def spacing(self) -> float:
        return 0

    def covers(self, competitor: str) -> bool:
        return self.competitor in (None, competitor)

    def searches(self, company: Company, language: str) -> bool:
        """Whether it could bring news of the company in the language."""
        return self.covers(company.name)

    def crawl(self, visit: "Visit") -> AsyncIterator[Entry]:
        """Yields what the source lists now, or raises Failure."""
        raise NotImplementedError


class Site(Source):
    """A source at an address that the user gives."""

    url: Url

    target: ClassVar[tuple[str, ...]] = ("url",)

    @property
    def address(self) -> str:
        return self.url


class Service(Source):
    """A source behind a service's API. A type gives its own defaults."""

    base_url: Url
    spacing_seconds: float = Field(0, ge=0)  # from one reply to the next request, whatever [network] says

    @property
    def address(self) -> str:
        return self.base_url

    @property
    def spacing(self) -> float:
        return self.spacing_seconds


def host_of(url: str) -> str:
    """With its port, and without any password."""
    return urlsplit(url).netloc.rpartition("@")[2].lower()


@cache
def type_names() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules(sources.__path__))


@cache
def source_type(name: str) -> type[Source]:
    """The Source class that scrapers/sources/NAME.py defines."""
    if name not in type_names():
        raise ValueError(f"{name!r} is not a type of source. The types are {', '.join(type_names())}")
    module = importlib.import_module(f"{sources.__name__}.{name}")
    own = (value for value in vars(module).values() if getattr(value, "__module__", None) == module.__name__)
    (found,) = (value for value in own if isinstance(value, type) and issubclass(value, Source))
    return found
