"""Numbers written in words. The one module that knows text2num."""

from collections.abc import Sequence
from contextlib import suppress


def spelled_number(words: Sequence[str]) -> tuple[int, float | None]:
    """How many of the first `words` spell one number, and that number."""
    from text_to_num import text2num  # type: ignore[import-untyped]

    for length in range(len(words), 0, -1):
        if words[length - 1] != "and" and all(word.isalpha() for word in words[:length]):
            with suppress(ValueError):
                return length, float(text2num(" ".join(words[:length]), "en"))
    return 1, None
