"""When the model is too unsure to act, and the readings that the shopper is then offered."""

from collections import Counter
from collections.abc import Iterator

from shopwalker.language.frame import Clause
from shopwalker.language.labels import PRICES, VALUES, WANTING, WISHING, Move, Role, Stance
from shopwalker.language.mentions import Type
from shopwalker.language.message import Message
from shopwalker.language.references import describing
from shopwalker.state import Unclear
from shopwalker.state.schema import BUDGET

_SURE_MOVE, _SURE_STANCE, _LIKELY = 0.4, 0.58, 0.12
# Moves that come to much the same, so that doubt between them is none.
_ALIKE = {
    Move.FIX: Move.WANT,
    Move.COMPARE: Move.ASK,
    **dict.fromkeys((Move.DEFER, Move.ENOUGH), Move.SHRUG),
    **dict.fromkeys((Move.HELLO, Move.THANKS, Move.BYE, Move.BROWSE), Move.CHAT),
}
_ASIDES = (Move.ASK, Move.RANGE, Move.SHOP, Move.CART, Move.CHAT)
_WEIGHTY = (Move.TAKE, Move.REMOVE, Move.CLEAR, Move.RESTART)
# A sentence that is surely read as each move. `{}` stands for the words of the message.
READINGS = {
    Move.WANT: "I want {}",
    Move.ASK: "Tell me about it",
    Move.TAKE: "I'll take it",
    Move.REMOVE: "Remove it from my cart",
    Move.CLEAR: "Empty my cart",
    Move.CART: "Show my cart",
    Move.CHECKOUT: "I'm ready to check out",
    Move.LIKE: "More like this one",
    Move.REJECT: "Not that one",
    Move.MORE: "Show me more",
    Move.CHEAPER: "Something cheaper",
    Move.DEARER: "Something more expensive",
    Move.UNDO: "Undo that",
    Move.RESTART: "Start over",
    Move.SHRUG: "No preference",
}


def doubt(message: Message) -> Unclear | None:
    """Only a short message is handed back: in a long one, most is right whatever is in doubt."""
    acting = [c for c in message.clauses if _ALIKE.get(c.move, c.move) not in _ASIDES and not c.listed]
    if len(acting) != 1 or message.quoting or any(clause.listed for clause in message.clauses):
        return None
    [clause] = acting
    readings = list(dict.fromkeys(_of_number(clause, message) or _of_stance(clause, message)))
    odds = Counter[Move]()
    for move, probability in clause.moves.items():
        odds[_ALIKE.get(Move(move), Move(move))] += probability  # type: ignore[assignment]
    known = any(said.mentions[0].type is not Type.WORD for said in clause.said) and clause.move in WISHING
    if (
        not (readings or known or message.clauses[1:])
        and odds[_ALIKE.get(clause.move, clause.move)] < _SURE_MOVE
        and len(clause.said) < 3
    ):
        words = " ".join(mention.text for mention in describing(clause.mentions)[:4])
        likely = [
            move for move, odd in odds.most_common(3) if odd > _LIKELY and (words or move is not Move.WANT)
        ]
        readings = [READINGS[move].format(words) for move in likely if move in READINGS]
        return Unclear(readings) if len(readings) != 1 or clause.move in _WEIGHTY else None
    return Unclear(readings) if readings else None


def _of_number(clause: Clause, message: Message) -> list[str]:
    """A number alone, with no question that it could answer."""
    said = [mention for mention in clause.mentions if mention.word not in ".,?"]
    alone = len(said) == len(message.clauses) == 1 and said[0].type is Type.NUMBER and clause.move in WISHING
    if not alone or message.asked in (BUDGET, "size") or not message.state.facts:
        return []
    priced = message.asked and clause.having(*PRICES) and not message.state.wanted(BUDGET)
    return [] if priced else [f"A price under {said[0].text}", f"Size {said[0].text}"]


def _of_stance(clause: Clause, message: Message) -> Iterator[str]:
    """Wanting a thing that was meant to be ruled out, or the reverse, is the worst misreading."""
    if clause.move in WISHING and len(clause.said) == 1 and clause.said[0].role in (*VALUES, Role.KIND):
        [said] = clause.said
        against = sum(
            said.stances.get(stance, 0) for stance in (Stance.NOT, Stance.DROP, Stance.RELAX, Stance.ANY)
        )
        sure = 1 - against if said.stance in WANTING else against
        if sure < _SURE_STANCE and said.stances.get(Stance.NOT, 0) > _LIKELY:
            yield from (f"I want {said.text}", f"No {said.text}")
