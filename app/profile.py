"""A shopper's profile as the acts that open a conversation."""

from collections.abc import Mapping
from typing import Any

from shopwalker.state import Bind, Source, Vocabulary
from shopwalker.state.schema import BUDGET, TEXT

_MOST = 20  # facts that a profile gives
_CONFIDENCE = 0.3


def tastes(profile: Mapping[str, Any], vocabulary: Vocabulary) -> list[Bind]:
    """A profile is a hint, so whatever in it we cannot use is passed over."""
    lists = [profile.get(name) for name in ("preferences", "preference_tags")]
    preferences, tags = (entries if isinstance(entries, list | tuple) else () for entries in lists)
    named = [(each.get("attribute"), each.get("value")) for each in preferences if isinstance(each, Mapping)]
    return [
        Bind(attribute, value.lower()[:80], _CONFIDENCE, source=Source.PROFILE)
        for attribute, value in [*named, *((TEXT, tag) for tag in tags)][:_MOST]
        if isinstance(value, str) and attribute in vocabulary.attributes and attribute != BUDGET
    ]
