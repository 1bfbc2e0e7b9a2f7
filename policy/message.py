"""The reply's sentences: what changed, answers to asides, and what to know about the page."""

from collections.abc import Iterator, Sequence
from functools import partial
from textwrap import shorten

from attrs import frozen

from shopwalker.policy.caveats import caveats
from shopwalker.policy.plan import Plan
from shopwalker.policy.settings import ShopSettings
from shopwalker.policy.wording import describe, listed, money
from shopwalker.retrieval import why
from shopwalker.retrieval.index import Index
from shopwalker.state import (
    Act,
    Fact,
    Offered,
    Order,
    Remark,
    SlotStatus,
    Source,
    State,
    Status,
    Topic,
)
from shopwalker.state.changes import Change, took
from shopwalker.state.dialogue import MOST_FACTS, MOST_NEEDS
from shopwalker.state.schema import BRAND, BUDGET, CATEGORY, FEATURE, TEXT

# Where there are several wordings, the turn number picks one, so that none comes twice running.
_NOTED = ("Got it: {}.", "Understood: {}.", "Noted: {}.", "All right: {}.")
_REMARKS = {
    Topic.GREETING: ("Hello!", "Hello again!"),
    Topic.THANKS: ("You're welcome.", "My pleasure."),
    Topic.FAREWELL: ("Goodbye, and thank you for visiting.", "Goodbye!"),
    Topic.SMALL_TALK: ("All right.", "I see."),
    Topic.JUST_LOOKING: ("Take your time.", "No hurry."),
    Topic.DEFLECTION: ("Then I'll go by what you have told me.", "Leave it to me."),
    Topic.MORE: ("Here are some others.", "Try these.", "Here is another selection."),
    Topic.CART: ("Here is your cart.",),
    Topic.CHECKOUT: ("Here is your cart.",),
    Topic.NOT_UNDERSTOOD: (
        "Sorry, I didn't understand that, so nothing has changed.",
        "I didn't understand that one, so I have left the search as it was.",
    ),
}
_HELP = (
    "I find things in this shop: tell me what you want, what to avoid and what you can spend.",
    "Describe what you are after, in your own words, and change your mind as you like.",
)
_NAMES = {BUDGET: "price", "color": "colour"}
_ORDERS = {
    Order.BEST: "Best matches first.",
    Order.CHEAPEST: "Cheapest first.",
    Order.DEAREST: "Most expensive first.",
    Order.RATING: "Best rated first.",
}


