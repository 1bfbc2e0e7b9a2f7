"""What the model is told of the dialogue in which a message is said."""

from collections.abc import Iterator, Sequence

from shopwalker.language.labels import Move
from shopwalker.language.mentions import Mention, Type
from shopwalker.language.message import Listed
from shopwalker.language.needs import set_aside
from shopwalker.state import State, Status, Vocabulary
from shopwalker.state.copies import changed
from shopwalker.state.schema import BUDGET, CATEGORY
from shopwalker.state.words import key

_NEAR = {"size": 1.3, BUDGET: 2.5}  # a number within this factor of a figure may be a new one for it


def setting_of(state: State, known: Sequence[Listed]) -> list[str]:
    """The names are those that the examples use."""
    item = any(listed.discussed for listed in known)
    holds = {
        "start": not (item or state.cart or any(fact.turn for fact in state.facts)),
        "kindless": not state.wanted(CATEGORY),
        "item": item,
        "cart": state.cart or state.asking.variant,
        "offer": state.offer,
        "conflict": state.having(Status.CONTRADICTED),
        "variant": state.asking.variant,
        f"asked-{state.question and state.question.attribute}": state.question and not state.asking.variant,
    }
    return [name for name, true in holds.items() if true]


def possible_moves(setting: Sequence[str], state: State, shown: bool) -> set[Move]:
    impossible = set() if shown else {Move.REJECT}
    if "start" in setting and not state.question:
        impossible |= {Move.SHRUG, Move.ENOUGH}
    if "cart" not in setting:
        impossible |= {Move.CHANGE, Move.REMOVE}
    if not (state.question and state.question.options):
        impossible |= {Move.PICK}
    return set(Move) - impossible


def in_dialogue(
    mentions: Sequence[Mention], state: State, known: Sequence[Listed], vocabulary: Vocabulary
) -> list[Mention]:
    """Each mention, with whether it is wanted already, is in a title on show, or names another need."""
    wanted = state.wanted()
    held = {
        word for fact in wanted if not fact.quoted for word in (key(fact.value), *key(fact.value).split())
    }
    shown = {word for listed in known for word in key(listed.title).split()}
    figures = [(BUDGET, end) for end in (state.budget.min, state.budget.max) if end]
    figures += [
        ("size", float(f.value)) for f in state.wanted("size") if f.value.replace(".", "", 1).isdecimal()
    ]

    def traits(mention: Mention) -> Iterator[str]:
        if (number := mention.number) is not None:
            yield from {
                f"near {name}" for name, old in figures if old / _NEAR[name] <= number <= old * _NEAR[name]
            }
        elif mention.key and (mention.type is not Type.WORD or not mention.small):
            yield from ["wanted"] * (mention.key in held)
            yield from ["shown"] * shown.issuperset(mention.key.split())
            if set_aside(state, mention.key, vocabulary) is not None:
                yield "waiting"

    return [changed(m, traits=(*m.traits, *more)) if (more := sorted(traits(m))) else m for m in mentions]
