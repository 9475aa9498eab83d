"""[email], [[recipients]], [digest], [translation] and [[chats]]"""

from datetime import date
from email.headerregistry import Address as Mailbox
from email.utils import parseaddr
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated, Literal, Self, get_args
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, model_validator

from pipeline.settings.section import Address, Language, Section, Text

LONGEST_DIGEST = 50

Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)
DAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower().rpartition(".")[2] == "localhost"


def _weekday(name: object) -> object:
    typed = str(name).strip().lower()
    return typed[:3] if any(day.startswith(typed) for day in DAY_NAMES) else name


def web_address(address: str) -> str:
    parts = urlsplit(address)
    if parts.scheme not in ("http", "https") or not parts.hostname or not address.isprintable():
        raise ValueError("give an address that starts with https:// or http://")
    return address


def _mailbox(sender: str) -> str:
    user, _, domain = parseaddr(sender)[1].partition("@")
    if not (user and domain and user.isascii() and sender.isprintable()):
        raise ValueError("give an address such as vedette@example.com or Vedette <vedette@example.com>")
    domain.encode("idna")  # raises a ValueError that names the fault
    return sender


Url = Annotated[str, AfterValidator(web_address)]
Length = Annotated[int, Field(ge=1, le=LONGEST_DIGEST)]


class OAuth(Section):
    provider: Literal["microsoft", "google"]
    client_id: Text
    client_secret: SecretStr = SecretStr("")
    refresh_token: SecretStr = SecretStr("")
    tenant: Text | None = None
    token_url: Url | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.provider == "microsoft" and not (self.tenant or self.token_url):
            raise ValueError("Microsoft 365 needs the tenant")
        return self


class Email(Section):
    host: Text
    port: int | None = Field(None, ge=1, le=65535)  # default: by `security`
    security: Literal["starttls", "tls", "none"] = "starttls"
    sender: Annotated[str, AfterValidator(_mailbox)]
    username: Text | None = None  # default: the sender's address
    password: SecretStr = SecretStr("")
    oauth: OAuth | None = None
    ca_file: Path | None = None
    timeout_seconds: float = Field(60, gt=0)

    @property
    def mailbox(self) -> Mailbox:
        name, address = parseaddr(self.sender)
        user, _, domain = address.rpartition("@")
        return Mailbox(name or "Vedette", user, domain.encode("idna").decode())


class Taste(Section):
    """What a digest holds and when it comes. An empty value stands for the default."""

    competitors: list[Text] = []
    interests: list[Annotated[Text, Field(max_length=500)]] = Field([], max_length=50)
    languages: list[Language] = []
    length: Length | None = None
    days: list[Annotated[Weekday, BeforeValidator(_weekday)]] = []
    paused_until: date | None = None  # the first day with a digest again


class Recipient(Taste):
    email: Address


class Digest(Section):
    length: Length = 12
    near_misses: int = Field(5, ge=0, le=20)
    random_places: int = Field(2, ge=0, le=10)


class Translation(Section):
    service: Literal["libretranslate", "deepl", "openai"]
    url: Url | None = None
    key: SecretStr = SecretStr("")
    model: Text | None = None
    timeout_seconds: float = Field(30, gt=0)  # for all of a run's translations together

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.service != "deepl" and not self.url:
            raise ValueError(f"{self.service} needs the server's url")
        if self.service == "openai" and not self.model:
            raise ValueError("openai needs a model")
        return self


class Chat(Taste):
    name: Text
    type: Literal["slack", "teams"]
    url: SecretStr = SecretStr("")
    url_variable: Text | None = None  # the environment variable that holds the url

    @model_validator(mode="after")
    def _one_address(self) -> Self:
        if bool(self.url) == bool(self.url_variable):
            raise ValueError("give either url or url_variable")
        if self.url:
            web_address(self.url.get_secret_value())
        return self
