"""What every part of vedette.toml shares."""

import re
from typing import Annotated
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BaseModel, ConfigDict, StringConstraints


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True, hide_input_in_errors=True)


def _language(code: str) -> str:
    if not (match := re.fullmatch(r"([a-z]{2,3})(?:[-_]([a-z0-9]{2,4}))?", code.lower())):
        raise ValueError(f"{code!r} is not a language code such as en, de or pt-BR")
    language, variant = match.groups()
    return f"{language}-{variant.title() if len(variant) == 4 else variant.upper()}" if variant else language


def _address(address: str) -> str:
    if not re.fullmatch(r'[^\s@<>,;"]+@[^\s@<>,;"]+', address):
        raise ValueError(f"{address!r} is not an e-mail address")
    return address.lower()


Text = Annotated[str, StringConstraints(min_length=1)]
Language = Annotated[str, AfterValidator(_language)]
Address = Annotated[str, AfterValidator(_address)]
UTC_ZONE = ZoneInfo("UTC")
