"""What a state case expects of the snapshot after its last turn."""

from collections.abc import Mapping
from typing import Any

STATUSES = {
    "wanted": ("hard", "soft"),
    **{status: (status,) for status in ("hard", "soft", "excluded", "contradicted", "retracted")},
}


def check_form(expect: Mapping[str, Any]) -> None:
    """Refuse an expectation that could be passed without being checked."""
    for key, value in expect.items():
        if key == "budget":
            if not isinstance(value, dict) or value.keys() - {"min", "max"}:
                raise ValueError(f"'budget' is an object with 'min' and 'max', not {value!r}")
        elif key != "declined" and key.removeprefix("not_") not in STATUSES:
            raise ValueError(f"unknown expectation {key!r}; use budget, declined, {', '.join(STATUSES)}")
        elif not isinstance(value, list) or not all(isinstance(word, str) for word in value):
            raise ValueError(f"{key!r} is a list of words, not {value!r}")


def unmet(expect: Mapping[str, Any], snapshot: Mapping[str, Any]) -> list[str]:
    """One sentence for each expectation that the snapshot does not meet."""
    problems = []
    for key, expected in expect.items():
        if key == "budget":
            if {"min": None, "max": None} | expected != snapshot["budget"]:
                problems.append(f"the budget should be {expected}, but is {snapshot['budget']}")
        elif key == "declined":
            problems += [
                f"{name} should be declined" for name in expected if name not in snapshot["declined"]
            ]
        else:
            status = key.removeprefix("not_")
            values = [fact["value"] for fact in snapshot["facts"] if fact["status"] in STATUSES[status]]
            should = "should" if key == status else "should not"
            problems += [
                f"{word!r} {should} be {status} ({status}: {', '.join(values) or 'nothing'})"
                for word in expected
                if any(word.lower() in value for value in values) != (key == status)
            ]
    return problems
