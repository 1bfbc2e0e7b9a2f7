"""References to the products on the page, and questions for the shop."""

from collections.abc import Iterator, Sequence
from statistics import median

from shopwalker.language.message import Listed, Message
from shopwalker.language.senses import Cue, Sense, Stance
from shopwalker.language.units import Clause, Kind, Unit
from shopwalker.state import Accept, Budget, Like, Mode, Order, Reject, Remark, Sort, Status, Topic
from shopwalker.state.acts import ShopperAct
from shopwalker.state.schema import BUDGET, CATEGORY
from shopwalker.state.words import key

_QUERIES = frozenset({Cue.PRICE, Cue.DETAILS})
_RUNS = ("leading", "trailing")  # ordinals of several places: "the first three"
_LISTS = ("compare", "between")
_LAST_PLACE = 10


def on_page(message: Message) -> Iterator[ShopperAct]:
    """Mutes the mentions that only point at a product or belong to a question about one."""
    latest: Listed | None = None
    for clause in message.clauses:
        for unit in clause.units:
            if Cue.SORT in unit.cues:
                yield Sort(Order(unit.sense.about))
        products = list(_pointed_at(clause, message))
        latest = products[-1][0] if products else latest
        if (
            not products
            and (clause.cues & _QUERIES or _takes(clause, message))
            and (latest or Cue.DETAILS not in clause.cues or set(message.mentions) <= set(clause.mentions))
            and (implied := latest or _focus(message))
        ):
            products = [(implied, clause.units[0])]
        for product, pointer in products:
            yield from _verdict(product, pointer, clause, message)
        if products and (clause.cues & _QUERIES or Cue.TAKE in clause.cues):
            clause.mute()
        if clause.cues & {Cue.CHEAPER, Cue.DEARER} and not any(
            m.kind is Kind.AMOUNT or (m.kind is Kind.VALUE and m.stance is Stance.BAN and m in clause.units)
            for m in message.mentions
        ):
            yield from _move_budget(Cue.CHEAPER in clause.cues, latest, message)


def _takes(clause: Clause, message: Message) -> bool:
    """After a yes-or-no question, "I'll go with that" is only a yes."""
    agrees = Cue.YES in clause.cues and (message.state.offer or message.state.having(Status.CONTRADICTED))
    return Cue.TAKE in clause.cues and not (clause.mentions or agrees)


def _focus(message: Message) -> Listed | None:
    """What "it" is: the product just asked about or last singled out, else the top one."""
    browsing = message.state.browsing
    discussed = [listed for listed in message.page if listed.discussed]
    singled = [listed for listed in message.page if listed.id in (browsing.chosen, browsing.liked)]
    return next(iter(discussed or singled or message.page), None)


def read_places(clause: Clause) -> None:
    """Bare numbers are places on the page in "compare 1 and 2" and "number 1 or 2"."""
    counting = False
    for unit in clause.units:
        if counting and unit.kind is Kind.NUMBER and (unit.number or 0) <= _LAST_PLACE:
            unit.kind, unit.sense = Kind.CUE, Sense(cues=frozenset({Cue.ORDINAL}), about="numbered")
            clause.cues.add(Cue.ORDINAL)
        elif unit.cues.isdisjoint((Cue.AND, Cue.OR)):
            counting = unit.sense.about == "numbered" or (
                Cue.DETAILS in unit.cues and unit.key.endswith(_LISTS)
            )


def places(unit: Unit, length: int) -> Sequence[int]:
    """The indexes that an ordinal points at in a list of this length."""
    about, number = unit.sense.about, int(unit.number or 0)
    if about in _RUNS:
        start = 0 if about == "leading" else length - number
        return range(start, start + number) if number <= length else []
    number = number if about == "numbered" else int(about)
    index = number - 1 if number >= 0 else length + number
    return [index] if 0 <= index < length else []


