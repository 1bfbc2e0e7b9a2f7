"""The JSON that the service takes and gives, for validation and the OpenAPI description."""

from typing import Annotated, Any, get_args

from pydantic import BaseModel, ConfigDict, Field

from shopwalker.state.acts import ShopperAct

Name = Annotated[str, Field(min_length=1, max_length=200)]


class _Body(BaseModel):
    def __init_subclass__(cls) -> None:
        # The OpenAPI description, and so each client generated from it, names a body without the suffix.
        cls.__name__ = cls.__qualname__ = cls.__name__.removesuffix("Body")


class _Request(_Body):
    model_config = ConfigDict(extra="forbid", strict=True)


class _Response(_Body):
    model_config = ConfigDict(extra="allow")


class FactBody(_Request):
    attribute: Name
    value: str = Field(min_length=1)


class ProfileBody(_Body):
    """The benchmark's user profile, and values that the shopper is known to like."""

    model_config = ConfigDict(extra="allow")
    preferences: list[FactBody] = []


class StartBody(_Request):
    profile: ProfileBody | None = None
    shopper: Name | None = Field(
        default=None, description="Your own id for the shopper. Needs the operator's token."
    )


class MessageBody(_Request):
    text: str = Field(examples=["boots, no leather, under $80"])


class ActBody(_Body):
    """One of the shopper's acts: its name, with its fields beside it."""

    model_config = ConfigDict(extra="allow")
    act: str = Field(json_schema_extra={"enum": [act.__name__ for act in get_args(ShopperAct)]})


class ActsBody(_Request):
    acts: list[ActBody] = Field(
        min_length=1, examples=[[{"act": "Bind", "attribute": "color", "value": "red"}]]
    )
    text: str = Field(default="", description="Stands for the acts in the transcript, and is not read")


class StartedBody(_Body):
    id: str


class ProblemBody(_Body):
    detail: str


class HealthBody(_Body):
    status: str
    products: int
    catalog: str = Field(description="A digest of the catalog being served")
    catalog_problem: str | None = Field(None, description="Why the catalog is out of date, if it is")


class QuestionBody(_Response):
    attribute: str
    text: str
    options: list[str] = Field(description="Sending one as a message answers the question")


class WhyBody(_Response):
    meets: list[str]
    misses: list[str]
    unconfirmed: list[str]


class ProductBody(_Response):
    id: str
    title: str
    price: float | None
    currency: str | None
    url: str | None
    image: str | None
    why: WhyBody
    brand: str | None = None
    kind: str | None = None
    options: dict[str, str] = Field(default={}, description="Those of the variant that fits")
    was: float | None = Field(default=None, description="The price before a sale")


class AnswerBody(_Response):
    product: str | None = Field(description="None for the shop or its range")
    about: str
    verdict: str = Field(description="`yes`, `no`, `value` or `unknown`")
    text: str
    source: str | None = Field(description="The listing's own words")


class DifferenceBody(_Response):
    name: str
    values: list[str | None]


class ComparisonBody(_Response):
    products: list[str]
    titles: list[str]
    rows: list[DifferenceBody]


class CartLineBody(_Response):
    product: str
    title: str
    variant: str | None
    sku: str | None
    quantity: int
    price: float | None = Field(description="Of one, in the catalog now")
    available: bool
    change: str | None = Field(description="What is different since the line was added")


class CartBody(_Response):
    lines: list[CartLineBody]
    total: float | None
    currency: str | None


class ReplyBody(_Response):
    message: str
    understood: bool
    question: QuestionBody | None
    products: list[ProductBody]
    # A transcript may hold replies from before these existed.
    fitting: int | None = Field(default=None, description="How many products in stock meet every firm wish")
    answers: list[AnswerBody] = []
    comparison: ComparisonBody | None = None
    cart: CartBody | None = None
    checkout: bool = Field(default=False, description="The shopper asks to pay: hand the cart to the shop")


class SnapshotBody(_Response):
    phase: str
    turn: int
    budget: dict[str, float | None]
    declined: list[str]
    facts: list[dict[str, Any]]
    needs: list[dict[str, Any]]
    cart: list[dict[str, Any]]


class ExchangeBody(_Body):
    request: dict[str, Any] = Field(description="Its `text`, its `acts`, or the fact that it `removed`")
    reply: ReplyBody


class TranscriptBody(_Body):
    turns: list[ExchangeBody]
    said: list[str] = Field(description="The request of each of those turns, in words")
    phase: str
    needs: list[dict[str, Any]] = Field(description="Each with its `number`, `status`, `name` and `in_focus`")
    facts: list[dict[str, str]] = Field(description="Every fact in force, the budget and free words included")
    rows: list[dict[str, Any]] = Field(description="The rows that the latest turn fired")


class PreferenceBody(_Body):
    attribute: str
    value: str
    why: str = Field(description="`habit` or `repeated`")


class ShopperBody(_Body):
    preferences: list[PreferenceBody]
