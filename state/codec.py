"""Frozen values to and from plain data. The one module that knows cattrs."""

import json
from enum import Enum
from functools import cache
from math import isfinite
from types import UnionType
from typing import Any, TypeVar, get_args

import cattrs
from attrs import fields
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override
from cattrs.strategies import configure_tagged_union
from cattrs.v import format_exception

from shopwalker.state.acts import Act

T = TypeVar("T")
_ACT_NAMES = [kind.__name__ for kind in get_args(Act)]


class _WrongType(TypeError):
    pass


def _exactly(value: Any, kind: Any) -> Any:
    # cattrs would coerce, and read the text "false" as true.
    if (
        type(value) is kind
        or issubclass(kind, Enum)
        or (kind is float and type(value) is int)
        or (kind is str and isinstance(value, str))
    ):
        return kind(value)
    raise _WrongType(f"expected {kind.__name__}, not {value!r}")


def _words(value: Any, _: type) -> tuple[str, ...]:
    if not isinstance(value, list | tuple):
        raise _WrongType(f"expected a list, not {value!r}")
    return tuple(_exactly(word, str) for word in value)


@cache
def _converter() -> cattrs.Converter:
    converter = cattrs.Converter(forbid_extra_keys=True, unstruct_collection_overrides={tuple: list})
    for kind in (bool, int, float, str):
        converter.register_structure_hook(kind, _exactly)
    converter.register_structure_hook_func(lambda t: t == tuple[str, ...], _words)
    return converter


@cache
def _act_converter() -> cattrs.Converter:
    # Apart, because building the union's hooks would slow every start.
    converter = _converter().copy(omit_if_default=False)
    for kind in get_args(Act):
        unstored: Any = {each.name: override(omit=True) for each in fields(kind) if not each.eq}
        converter.register_structure_hook(kind, make_dict_structure_fn(kind, converter, **unstored))
        converter.register_unstructure_hook(kind, make_dict_unstructure_fn(kind, converter, **unstored))
    configure_tagged_union(Act, converter, tag_name="act", tag_generator=lambda act: act.__name__)
    return converter


def _cause(error: BaseException, kind: type | None) -> str:
    return str(error) if isinstance(error, _WrongType | ValueError) else format_exception(error, kind)


def _structure(converter: cattrs.Converter, data: Any, kind: Any) -> Any:
    try:
        return converter.structure(data, kind)
    except (cattrs.BaseValidationError, KeyError, TypeError, AttributeError) as error:
        causes = cattrs.transform_error(error, format_exception=_cause)
        raise ValueError("; ".join(c.replace(" @ $.", " at ").removesuffix(" @ $") for c in causes)) from None


def structure(data: Any, kind: type[T]) -> T:
    """Build `kind` from plain data, or raise a ValueError that names each wrong key."""
    built: T = _structure(_converter(), data, kind)
    return built


def unstructure(value: Any) -> Any:
    return _converter().unstructure(value)


def act_to_data(act: Act) -> dict[str, Any]:
    data: dict[str, Any] = _act_converter().unstructure(act, Act)
    return data


def act_from_data(data: Any) -> Act:
    if not isinstance(data, dict) or data.get("act") not in _ACT_NAMES:
        raise ValueError(f"an act is an object whose 'act' is one of {', '.join(_ACT_NAMES)}")
    act: Act = _structure(_act_converter(), data, Act)
    return act


@cache
def _field_types(kind: Any) -> list[tuple[str, tuple[Any, ...]]]:
    stored = (each for each in fields(kind) if each.eq)
    return [(f.name, get_args(f.type) if isinstance(f.type, UnionType) else (f.type,)) for f in stored]


def _plainly_storable(act: Act) -> bool:
    kind: type = type(act)
    for name, kinds in _field_types(kind):
        value = getattr(act, name)
        if type(value) not in kinds or (type(value) is float and not isfinite(value)):
            return False
    return True


def check_storable(act: Act) -> None:
    """Raise unless the act would come back from a stored log."""
    if _plainly_storable(act):
        return
    try:
        structure(json.loads(json.dumps(unstructure(act), allow_nan=False)), type(act))
    except (TypeError, ValueError) as error:
        raise ValueError(f"{act!r} could not be saved and restored: {error}") from None