def _pointed_at(clause: Clause, message: Message) -> Iterator[tuple[Listed, Unit]]:
    page = message.page
    priced = [listed for listed in page if listed.price is not None]
    ordinals = [unit for unit in clause.units if Cue.ORDINAL in unit.cues]
    for unit in ordinals:
        if unit.sense.about == "cheapest":
            yield from [(min(priced, key=lambda listed: listed.price or 0), unit)] if priced else []
        elif not (unit.sense.about in _RUNS and clause.mentions):  # "the last two pairs broke"
            yield from ((page[index], unit) for index in places(unit, len(page)))
    named = [m for m in clause.mentions if Cue.THE in m.lead and m.kind in (Kind.VALUE, Kind.WORD)]
    if ordinals or not page:
        return
    if named and clause.cues & {Cue.TAKE, Cue.SIMILAR, *_QUERIES}:  # "the black one"
        sought = {word for mention in named for word in mention.key.split()}
        found = [listed for listed in page if sought <= set(key(listed.title).split())]
        singled = Cue.ONE in clause.cues or any(mention.attribute == CATEGORY for mention in named)
        yield from [(found[0], named[0])] if found and (singled or clause.cues & _QUERIES) else []
    elif focus := _focus(message):
        yield from [(focus, unit) for unit in clause.units if Cue.THIS in unit.cues][:1]


def _verdict(product: Listed, pointer: Unit, clause: Clause, message: Message) -> Iterator[ShopperAct]:
    at = clause.units.index(pointer)
    before = next((u.sense.before for u in reversed(clause.units[:at]) if u.sense.before), None)
    after = next((u.sense.after for u in clause.units[at:] if u.sense.after), None)
    refused = any(Cue.NOT in unit.cues for unit in clause.units[at:]) and not clause.mentions
    changed = any(mention.wanted and mention.kind is Kind.VALUE for mention in clause.mentions)
    if (
        pointer is clause.units[1 % len(clause.units)]
        and clause.units[0].key in message.grammar.lists["auxiliaries"]
        and (clause.mentions or clause.question)
    ):
        clause.cues.add(Cue.DETAILS)  # "is the second one waterproof?"
    if Cue.PRICE in clause.cues:
        yield Remark(Topic.PRICE, product.id)
    elif Cue.DETAILS in clause.cues:
        yield Remark(Topic.DETAILS, product.id)
    elif {before, after} & {Stance.BAN, Stance.DROP, Stance.DENY} or refused:
        yield Reject(product.id)
    elif Cue.TAKE in clause.cues and not (changed and clause.question):
        yield Accept(product.id)
    elif before is None and any(m.kind is Kind.WORD and m.start < pointer.start for m in clause.mentions):
        return  # "I might lose the first one"
    elif pointer.sense.about in _RUNS and not (before or after or Cue.SIMILAR in clause.cues):
        return  # "the last two pairs I had"
    elif Cue.SIMILAR in clause.cues or not (
        clause.cues & {Cue.CHEAPER, Cue.DEARER} or Stance.ANY in clause.loose
    ):
        yield Like(product.id)


def _move_budget(down: bool, reference: Listed | None, message: Message) -> Iterator[ShopperAct]:
    old, step = message.state.budget, message.settings.price_step
    prices = [listed.price for listed in message.page if listed.price]
    price = (reference and reference.price) or (median(prices) if prices else old.max)
    if price is None:
        yield from [Sort(Order.CHEAPEST if down else Order.DEAREST)] if message.page else []
        return
    if down:
        high = round(min(price, old.max or price) * (1 - step), 2)
        budget = Budget(old.min if old.min and old.min < high else None, high)
    else:
        low = round(price * (1 + step), 2)
        budget = Budget(low, old.max if old.max and old.max > low else None)
    yield message.bind(BUDGET, budget.value, mode=Mode.REPLACE)


def on_shop(message: Message) -> Iterator[ShopperAct]:
    """A question for the shop leaves the search alone, whatever it mentions."""
    for clause in message.clauses:
        for topic in (unit for unit in clause.units if Cue.SHOP in unit.cues):
            yield Remark(Topic.SHOP, topic.sense.about)
            for other in message.clauses[message.clauses.index(clause) :]:
                for mention in other.mentions:
                    requested = Cue.REQUEST in mention.lead and (
                        other is not clause or mention.start < topic.start
                    )
                    aside = mention.start > topic.start or (other.question and Cue.REQUEST not in other.cues)
                    if other.sentence == clause.sentence and aside and not requested:
                        mention.stance = Stance.SKIP
