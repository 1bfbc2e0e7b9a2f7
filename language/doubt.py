"""When the model is too unsure to act, and the readings that the shopper is then offered."""

from collections import Counter

from shopwalker.language.frame import Clause
from shopwalker.language.labels import PRICES, VALUES, WANTING, WISHING, Move, Role, Stance
from shopwalker.language.mentions import Type
from shopwalker.language.message import Message
from shopwalker.language.references import describing
from shopwalker.state import Unclear
from shopwalker.state.schema import BUDGET

_SURE_MOVE, _SURE_WEIGHTY, _SURE_STANCE, _LIKELY = 0.45, 0.55, 0.65, 0.12
_SURE_CHAT = 0.9
_FEW = 3  # phrases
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
    acting = [c for c in message.clauses if _ALIKE.get(c.move, c.move) not in _ASIDES]
    if len(acting) != 1 or message.quoting:
        return None if acting or message.quoting else _of_chat(message)
    readings = _of_number(acting[0], message) or _of_stance(acting[0], message)
    return Unclear(readings) if readings else _of_move(acting[0], message)


def _of_chat(message: Message) -> Unclear | None:
    """What seems mere talk may be a correction, if it names a rival of a measure that is wanted."""
    chat = (c for c in message.clauses if c.move is Move.CHAT and c.moves[c.move] < _SURE_CHAT)
    measures = (m.text for clause in chat for m in clause.mentions if m.type is Type.MEASURE)
    held, rivals = message.state.wanted(), message.vocabulary.rivals
    found = next((text for text in measures if any(rivals(f.attribute, text, f.value) for f in held)), None)
    asks = message.makes(*(move for move in _ASIDES if move is not Move.CHAT))
    return Unclear([READINGS[Move.WANT].format(found)]) if found and not asks else None


def _of_move(clause: Clause, message: Message) -> Unclear | None:
    odds = Counter[Move]()
    for move, probability in clause.moves.items():
        odds[_ALIKE.get(move, move)] += probability  # type: ignore[assignment]
    known = clause.move in WISHING and any(said.mentions[0].type is not Type.WORD for said in clause.said)
    sure = _SURE_WEIGHTY if clause.move in _WEIGHTY else _SURE_MOVE
    if known or message.clauses[1:] or clause.said[2:] or odds[_ALIKE.get(clause.move, clause.move)] >= sure:
        return None
    words = " ".join(mention.text for mention in describing(clause.mentions)[:4])
    likely = [move for move, odd in odds.most_common(3) if odd > _LIKELY and (words or move is not Move.WANT)]
    readings = [READINGS[move].format(words) for move in likely if move in READINGS]
    harmless = len(readings) == 1 and clause.move not in (*_WEIGHTY, Move.YES, Move.NO)
    return None if harmless else Unclear(readings)


def _of_number(clause: Clause, message: Message) -> list[str]:
    """A number alone, with no question that it could answer."""
    said = [mention for mention in clause.mentions if mention.word not in ".,?"]
    alone = len(said) == len(message.clauses) == 1 and said[0].type is Type.NUMBER and clause.move in WISHING
    if not alone or message.asked in (BUDGET, "size") or not message.state.facts:
        return []
    priced = message.asked and clause.having(*PRICES) and not message.state.wanted(BUDGET)
    return [] if priced else [f"A price under {said[0].text}", f"Size {said[0].text}"]


def _of_stance(clause: Clause, message: Message) -> list[str]:
    """Wanting a thing that was meant to be ruled out, or the reverse, is the worst misreading."""
    for said in (
        clause.having(*VALUES, Role.KIND)
        if clause.move in WISHING and not (clause.said[_FEW:] or clause.bare)
        else ()
    ):
        against = sum(odd for stance, odd in said.stances.items() if stance not in WANTING)
        if max(against, 1 - against) < _SURE_STANCE < said.sure and said.stances.get(Stance.NOT, 0) > _LIKELY:
            rest = "".join(
                f", {each.text}" for each in clause.said if each is not said and each.stance in WANTING
            )
            plain = all(
                each is said or (each.role not in PRICES and each.stance in WANTING) for each in clause.said
            )
            return [f"I want {said.text}{rest}", f"No {said.text}{rest}"] * plain
    return []
