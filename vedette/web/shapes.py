"""What the API takes and gives."""

from datetime import datetime
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StringConstraints

from pipeline import stories
from pipeline.store.labels import Verdict

Text = Annotated[str, StringConstraints(min_length=1, max_length=8000, pattern=r"^[^\x00]*$")]


class Problem(BaseModel):
    detail: str


class Vote(BaseModel):
    author: str
    verdict: Verdict
    at: datetime


class Link(BaseModel):
    url: str
    title: str
    publisher: str
    language: str | None


class Story(BaseModel):
    """One piece of news, however many publishers carried it."""

    id: int
    thread: int = Field(description="Shared by the turns of one story, such as talks and then a deal.")
    is_update: bool
    url: str = Field(description="A `urn:` for an item with no link.")
    title: str
    extract: str
    language: str | None
    translated_title: str | None = Field(description="Only where a digest or a page has had it translated.")
    translated_extract: str | None
    date: datetime = Field(description="Published, or else first seen.")
    source: str
    publisher: str
    competitors: list[str]
    score: float = Field(description="From 0 to 1.")
    predicted: bool = Field(description="Whether the score reaches the model's threshold.")
    reasons: list[str]
    interest: str | None
    also_in: list[Link]
    votes: list[Vote]

    @classmethod
    def of(cls, story: stories.Story) -> Self:
        return cls.model_validate(vars(story) | {"id": story.development, "thread": story.story}, from_attributes=True)


class Stories(BaseModel):
    stories: list[Story]


class StoryPage(Stories):
    next: str | None = Field(description="Pass it as `after` for the next page.")


class NewVote(BaseModel):
    model_config = ConfigDict(extra="forbid")

    verdict: Verdict
    competitor: Text | None = Field(None, description="For `wrong_company`, where the story names several.")


class NewLabel(BaseModel):
    model_config = ConfigDict(extra="forbid")

    url: Text
    relevant: StrictBool | None = Field(description="Null withdraws the label.")


class Labelled(BaseModel):
    items: int


class Label(BaseModel):
    id: int
    url: str
    title: str
    story_id: int | None
    author: str
    verdict: Verdict | None = Field(description="Null where the author withdrew their vote.")
    at: datetime


class LabelPage(BaseModel):
    labels: list[Label]
    next: int | None = Field(description="Pass it as `after` for the next page.")
