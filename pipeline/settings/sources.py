"""[[sources]], [network] and [keys]"""

import re
from contextlib import suppress
from ipaddress import ip_network
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, SerializeAsAny

from pipeline.settings.section import Section
from scrapers import source


def parse_source(values: Any) -> Any:
    """Each type has settings of its own."""
    if not isinstance(values, dict):
        return values
    if "type" not in values:
        raise ValueError(f"`type` is required: one of {', '.join(source.type_names())}")
    return source.source_type(str(values["type"]).strip()).model_validate(values)


def _allowed(entry: str) -> str:
    with suppress(ValueError):
        ip_network(entry, strict=False)
        return entry
    if not re.fullmatch(r"[\w.-]+", entry):
        raise ValueError(f"{entry!r} is not an IP address, a range such as 10.1.0.0/16, or a host name")
    return entry


Source = Annotated[SerializeAsAny[source.Source], BeforeValidator(parse_source)]


class Network(Section):
    allow_private: list[Annotated[str, AfterValidator(_allowed)]] = []
    delay_seconds: float = Field(1, ge=0, le=600)
    contact: str = Field("", pattern=r"^[ -~]*$", max_length=200)  # goes into a header, so plain ASCII


class Keys(Section):
    """A source type asks for one by its name here."""

    brave: SecretStr | None = None
    x: SecretStr | None = None
    bluesky: SecretStr | None = None
    mastodon: SecretStr | None = None
