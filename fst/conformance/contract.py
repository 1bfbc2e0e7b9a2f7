"""Holds any agent with the benchmark's `reset` and `respond` to that contract, under arbitrary text."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count
from typing import Any, Protocol

from hypothesis import HealthCheck, Phase, Verbosity, given, settings
from hypothesis import seed as seeded
from hypothesis import strategies as st

ASKABLE = (
    None, "category", "material", "color", "size", "style", "brand", "budget", "feature", "use_case", "other",
)  # fmt: skip
_KEYS = {"message", "ask_attribute", "recommendations"}
_TURNS = 10
_LAW = "keeps-the-contract: No call raises, and every reply has the benchmark's shape."

# Random characters alone never get past an agent's parser, so most messages are made of a shopper's words.
_WORDS = (
    "I'm looking for", "A key requirement is:", "Actually, ignore my earlier preference.", "What I need is:",
    "For that, what matters is:", "I don't have a preference for", "but I'm still exploring", "no", "not",
    "and", "or", "any", "under", "instead", "undo", "start over", "yes", "the second one", "cheaper", "boots",
    "women's shoes", "dress", "leather", "cotton", "black", "color", "size", "10.5", "$80", "$", "1e999", "0",
    ";", ",", ".", "-", '"', "'", "(", "*", ":", "\\", "\n", "\0", "\ud800", "\U0001f45f", "\u9774",
)  # fmt: skip

PROFILES = st.fixed_dictionaries(
    {},
    optional={
        "purchase_frequency": st.text(max_size=20),
        "average_prior_rating": st.none() | st.floats(1, 5),
        "rating_style": st.text(max_size=20),
        "preference_tags": st.lists(
            st.sampled_from(["fit", "comfort", "style"]) | st.text(max_size=8), max_size=3
        ),
        "summary": st.text(max_size=40),
    },
)


class Agent(Protocol):
    def reset(self, session_id: str, user_profile: dict[str, Any], /) -> object: ...
    def respond(self, session_id: str, user_message: str, turn: int, top_k: int, /) -> Any: ...


class ContractBroken(AssertionError):
    pass


def messages(words: Iterable[str] = ()) -> st.SearchStrategy[str]:
    """Empty, random, very long, and shopper-like text, which also uses `words`."""
    piece = st.sampled_from([*_WORDS, *words])
    phrases = st.lists(piece | piece.map(str.upper) | st.text(max_size=5), max_size=10).map(" ".join)
    return st.one_of(phrases, phrases.map(str.strip), st.text(), phrases.map(lambda text: f"{text} " * 100))


def check_agent(
    agent: Agent,
    catalog_ids: Collection[str] | None = None,
    *,
    words: Sequence[str] = (),
    examples: int = 100,
    seed: int = 0,
) -> None:
    """Play interleaved sessions, and raise `ContractBroken` with the shortest conversation that fails."""
    known = None if catalog_ids is None else frozenset(catalog_ids)
    serial = count()
    script = st.lists(st.tuples(st.integers(0, 1), messages(words)), min_size=1, max_size=_TURNS)

    @seeded(seed)
    @settings(
        max_examples=examples,
        deadline=None,
        database=None,
        verbosity=Verbosity.quiet,
        phases=[Phase.generate, Phase.shrink],
        report_multiple_bugs=False,
        print_blob=False,
        suppress_health_check=list(HealthCheck),
    )
    @given(PROFILES, script)
    def conversation(profile: dict[str, Any], said: list[tuple[int, str]]) -> None:
        sessions = [f"conformance-{next(serial)}" for _ in range(2)]
        turns = [count(1) for _ in sessions]
        told = [f"both sessions have the profile {profile!r}"]
        try:
            for session in sessions:
                _call(agent, "reset", session, dict(profile))
            for speaker, text in said:
                turn = next(turns[speaker])
                told.append(f"session {'AB'[speaker]}, turn {turn}: {text!r}")
                for fault in _faults(_call(agent, "respond", sessions[speaker], text, turn, 10), known):
                    raise ContractBroken(f"{fault}, in the reply to {text!r}")
        except ContractBroken as broken:
            message = "\n  ".join([f"{_LAW}\n{broken}\nThe conversation:", *told])
            raise ContractBroken(message) from broken.__cause__

    conversation()


def _call(agent: Agent, method: str, *arguments: object) -> Any:
    try:
        return getattr(agent, method)(*arguments)
    except Exception as error:
        raise ContractBroken(f"{method}{arguments!r} raised {error!r}") from error


def _faults(reply: Any, known: frozenset[str] | None) -> Iterator[str]:
    if not isinstance(reply, dict) or not _KEYS <= reply.keys() <= _KEYS | {"usage"}:
        yield f"{reply!r} is no dict of message, ask_attribute, recommendations and perhaps usage"
        return
    if not isinstance(reply["message"], str):
        yield f"the message {reply['message']!r} is not text"
    if reply["ask_attribute"] not in ASKABLE:
        yield f"ask_attribute {reply['ask_attribute']!r} is not one of the benchmark's"
    yield from _page_faults(reply["recommendations"], known)
    usage = reply.get("usage", {"prompt_tokens": 0, "completion_tokens": 0})
    counts = isinstance(usage, dict) and usage.keys() == {"prompt_tokens", "completion_tokens"}
    if not counts or not all(type(tokens) is int and tokens >= 0 for tokens in usage.values()):
        yield f"the usage {usage!r} is not a count of prompt_tokens and of completion_tokens"
    try:
        json.dumps(reply, allow_nan=False)
    except (TypeError, ValueError) as error:
        yield f"it is not plain JSON data: {error}"


def _page_faults(page: Any, known: frozenset[str] | None) -> Iterator[str]:
    def well_formed(entry: Any) -> bool:
        keys = isinstance(entry, dict) and entry.keys() <= {"parent_asin", "score"}
        return keys and isinstance(entry.get("parent_asin"), str)

    if not isinstance(page, list) or not all(map(well_formed, page)):
        yield f"the recommendations {page!r} are no list of {{'parent_asin': text}}"
        return
    ids = [entry["parent_asin"] for entry in page]
    if len(ids) > 10:
        yield f"there are {len(ids)} recommendations, more than top_k"
    if len(set(ids)) < len(ids):
        yield "a product is recommended twice"
    if known is not None and (unknown := [each for each in ids if each not in known]):
        yield f"{unknown[0]!r} is not in the catalog"
