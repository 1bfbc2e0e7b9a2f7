"""The budget that a message's prices make, and the one that "cheaper" makes."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from shopwalker.language.labels import Role, Stance
from shopwalker.language.meanings import Wish
from shopwalker.language.message import Message
from shopwalker.state import Bind, Budget, Fact, Forget, Mode
from shopwalker.state.schema import BUDGET


def stated(prices: Sequence[Wish], held: Sequence[Fact], message: Message) -> Iterator[Bind | Forget]:
    """Each price moves one end of the budget. The other end stays while it leaves any room."""
    old = next((Budget.parse(fact.value) for fact in held if fact.attribute == BUDGET), Budget())
    low, high = old.min, old.max
    wanted = [price for price in prices if price.wanted or (price.stance is Stance.NOT and not prices[1:])]
    for said, then in pairwise(price.said for price in [*wanted, *wanted[-1:]]):
        *first, figure = said.figures
        ranged = message.text[said.end : then.start].strip(" $£€") in ("to", "-", "and")
        if (said.role is Role.MIN or (ranged and figure < then.figures[-1])) and not first:
            low, high = figure, high if high is not None and high > figure else None
            continue
        step = {Role.RAISE: figure, Role.LOWER: -figure}.get(said.role)
        figure *= 1 + message.settings.around * (said.role is Role.ABOUT and not first)
        high = round(max(old.max + step, 0) if step and old.max else figure, 2)
        low = first[0] if first else low
        low = low if low is not None and low < high else None
    if wanted and (low or high is not None):
        yield message.bind(
            BUDGET,
            Budget(low or None, high).value,
            mode=Mode.REPLACE,
            source=message.source(BUDGET, wanted[-1].clause),
            words=message.text[wanted[0].said.start : wanted[-1].said.end],
            must=any(price.stance is Stance.MUST for price in wanted),
        )
    elif prices:
        yield Forget(BUDGET)


def moved(down: bool, price: float | None, message: Message) -> Budget | None:
    old, step = message.state.budget, message.settings.price_step
    if price is None:
        return None
    if down:
        high = round(min(price, old.max or price) * (1 - step), 2)
        return Budget(old.min if old.min and old.min < high else None, high)
    low = round(price * (1 + step), 2)
    return Budget(low, old.max if old.max and old.max > low else None)