@frozen
class Message:
    """One turn, to be put into words: the `state` that it leaves, and the rows that led there."""

    state: State
    changes: Sequence[Change]
    plan: Plan
    index: Index
    shop: ShopSettings

    @property
    def currency(self) -> str | None:
        return self.index.catalog.at([*self.plan.rows, 0][0]).currency

    def sentences(self) -> Iterator[str]:
        request = self.plan.belief.request
        unmatched = why.unmatched(self.index, request)
        if len(unmatched) < len(request):
            # Beside something that fits, an adjective that no listing uses is not worth a sentence.
            unmatched = [fact for fact in unmatched if fact.attribute not in (TEXT, FEATURE)]
        yield from filter(None, [*map(self._row, self.changes), *map(self._answer, self.state.queries)])
        moved = [c for c in took(self.changes, "fact") if c.was != c.now and c.input != "restart"]
        yield from self._changes(moved, unmatched)
        if any(change.now.source is not Source.PROFILE for change in moved):
            yield from caveats(self.plan, self.index, unmatched, partial(describe, currency=self.currency))

    def _pick(self, wordings: Sequence[str]) -> str:
        return wordings[(self.state.beat - 1) % len(wordings)]

    def _named(self, facts: Sequence[Fact], last: str = "and") -> str:
        return listed([describe(fact, self.currency) for fact in facts], last)

    def _row(self, change: Change) -> str:
        was, now, catalog = change.was, change.now, self.index.catalog
        match change.machine, change.input:
            case "question", "undo":
                return "I have taken back your last message."
            case "phase", "undone" if not took(self.changes, "question", "undo"):
                return "There was nothing to take back."
            case "phase", "restart" if not change.idle:
                return "Starting afresh."
            case "fact", "override reset" if was.wanted and not now.wanted:
                return "I have set your earlier preferences aside."
            case "fact", "lift" if was.status is not now.status:
                return f"{was.value.capitalize()} is no longer ruled out."
            case "slot", "decline" if now.status is SlotStatus.DECLINED:
                name = _NAMES.get(now.attribute, now.attribute).replace("_", " ")
                return "For anyone, then." if name == "audience" else f"Any {name}, then."
            case "need", "choose" if not change.idle:
                chosen = self.state.browsing.chosen or ""
                return f"Good choice: {catalog[chosen].title}." if chosen in catalog else "Good choice."
            case "need", "sort" if not change.idle:
                return _ORDERS[self.state.browsing.order]
            case "need", "no room":
                return f"I can keep {MOST_NEEDS} things in mind at once, so please drop one first."
            case "product", "like" if not change.idle and now.id in catalog:
                return f"Here are more like {catalog[now.id].title}."
            case "product", "reject" if now.id in self.state.browsing.rejected:
                return "Gone from the list."
        return ""

    def _answer(self, act: Act) -> str:
        match act:
            case Remark(Topic.PRICE | Topic.DETAILS as topic, about):
                return self._about(about, topic)
            case Remark(Topic.SHOP, about):
                return self.shop.answers.get(about) or "The shop has not told me that, so please ask them."
            case Remark(Topic.NO_ROOM, value):
                return f"I can keep {MOST_FACTS} wishes for one thing, so I have left out {value}."
            case Remark(Topic.MORE) if all(c.was.times for c in took(self.changes, "product", "show")):
                return self._pick(("That is all I have for this search.", "I have shown you every match."))
            case Remark(Topic.SMALL_TALK) if not self.state.facts:
                return self._pick(_HELP)
            case Remark(topic):
                return self._pick(_REMARKS[topic])
        return ""

    def _about(self, id: str, topic: Topic) -> str:
        if id not in self.index.catalog:
            return "I am not sure which product you mean."
        product, [row] = self.index.catalog[id], self.index.catalog.rows([id])
        price = self.index.facets.prices[self.plan.belief.offers[row]]
        costs = f"costs {money(price, product.currency)}" if price >= 0 else "has no listed price"
        if topic is Topic.PRICE:
            return f"{product.title} {costs}."
        facets = self.index.facets.of_product(row)
        told = [
            f"{_NAMES.get(a, a).replace('_', ' ').capitalize()}: {', '.join(v[:12])}"
            for a, v in facets.items()
            if a not in (CATEGORY, BRAND)
        ]
        lines = [
            *told,
            *(shorten(line, 240).rstrip(".") for line in (*product.features, *product.description)[:1]),
        ]
        return " ".join([f"{product.title} {costs}.", *(f"{line}." for line in lines)])

    def _changes(self, moved: Sequence[Change], unmatched: Sequence[Fact]) -> Iterator[str]:
        state = self.state
        lapsed = [change.now for change in moved if change.input == "lapse"]
        new = [f for f in state.facts if f.turn == state.turn and (f.wanted or f.status is Status.EXCLUDED)]
        if noted := [fact for fact in new if fact not in lapsed and fact not in unmatched]:
            yield self._pick(_NOTED).format(self._named(noted))
        if lapsed:
            yield f"You didn't say which holds, so I now take {self._named(lapsed)} as a wish."
        # A new budget, like "any colour", says by itself that the old one is gone.
        told = {TEXT, *(change.now.attribute for change in took(self.changes, "slot", "decline"))}
        told.update(fact.attribute for fact in state.wanted(BUDGET))
        left = (c.was for c in moved if c.was.wanted and c.now.status is Status.ABSENT)
        stated = (f for f in left if f.source is not Source.PROFILE and f.attribute not in told)
        if gone := [fact for fact in stated if Offered(fact.attribute, fact.value) != state.offer]:
            yield f"I have dropped {self._named(gone)}."
