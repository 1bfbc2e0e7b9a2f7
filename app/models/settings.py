"""The settings of the optional models. Each is off until it is switched on here."""

from attrs import field, frozen


@frozen
class SemanticSettings:
    enabled: bool = field(default=False, metadata={"part": False})


@frozen
class RerankSettings:
    enabled: bool = field(default=False, metadata={"part": False})


@frozen
class LlmSettings:
    enabled: bool = False
    base_url: str | None = None
    model: str | None = None
