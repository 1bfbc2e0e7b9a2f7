"""What an agent is tested on: sessions, first requests and state cases, read from a file or drawn."""

import json
import random
from collections.abc import Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Any

from attrs import field, fields_dict, frozen

from shopwalker.evaluation.expectations import check_form
from shopwalker.evaluation.labels import LabelledTurn
from shopwalker.retrieval.product import Product
from shopwalker.state.codec import structure

# The benchmark's mix, in twentieths.
SCENARIOS = {"buying": 8, "browsing": 8, "intent_override": 3, "boundary": 1}
PLAIN_PROFILE: dict[str, Any] = {
    "purchase_frequency": "no prior purchases",
    "average_prior_rating": None,
    "rating_style": "unknown",
    "preference_tags": [],
    "summary": "",
}


class SampleKind(StrEnum):
    SESSIONS = "sessions"
    REQUESTS = "requests"
    CASES = "cases"


@frozen
class ChangeOfMind:
    """The turn on which shoppers change their mind. A script has only `message`."""

    turn: int
    message: str
    old_value: str = ""
    new_value: str = ""


@frozen
class Card:
    """What a quoting shopper knows of the target, when the session file spells it out."""

    hard: tuple[str, ...]
    soft: tuple[str, ...]


@frozen
class Script:
    opening: str
    answers: tuple[tuple[str, str], ...]
    nothing: str
    nudge: str


@frozen
class EvaluationSample:
    """One row of a file. A request or a case has `lines`, said in order whatever the agent replies."""

    kind: SampleKind
    id: str
    scenario: str
    target: str | None = None
    profile: dict[str, Any] = PLAIN_PROFILE
    card: Card | None = None
    script: Script | None = None
    change: ChangeOfMind | None = None
    lines: tuple[str, ...] = ()
    expect: Mapping[str, Any] = field(factory=dict)
    labelled: tuple[LabelledTurn, ...] = ()  # of a case that is checked turn by turn


def read_samples(path: Path) -> list[EvaluationSample]:
    """Read a JSON Lines file whose rows are all of one kind."""
    samples: list[EvaluationSample] = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        if not line.strip():
            continue
        try:
            sample = _sample(json.loads(line), number)
        except KeyError as error:
            raise ValueError(f"{path}, line {number}: {error} is missing") from None
        except json.JSONDecodeError as error:
            raise ValueError(f"{path}, line {number}: not one JSON object a line ({error.msg})") from None
        except (ValueError, TypeError) as error:
            raise ValueError(f"{path}, line {number}: {error}") from None
        if samples and sample.kind is not samples[0].kind:
            raise ValueError(f"{path}, line {number}: {sample.kind} cannot be mixed with {samples[0].kind}")
        samples.append(sample)
    if not samples:
        raise ValueError(f"{path} holds no sessions")
    return samples


def draw_samples(products: Sequence[Product], count: int, targets: str, seed: int) -> list[EvaluationSample]:
    """Sessions in the benchmark's mix of scenarios, their targets drawn by rating count or evenly."""
    rng = random.Random(seed)
    weights = [max(p.rating_count, 1) for p in products] if targets == "popular" else None
    scenarios = rng.sample(list(SCENARIOS), counts=[n * -(-count // 20) for n in SCENARIOS.values()], k=count)
    drawn = zip(scenarios, rng.choices(products, weights, k=count), strict=True)
    return [
        EvaluationSample(SampleKind.SESSIONS, f"{targets}_{seed}_{number:04}", scenario, product.id)
        for number, (scenario, product) in enumerate(drawn)
    ]


def _sample(row: Any, number: int) -> EvaluationSample:
    if not isinstance(row, dict) or not row.keys() & {"ground_truth", "expect", "target", "turns"}:
        raise ValueError(
            "a row needs 'ground_truth' (a session), 'target' (a request) or 'expect' (a case), "
            "or labelled 'turns' (a conversation)"
        )
    if "ground_truth" in row:
        return _session(row)
    name = str(row.get("id", f"line {number}"))
    if "expect" in row:
        check_form(_get(row, "expect", dict))
        lines = tuple(_get(row, "turns", list))
        if not lines:
            raise ValueError("'turns' is empty")
        if not all(isinstance(line, str) for line in lines):
            raise ValueError(
                "beside 'expect', 'turns' is a list of texts; a labelled turn has 'state' instead"
            )
        return EvaluationSample(
            SampleKind.CASES, name, str(row.get("kind", "case")), lines=lines, expect=row["expect"]
        )
    if "target" not in row:
        return _conversation(row, name)
    return EvaluationSample(
        SampleKind.REQUESTS, name, "request", str(row["target"]), lines=(_get(row, "text", str),)
    )


def _conversation(row: dict[str, Any], name: str) -> EvaluationSample:
    turns = _get(row, "turns", list)
    if not turns or not all(isinstance(turn, dict) for turn in turns):
        raise ValueError("without 'expect', 'turns' is a list of objects, each with 'say' and its labels")
    if strays := sorted(row.keys() & fields_dict(LabelledTurn).keys()):
        raise ValueError(f"{strays[0]!r} belongs in one of the 'turns'; beside them it would check nothing")
    labelled = tuple(structure(turn, LabelledTurn) for turn in turns)
    if all(turn == LabelledTurn(turn.say, may=turn.may) for turn in labelled):
        raise ValueError("no turn has a label, so the conversation could not fail")
    lines = tuple(turn.say for turn in labelled)
    return EvaluationSample(
        SampleKind.CASES, name, str(row.get("kind", "conversation")), lines=lines, labelled=labelled
    )


def _session(row: dict[str, Any]) -> EvaluationSample:
    scenario = _get(row, "scenario_type", str)
    card = script = change = None
    if "script" in row:
        given = _get(row, "script", dict)
        answers = tuple(
            (_get(a, "attribute", str), _get(a, "say", str)) for a in _get(given, "answers", list)
        )
        opening, nothing, nudge = (_get(given, key, str) for key in ("opening", "nothing", "nudge"))
        script = Script(opening, answers, nothing, nudge)
        if given.get("change"):
            change = ChangeOfMind(_change_turn(given["change"]), _get(given["change"], "say", str))
    elif "intent_card" in row and "behavior" in row:
        given = _get(row, "intent_card", dict)
        card = Card(_texts(given, "hard_constraints"), _texts(given, "soft_preferences"))
        if scenario == "intent_override":
            override = _get(_get(row, "behavior", dict), "override", dict)
            words = (_get(override, key, str) for key in ("message", "old_value", "new_value"))
            change = ChangeOfMind(_change_turn(override), *words)
    target = str(_get(row, "ground_truth", dict)["parent_asin"])
    profile = row.get("user_profile", PLAIN_PROFILE)
    return EvaluationSample(
        SampleKind.SESSIONS, str(row["sample_id"]), scenario, target, profile, card, script, change
    )


def _change_turn(change: Any) -> int:
    turn: int = _get(change, "turn", int)
    if turn < 2:
        raise ValueError(f"a change comes on turn 2 or later, not on turn {turn}")
    return turn


def _get(row: Any, key: str, kind: type) -> Any:
    if not isinstance(row, dict):
        raise TypeError(f"expected an object with {key!r}, not {row!r}")
    if not isinstance(row[key], kind):
        raise TypeError(f"{key!r} must be of type {kind.__name__}, not {row[key]!r}")
    return row[key]


def _texts(row: Any, key: str) -> tuple[str, ...]:
    return tuple(map(str, _get(row, key, list)))
