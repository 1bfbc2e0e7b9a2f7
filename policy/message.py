"""The reply's sentences, in order: answers, the cart, the search and the page."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TypeVar

from shopwalker.policy.answers import PRICE, price_of
from shopwalker.policy.cart import checked
from shopwalker.policy.caveats import caveats
from shopwalker.policy.plan import Plan
from shopwalker.policy.purposes import on_purposes
from shopwalker.policy.queries import answered
from shopwalker.policy.receipt import Receipt
from shopwalker.policy.settings import ShopSettings
from shopwalker.policy.storefront import ORDERED
from shopwalker.policy.variants import variants_of
from shopwalker.policy.wording import (
    capital,
    describe,
    is_firm,
    is_typed,
    listed,
    name_of,
    need_name,
    plural,
    sought,
    spoken,
    superlative,
)
from shopwalker.retrieval.degrees import figures
from shopwalker.retrieval.index import Index
from shopwalker.retrieval.subjects import subjects
from shopwalker.state import (
    Act,
    AddToCart,
    Demote,
    Fact,
    NeedStatus,
    Offered,
    Order,
    Remark,
    SlotStatus,
    Source,
    State,
    Status,
    Topic,
    Unclear,
)
from shopwalker.state.changes import Change, took
from shopwalker.state.dialogue import MOST_FACTS, MOST_NEEDS
from shopwalker.state.schema import BRAND, BUDGET, CATEGORY, TEXT

T = TypeVar("T")
# Where there are several wordings, the turn number picks one, so that none comes twice running.
_REMARKS = {
    Topic.GREETING: ("Hello!", "Hello again!"),
    Topic.THANKS: ("You're welcome.", "My pleasure."),
    Topic.FAREWELL: ("Goodbye, and thank you for visiting.", "Goodbye!"),
    Topic.SMALL_TALK: ("All right.", "I see."),
    Topic.JUST_LOOKING: ("Take your time.", "No hurry."),
    Topic.DEFLECTION: ("Then I'll go by what you have told me.", "Leave it to me."),
    Topic.MORE: ("Here are some others.", "Try these.", "Here is another selection."),
    Topic.NOT_UNDERSTOOD: (
        "Sorry, I didn't understand that, so nothing has changed.",
        "I didn't understand that one, so I have left the search as it was.",
    ),
}
_FOUND = (
    ("I found {:,} {}.", "I found one match for {}."),
    ("There are {:,} {}.", "There is one match for {}."),
)
_HELP = (
    "I find things in this shop: tell me what you want, what to avoid and what you can spend.",
    "Describe what you are after, in your own words, and change your mind as you like.",
)
# The inputs whose rows may have a sentence of their own. Most rows of a turn have none.
_TOLD = frozenset({
    "undo", "undone", "restart", "override reset", "lift", "decline", "choose", "sort", "drop", "no room",
    "recall", "like", "reject",
})  # fmt: skip
_ORDERS = {
    Order.BEST: "Best matches first.",
    Order.CHEAPEST: "Cheapest first.",
    Order.DEAREST: "Most expensive first.",
    Order.RATING: "Best rated first.",
}


class Outcome:
    """One turn, to be put into words: the `state` that it leaves, and the rows that led there."""

    def __init__(
        self, state: State, changes: Sequence[Change], plan: Plan, index: Index, shop: ShopSettings
    ) -> None:
        self.state, self.changes, self.plan, self.index = state, changes, plan, index
        self._inputs = {(change.machine, change.input) for change in changes}
        self.answered = list(answered(plan.belief, index, shop))
        self.receipt = Receipt(state, changes, checked(state.cart, index.catalog), index)

    @property
    def currency(self) -> str | None:
        return self.index.catalog.at([*self.plan.rows, 0][0]).currency

    @property
    def next_need(self) -> str | None:
        """What to offer, on the turn that meets the need in focus."""
        met = self.state.need().status is NeedStatus.MET and not self.state.asking.variant
        just = self._took("need", "choose") or self._took("product", "add")
        return next(iter(self._waiting()), None) if met and just else None

    def sentences(self) -> Iterator[str]:
        yield from (each.text for each in self.answered)
        priced = (a.product for each in self.answered for a in each.answers if a.about == PRICE)
        if any(self.state.lines(product) for product in filter(None, priced)):
            yield from filter(None, [self.receipt.beyond_one()])
        yield from filter(None, map(self._remark, self.state.queries))
        undone = self._took("phase", "undone")
        cart, rows = self.receipt.sentences(), [self._row(c) for c in self.changes if c.input in _TOLD]
        yield from filter(None, [*rows, *cart] if undone else [*cart, *rows])
        moved = [c for c in took(self.changes, "fact") if c.was != c.now and c.input != "restart"]
        turned = [c for c in took(self.changes, "need", "focus") if c.was.status is not c.now.status]
        searched = any(c.now.source is not Source.PROFILE and not _decayed(c) for c in moved) or turned
        yield from (page := list(self._page()) if searched else [])
        yield from self._asides(moved)
        yield from on_purposes(self.plan) if page else ()
        if self._took("need", "open") and (waiting := self._waiting()):
            yield f"{capital(listed(waiting))} can wait until you are ready."

    def _took(self, machine: str, input: str) -> bool:
        return (machine, input) in self._inputs

    def _pick(self, wordings: Sequence[T]) -> T:
        return wordings[(self.state.beat - 1) % len(wordings)]

    def _named(self, facts: Sequence[Fact], last: str = "and") -> str:
        return listed([describe(fact, self.currency) for fact in facts], last)

    def _waiting(self) -> list[str]:
        waiting = (need for need in self.state.needs if need.status is NeedStatus.WAITING)
        return [need_name(self.state.wishes(need)) for need in waiting]

    def _remark(self, act: Act) -> str:
        match act:
            case Remark(Topic.NO_ROOM, value):
                return f"I can keep {MOST_FACTS} wishes for one thing, so I have left out {value}."
            case Remark(Topic.MORE) if all(c.was.times for c in took(self.changes, "product", "show")):
                return self._pick(("That is all I have for this search.", "I have shown you every match."))
            case Remark(Topic.SMALL_TALK) if not self.state.facts and not self.state.cart:
                return self._pick(_HELP)
            case Remark(topic) if topic in _REMARKS:
                return self._pick(_REMARKS[topic])
            case Unclear(readings):
                return (
                    "I am not sure that I understood."
                    if readings
                    else self._pick(_REMARKS[Topic.NOT_UNDERSTOOD])
                )
        return ""

    def _row(self, change: Change) -> str:
        was, now, catalog, state = change.was, change.now, self.index.catalog, self.state
        match change.machine, change.input:
            case "question", "undo":
                return "I have taken back your last message."
            case "phase", "undone" if not self._took("question", "undo"):
                return "There was nothing to take back."
            case "phase", "restart" if not change.idle:
                return "Starting afresh, with your cart as it was." if state.cart else "Starting afresh."
            case "fact", "override reset" if was.wanted and not now.wanted:
                return "I have set your earlier preferences aside."
            case "fact", "lift" if was.status is not now.status:
                return f"{capital(was.value)} is no longer ruled out."
            case "slot", "decline" if now.status is SlotStatus.DECLINED:
                return (
                    "For anyone, then."
                    if now.attribute == "audience"
                    else f"Any {spoken(now.attribute)}, then."
                )
            case "need", "choose" if not change.idle and not any(
                isinstance(c.act, AddToCart) for c in self.changes
            ):
                chosen = state.browsing.chosen or ""
                if state.lines(chosen):
                    return "That is already in your cart."
                return "Good choice."
            case "need", "sort" if not change.idle:
                return _ORDERS[state.browsing.order]
            case "need", "drop" if not change.idle and was.shelved:
                return f"I have taken {need_name(was.shelved)} off your list."
            case "need", "drop" if not change.idle:
                return "That is off your list."
            case "need", "no room":
                return f"I can keep {MOST_NEEDS} things in mind at once, so please drop one first."
            case "product", "recall" if now.id in catalog and not (self.answered or state.lines(now.id)):
                return self._recalled(now.id) if not state.asking.variant else ""
            case "product", "like" if not change.idle and now.id in catalog:
                return f"Here are more like {name_of(catalog[now.id])}."
            case "product", "reject" if now.id in state.browsing.rejected:
                return "Gone from the list."
        return ""

    def _recalled(self, id: str) -> str:
        product = self.index.catalog[id]
        variants = variants_of(product)
        if not any(variant.in_stock for variant in variants):
            return f"{name_of(product)} is sold out."
        price = price_of(variants, product)
        return f"Here is {name_of(product)}{f', at {price}' if price else ''}."

    def _page(self) -> Iterator[str]:
        """What was found, told by the typed wishes alone: loose words are not read back."""
        state, fitting = self.state, self.plan.belief.fitting
        if state.having(Status.CONTRADICTED) or (
            self._took("product", "add") and not self._took("need", "open")
        ):
            return
        # Where mere words say what is wanted, a count would pass a guess off as a finding.
        firm = (
            f for f in state.wanted() if f.attribute == CATEGORY or (is_firm(f) and f.attribute != BUDGET)
        )
        wanted, guessed = sought(state, self.index, self.currency), state.wanted(TEXT) and not any(firm)
        if fitting and wanted and not guessed and not self._took("product", "recall"):
            several, one = self._pick(_FOUND)
            counted = any(plural(fact.value).endswith(("s", "mice")) for fact in state.wanted(CATEGORY))
            things = wanted if counted or not state.wanted(CATEGORY) else f"matches for {wanted}"
            yield several.format(fitting, things) if fitting > 1 else one.format(wanted)
        recalled = [change.now.id for change in took(self.changes, "product", "recall")]
        gone = not all(map(self.index.facets.in_stock, self.index.catalog.rows(recalled)))
        if gone:  # the reply has said so
            yield "These come closest."
        elif not (fitting and recalled):
            named = partial(describe, currency=self.currency)
            yield from caveats(self.plan, named, wanted, counted=bool(wanted and not guessed))
        yield from self._extreme()

    def _extreme(self) -> Iterator[str]:
        """The figure of the product that leads a page ordered by one: the lightest."""
        asked, rows = self.plan.led_by, self.plan.rows
        if not (asked and rows):
            return
        products = [self.index.catalog.at(row) for row in rows]
        first, *others = figures(products, asked, self.state.budget)
        subject = asked.subject.removeprefix("overall ")
        if not first:
            yield f"The listings don't give the {subject}."
        elif first.text:
            wins, silent = superlative(subjects()[asked.subject], asked.end, 0), not all(others)
            among = f"Of the {ORDERED} best matches, " * (self.plan.belief.fitting > ORDERED)
            yield (
                f"{among}{name_of(products[0])} {wins}: {first.text}." + " Some listings don't say." * silent
            )

    def _asides(self, moved: Sequence[Change]) -> Iterator[str]:
        """What happened to the wishes that the shopper would not guess from the page."""
        state, vocabulary = self.state, self.index.vocabulary
        lapsed = [change.now for change in moved if change.input == "lapse"]
        new = (f for f in state.wanted() if f.turn == state.turn and f.source is not Source.PROFILE)
        hoped = [f for f in new if is_typed(f, vocabulary) and not is_firm(f) and f.attribute != CATEGORY]
        if hoped := [fact for fact in hoped if fact not in lapsed]:
            yield f"Preferably {self._named(hoped)}, then."
        if lapsed:
            yield f"You didn't say which holds, so I now take {self._named(lapsed)} as a wish."
        # A new budget or kind, like "any colour", says by itself that the old one is gone.
        told = {TEXT, *(change.now.attribute for change in took(self.changes, "slot", "decline"))}
        told.update(fact.attribute for fact in state.wanted() if fact.attribute in (BUDGET, CATEGORY))
        left = (c.was for c in moved if c.was.wanted and c.now.status is Status.ABSENT)
        stated = (f for f in left if f.source is not Source.PROFILE and f.attribute not in told)
        if any(c.was.wanted and not c.now.wanted and c.was.attribute == CATEGORY for c in moved):
            stated = (f for f in stated if is_typed(f, vocabulary))  # loose words plainly go with the kind
        if gone := [fact for fact in stated if Offered(fact.attribute, fact.value) != state.offer]:
            names = (f.value if f.attribute == BRAND else describe(f, self.currency) for f in gone)
            yield f"I have dropped {listed(list(names))}."


def _decayed(change: Change) -> bool:
    return isinstance(change.act, Demote) and change.act.decay
