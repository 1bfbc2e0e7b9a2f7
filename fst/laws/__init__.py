"""The laws: what must hold whatever the tables say. The verifier and the conformance kit share them."""

from collections.abc import Iterable

from shopwalker.fst.laws import dialogue, facts, needs, products, questions
from shopwalker.fst.laws.move import Law, Move, law

__all__ = ["LAWS", "LOG_LAWS", "Law", "Move", "law"]


def _laws_of(*modules: object) -> tuple[Law, ...]:
    return tuple(found for module in modules for found in vars(module).values() if isinstance(found, Law))


# A `step` that knows only facts, slots and the phase can be held to these.
FIRST_LAWS = _laws_of(facts, dialogue)
LAWS = FIRST_LAWS + _laws_of(needs, questions, products)
# These speak of whole logs and not of one move, so only the conformance kit checks them.
LOG_LAWS = {
    "undo-restores": "Undo restores the state from before the last message, and the turn advances.",
    "replay-agrees": "Replaying the stored log gives the same state.",
}


class Judge:
    """The built-in laws and those added, less those waived. An added law replaces one of its name."""

    def __init__(
        self, laws: Iterable[Law] = (), waive: Iterable[str] = (), built_in: Iterable[Law] = LAWS
    ) -> None:
        named = {each.name: each for each in (*built_in, *laws)}
        self.waived = sorted(set(waive))
        for name in self.waived:
            if name not in named and name not in LOG_LAWS:
                raise ValueError(f"no law is named {name!r}; the laws are {', '.join([*named, *LOG_LAWS])}")
        self.laws = [each for name, each in named.items() if name not in self.waived]
        self._by_act: dict[type, list[Law]] = {}

    def broken(self, move: Move) -> list[Law]:
        kind = type(move.act)
        if kind not in self._by_act:
            self._by_act[kind] = [each for each in self.laws if issubclass(kind, each.acts)]
        return [each for each in self._by_act[kind] if not each.holds(move)]
