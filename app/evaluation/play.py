"""One conversation between an agent and a simulated shopper, under the benchmark's rules."""

import copy
import time
from collections.abc import Container
from typing import Any, Protocol

from attrs import evolve, frozen

from shopwalker import Agent, Session
from shopwalker.evaluation.expectations import unmet
from shopwalker.evaluation.samples import EvaluationSample, SampleKind
from shopwalker.evaluation.shoppers import Shopper
from shopwalker.retrieval.card import RANKS, hit_score


class Contestant(Protocol):
    """The benchmark's contract."""

    def reset(self, session_id: str, user_profile: dict[str, Any], /) -> None: ...

    def respond(self, session_id: str, user_message: str, turn: int, top_k: int, /) -> Any: ...


@frozen
class PlayedTurn:
    message: str
    counts: bool
    seconds: float
    reply: str = ""
    asked: str | None = None
    shown: tuple[str, ...] = ()
    tokens: tuple[int, ...] = (0, 0)
    error: str | None = None
    explain: Any = None


@frozen
class PlayedSample:
    id: str
    scenario: str
    target: str | None
    score: float
    hit_turn: int | None
    rank: int | None
    problems: tuple[str, ...]
    turns: tuple[PlayedTurn, ...]


def play(
    agent: Contestant,
    name: str,
    sample: EvaluationSample,
    shopper: Shopper,
    ids: Container[str],
    explain: bool = False,
) -> PlayedSample:
    """Play until the target is shown or the shopper stops. The agent knows the session only as `name`."""
    ours: Agent | None = agent if type(agent) is Agent else None
    agent.reset(name, copy.deepcopy(sample.profile))
    if ours and sample.labelled:
        return _converse(ours.session(name), sample, explain)
    turns: list[PlayedTurn] = []
    hit_turn = rank = None
    for number in range(1, shopper.turns + 1):
        message = shopper.say(number, turns[-1].asked if turns else None)
        started = time.perf_counter()
        try:
            reply = agent.respond(name, message, number, RANKS)
        except Exception as error:
            # The benchmark forgives a fault at the cost of the turn. In our own engine it would hide a bug.
            if ours:
                error.add_note(f"while playing {sample.id}, turn {number}: {message!r}")
                raise
            reply = error
        turn = _judged(
            PlayedTurn(message, number >= shopper.counts_from, time.perf_counter() - started), reply, ids
        )
        if ours and explain:
            turn = evolve(turn, explain=ours.session(name).explain(sample.target))
        turns.append(turn)
        if turn.counts and sample.target in turn.shown:
            hit_turn, rank = number, turn.shown.index(sample.target) + 1
            break
    problems = unmet(sample.expect, ours.session(name).snapshot()) if ours and sample.expect else []
    if sample.kind is SampleKind.CASES:
        score = float(not problems)
    elif hit_turn is None or rank is None:
        score = 0.0
    else:
        score = 1 / rank if sample.kind is SampleKind.REQUESTS else hit_score(hit_turn, rank)
    return PlayedSample(
        sample.id, sample.scenario, sample.target, score, hit_turn, rank, tuple(problems), tuple(turns)
    )


def _converse(session: Session, sample: EvaluationSample, explain: bool) -> PlayedSample:
    """A labelled conversation looks at whole replies, which the benchmark's form leaves out."""
    turns: list[PlayedTurn] = []
    problems: list[str] = []
    for number, labelled in enumerate(sample.labelled, 1):
        before, started = session.snapshot(), time.perf_counter()
        reply = session.say(labelled.say)
        turn = PlayedTurn(labelled.say, True, time.perf_counter() - started, reply.message)
        found = labelled.problems(reply, before, session.snapshot(), turns[-1].shown if turns else ())
        problems += [f"turn {number}: {problem}" for problem in found]
        asked = reply.question.attribute if reply.question else None
        shown = tuple(product.id for product in reply.products)
        turns.append(evolve(turn, asked=asked, shown=shown, explain=session.explain() if explain else None))
    return PlayedSample(
        sample.id, sample.scenario, None, float(not problems), None, None, tuple(problems), tuple(turns)
    )


def _judged(turn: PlayedTurn, reply: Any, ids: Container[str]) -> PlayedTurn:
    if isinstance(reply, Exception):
        return evolve(turn, error=f"{type(reply).__name__}: {reply}")
    if not isinstance(reply, dict) or not isinstance(reply.get("message"), str):
        return evolve(turn, error="the reply is not a dict with a text 'message'")

    def part(key: str, kind: type) -> Any:
        return reply[key] if isinstance(reply.get(key), kind) else kind()

    named = (r.get("parent_asin") if isinstance(r, dict) else r for r in part("recommendations", list))
    shown = [key for key in dict.fromkeys(str(name).strip() for name in named) if key in ids]
    usage = (part("usage", dict).get(key) for key in ("prompt_tokens", "completion_tokens"))
    return evolve(
        turn,
        reply=reply["message"],
        asked=part("ask_attribute", str) or None,
        shown=tuple(shown[:RANKS]),
        tokens=tuple(count if isinstance(count, int) else 0 for count in usage),
    )
