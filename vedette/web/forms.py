"""What an empty field means."""

from typing import Annotated

from fastapi import Depends, Request
from pydantic import BaseModel, model_validator


class Choices(BaseModel):
    """A page's filters. One that is left empty keeps its default."""

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: dict[str, str]) -> dict[str, str]:
        return {name: value for name, value in given.items() if value != ""}


async def _fields(request: Request) -> dict[str, str]:
    return {name: value for name, value in (await request.form()).items() if isinstance(value, str)}


# For forms in which an empty field erases, and a missing one changes nothing. FastAPI takes them for the same.
Fields = Annotated[dict[str, str], Depends(_fields)]
