"""The JSON that the service takes and gives, for validation and the OpenAPI description."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

Name = Annotated[str, Field(min_length=1, max_length=200)]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _Answer(BaseModel):
    model_config = ConfigDict(extra="allow")


class Fact(_Request):
    attribute: Name
    value: str = Field(min_length=1)


class Profile(BaseModel):
    """The benchmark's user profile, and values that the shopper is known to like."""

    model_config = ConfigDict(extra="allow")
    preferences: list[Fact] = []


class Start(_Request):
    profile: Profile | None = None
    shopper: Name | None = Field(
        default=None, description="Your own id for the shopper. Needs the operator's token."
    )


class Message(_Request):
    text: str = Field(examples=["boots, no leather, under $80"])


class Started(BaseModel):
    id: str


class Problem(BaseModel):
    detail: str


class Health(BaseModel):
    status: str
    products: int
    catalog: str = Field(description="A digest of the catalog being served")


class Question(_Answer):
    attribute: str
    text: str
    options: list[str] = Field(description="Sending one as a message answers the question")


class Why(_Answer):
    meets: list[str]
    misses: list[str]
    unconfirmed: list[str]


class Product(_Answer):
    id: str
    title: str
    price: float | None
    currency: str | None
    url: str | None
    image: str | None
    why: Why


class Reply(_Answer):
    message: str
    understood: bool
    question: Question | None
    products: list[Product]


class Snapshot(_Answer):
    phase: str
    turn: int
    budget: dict[str, float | None]
    declined: list[str]
    facts: list[dict[str, Any]]


class Exchange(BaseModel):
    request: dict[str, Any] = Field(description="Its `text`, or the fact that it `removed`")
    reply: Reply


class Transcript(BaseModel):
    turns: list[Exchange]
    phase: str
    facts: list[dict[str, str]] = Field(description="Every fact in force, the budget and free words included")
    rows: list[dict[str, Any]] = Field(description="The rows that the latest turn fired")


class Preference(BaseModel):
    attribute: str
    value: str
    why: str = Field(description="`habit` or `repeated`")


class Shopper(BaseModel):
    preferences: list[Preference]
