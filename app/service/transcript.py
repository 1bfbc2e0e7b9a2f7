"""A conversation as a page draws it, with the words for its facts and needs."""

from typing import Any

from shopwalker.fst import Dialogue
from shopwalker.policy.wording import describe
from shopwalker.state import Fact, State, Status
from shopwalker.state.needs import Need
from shopwalker.state.schema import CATEGORY, TEXT


def transcript(turns: list[dict[str, Any]], dialogue: Dialogue, currency: str | None) -> dict[str, Any]:
    state = dialogue.state
    return {
        "turns": [{"request": t["request"], "reply": t["reply"]} for t in turns],
        "said": [said(turn) for turn in turns],
        "phase": state.phase_label or state.phase,
        "needs": [
            {
                "number": need.number,
                "status": need.status,
                "in_focus": need.number == state.focus,
                "name": _name(state, need, currency),
            }
            for need in state.needs
        ],
        "facts": [
            {
                "attribute": fact.attribute,
                "value": fact.value,
                "status": fact.status,
                "source": fact.source,
                "label": describe(fact, currency),
            }
            for fact in state.facts
            if fact.status is not Status.RETRACTED
        ],
        "rows": [fired.to_data() for fired in dialogue.fired],
    }


def said(turn: dict[str, Any]) -> str:
    """The shopper's side of a stored turn, in words."""
    request = turn["request"]
    if removed := request.get("removed"):
        currency = next((product["currency"] for product in turn["reply"]["products"]), None)
        return f"Removed \u201c{describe(Fact(removed['attribute'], removed['value']), currency)}\u201d"
    return str(request["text"] or ", ".join(act["act"] for act in request.get("acts", ())))


def demands(state: State, currency: str | None) -> list[str]:
    """What a product has to be to fit, in an order that is the same for whoever asks for the same."""
    firm = [f for f in state.facts if f.status in (Status.HARD, Status.EXCLUDED) and f.attribute != TEXT]
    firm.sort(key=lambda fact: (fact.attribute != CATEGORY, fact.attribute, fact.value))
    return [describe(fact, currency) for fact in firm]


def _name(state: State, need: Need, currency: str | None) -> str:
    wishes = state.wishes(need)
    telling = wishes.wanted(CATEGORY) or wishes.wanted()[:1]
    return " or ".join(describe(fact, currency) for fact in telling) or "something else"
