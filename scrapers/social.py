"""A social network: one account's posts, or everyone's on some tags or on the competitors' names."""

import re
from typing import Annotated, ClassVar, Self

from pydantic import AfterValidator, model_validator

from scrapers.messages import Company
from scrapers.queries import Term
from scrapers.search import Search
from scrapers.source import Text


def _tag(typed: str) -> str:
    if not re.fullmatch(r'#?[^\s#"()/:@,.?]+', typed):
        raise ValueError(f"{typed!r} is not a hashtag such as robotics")
    return typed.removeprefix("#")


class Social(Search):
    account: Text | None = None
    tags: list[Annotated[str, AfterValidator(_tag)]] = []

    target: ClassVar[tuple[str, ...]] = ("account",)

    @model_validator(mode="after")
    def _reads_one_thing(self) -> Self:
        if self.account and self.tags:
            raise ValueError("give `account` or `tags`, and make a second source for the other")
        return self

    def terms(self, companies: list[Company]) -> list[Term]:
        if self.account:
            return [Term(self.account, self.account)]
        return [Term(f"#{tag}", f"#{tag}") for tag in dict.fromkeys(self.tags)] or super().terms(companies)

    def covers(self, competitor: str) -> bool:
        """Somebody else's account, or a trade's tag, is no watch on a competitor."""
        return super().covers(competitor) if self.by_name else self.competitor == competitor

    @property
    def by_name(self) -> bool:
        return not (self.account or self.tags)


def lines(*texts: str | None) -> str:
    return "\n".join(filter(None, texts))
