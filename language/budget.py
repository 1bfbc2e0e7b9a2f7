"""The budget that a message's prices make, and the one that "cheaper" makes."""

import re
from collections.abc import Sequence
from statistics import median

from shopwalker.language.frame import Said
from shopwalker.language.labels import Role
from shopwalker.language.message import Message
from shopwalker.state import Budget

_FIGURE = re.compile(r"(\d{1,9}(?:\.\d{1,9})?)(k\b)?|grand|thousand", re.ASCII)


def figures(said: Said) -> list[float]:
    found = _FIGURE.finditer(" ".join(m.key if m.number is None else f"{m.number:f}" for m in said.mentions))
    return [float(each[1] or 1) * (1 if each[1] and not each[2] else 1000) for each in found]


def stated(prices: Sequence[Said], old: Budget, around: float) -> Budget | None:
    """Each price moves one end of the budget. The other end stays while it leaves any room."""
    low, high = old.min, old.max
    for said in prices:
        *first, figure = figures(said)
        if said.role is Role.MIN and not first:
            low, high = figure, high if high is not None and high > figure else None
            continue
        step = {Role.RAISE: figure, Role.LOWER: -figure}.get(said.role)
        figure *= 1 + around * (said.role is Role.ABOUT and not first)
        high = round(max(old.max + step, 0) if step and old.max else figure, 2)
        low = first[0] if first else low
        low = low if low is not None and low < high else None
    return Budget(low or None, high) if prices and (low or high is not None) else None


def moved(down: bool, price: float | None, message: Message) -> Budget | None:
    """A step from the price of the product meant, or else from the middle of the page."""
    old, step = message.state.budget, message.settings.price_step
    prices = [listed.price for listed in message.page if listed.price]
    price = price or (median(prices) if prices else old.max)
    if price is None:
        return None
    if down:
        high = round(min(price, old.max or price) * (1 - step), 2)
        return Budget(old.min if old.min and old.min < high else None, high)
    low = round(price * (1 + step), 2)
    return Budget(low, old.max if old.max and old.max > low else None)
