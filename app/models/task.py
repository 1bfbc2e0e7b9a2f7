"""One question to a language model, with the check that its answer must pass."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, TypeVar

from attrs import frozen

T = TypeVar("T")
Shape = Mapping[str, Any]  # a JSON Schema
STRING: Shape = {"type": "string"}


@frozen
class Task(Generic[T]):
    """Only `data` holds text of shoppers or listings. `check` raises for an answer that is not to be used."""

    name: str
    instructions: str
    data: Mapping[str, Any]
    answer: Shape
    check: Callable[[Any], T]


def record(**properties: Shape) -> Shape:
    """The API's strict mode wants every property required, and no others allowed."""
    return {
        "type": "object",
        "properties": properties,
        "required": [*properties],
        "additionalProperties": False,
    }


def choice(options: Iterable[str]) -> Shape:
    return {"type": "string", "enum": list(options)}


def array(items: Shape, least: int, most: int) -> Shape:
    return {"type": "array", "items": items, "minItems": least, "maxItems": most}
