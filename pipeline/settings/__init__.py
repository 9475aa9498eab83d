"""vedette.toml, with the environment's VEDETTE_SECTION__KEY variables laid over it."""

import io
import tomllib
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self
from zoneinfo import ZoneInfo

from pydantic import Field, SecretStr, ValidationError, model_validator
from pydantic_core import ErrorDetails
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict, SettingsError

from pipeline.errors import UsageError
from pipeline.files import read_text
from pipeline.settings.competitors import Competitor
from pipeline.settings.delivery import Chat, Digest, Email, Recipient, Translation
from pipeline.settings.insights import Leads, Report
from pipeline.settings.model import Model
from pipeline.settings.operations import Retention, Schedule
from pipeline.settings.section import UTC_ZONE, Language, Text
from pipeline.settings.sources import Keys, Network, Source
from pipeline.settings.web import Web

FILE_NAME = "vedette.toml"
LIMIT_MB = 5


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="VEDETTE_",
        env_nested_delimiter="__",
        env_ignore_empty=True,
        extra="forbid",
        frozen=True,
        str_strip_whitespace=True,
        hide_input_in_errors=True,
    )

    timezone: ZoneInfo = UTC_ZONE
    languages: list[Language] = Field(min_length=1)
    interests: list[Text] = Field(min_length=1)
    database: SecretStr = SecretStr("")
    competitors: list[Competitor] = Field(min_length=1)
    sources: list[Source] = []
    network: Network = Network()
    keys: Keys = Keys()
    model: Model = Model()
    email: Email | None = None
    recipients: list[Recipient] = []
    digest: Digest = Digest()
    translation: Translation | None = None
    chats: list[Chat] = []
    web: Web = Web()
    leads: Leads = Leads()
    report: Report = Report()
    schedule: Schedule = Schedule()
    retention: Retention = Retention()

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        _refuse_repeats("competitor", (competitor.name for competitor in self.competitors))
        _refuse_repeats("source", (source.name for source in self.sources))
        _refuse_repeats("recipient", (recipient.email for recipient in self.recipients))
        _refuse_repeats("chat", (chat.name for chat in self.chats))
        known = {competitor.name for competitor in self.competitors}
        for entry in (*self.sources, *self.recipients, *self.chats):
            for name in (getattr(entry, "competitor", None), *(getattr(entry, "competitors", None) or ())):
                if name and name not in known:
                    raise ValueError(f"{name!r} is not the name of any [[competitors]] entry")
        return self


def _refuse_repeats(kind: str, names: Iterable[str]) -> None:
    for name, count in Counter(name.casefold() for name in names).items():
        if count > 1:
            raise ValueError(f"the {kind} {name!r} is listed {count} times")


def load_settings(path: Path) -> Settings:
    if not path.is_file():
        raise UsageError(f"There is no {FILE_NAME} in {path.parent}. Run `vedette init` there, or name a --home.")
    try:
        return parse_settings(tomllib.loads(io.StringIO(read_text(path, LIMIT_MB), newline=None).read()))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not valid TOML: {error}") from None


def parse_settings(values: dict[str, Any]) -> Settings:
    if hidden := [key for key in values if key.startswith("_")]:  # pydantic would take them as its own options
        raise UsageError(f"{FILE_NAME} needs a fix:\n  {hidden[0]}: unknown key")
    try:
        return Settings(**values)
    except ValidationError as error:
        raise UsageError("\n  ".join([f"{FILE_NAME} needs a fix:", *map(_describe, error.errors())])) from None
    except SettingsError as error:
        raise UsageError(f"A VEDETTE_ environment variable cannot be read: {error}") from None


def _describe(error: ErrorDetails) -> str:
    place = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in error["loc"]).lstrip(".")
    plainer = {"extra_forbidden": "unknown key", "missing": "this key is required"}
    message = plainer.get(error["type"], error["msg"].removeprefix("Value error, "))
    return f"{place}: {message}" if place else message
