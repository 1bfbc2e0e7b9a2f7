"""The settings of the optional models. Each is off until it is switched on here."""

from urllib.parse import urlsplit

from attrs import field, frozen, validators

from shopwalker.retrieval.settings import weight

_SHORT_LIST = [validators.ge(2), validators.le(200)]


@frozen
class SemanticSettings:
    enabled: bool = field(default=False, metadata={"part": False})
    model: str = "intfloat/e5-small-v2"  # a name on the Hugging Face hub, or a folder
    # What the model was trained to find before each kind of text.
    request_prefix: str = "query: "
    listing_prefix: str = "passage: "
    buying: float = weight(3.3, 1.0, 8.0)  # what a standard deviation of similarity is worth
    browsing: float = weight(3.8, 1.0, 8.0)  # likewise while browsing
    most: float = weight(12.0, 6.0, 20.0)  # the bound of the term
    # The share of what a product is, against what it is like.
    kind: float = field(default=0.6, validator=[validators.ge(0), validators.le(1)])
    # Of a catalog with more products only a sample is embedded, and the vectors are estimated from that.
    exact_up_to: int = field(default=10_000, validator=validators.ge(0))


@frozen
class RerankSettings:
    enabled: bool = field(default=False, metadata={"part": False})
    model: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    depth: int = field(default=10, validator=_SHORT_LIST)
    logit: float = weight(0.8, 0.0, 4.0)  # what a point of the model's score is worth
    most: float = weight(12.0, 4.0, 20.0)  # the bound of the term


@frozen
class LlmSettings:
    enabled: bool = False
    base_url: str | None = None
    model: str | None = None
    key_variable: str = "OPENAI_API_KEY"  # the environment variable that holds the key, if one is needed
    # These three are sent only when set, as each is refused by some models.
    temperature: float | None = field(
        default=None, validator=validators.optional([validators.ge(0), validators.le(2)])
    )
    max_tokens: int | None = field(
        default=None, kw_only=True, validator=validators.optional(validators.ge(1))
    )
    reasoning_effort: str | None = field(default=None, kw_only=True)
    read: bool = True
    rewrite: bool = False
    reorder: bool = False
    seconds: float = field(default=3.0, validator=[validators.gt(0), validators.le(3600)])  # for one turn
    failures: int = field(default=3, validator=validators.ge(1))  # in a row, before the endpoint gets a rest
    rest_seconds: float = field(default=60.0, validator=validators.ge(0))

    def __attrs_post_init__(self) -> None:
        if self.enabled and not (self.base_url and self.model):
            raise ValueError("llm.enabled needs llm.base_url and llm.model: there is no default endpoint")
        if self.enabled and urlsplit(self.base_url or "").scheme not in ("http", "https"):
            raise ValueError("llm.base_url must start with http:// or https://")
