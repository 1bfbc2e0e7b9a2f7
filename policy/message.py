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
    Accept,
    Act,
    Bind,
    Decline,
    Fact,
    Lift,
    Like,
    Mode,
    Order,
    OverrideReset,
    Reject,
    Remark,
    Restart,
    Sort,
    Source,
    State,
    Status,
    Topic,
    Undo,
)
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
    """One turn, to be put into words. `before` is the state that the shopper's `acts` met."""

    before: State
    acts: Sequence[Act]
    plan: Plan
    index: Index
    shop: ShopSettings

    @property
    def currency(self) -> str | None:
        priced = self.before.wanted(BUDGET) or self.plan.belief.state.wanted(BUDGET)
        return self.index.catalog.at([*self.plan.rows, 0][0]).currency if priced else None

    def replaced(self) -> Fact | None:
        """A hard value that another has just replaced, and that the shopper may want beside it."""
        state = self.plan.belief.state
        replacing = {f.attribute for f in state.wanted() if f.turn == state.turn and f.mode is Mode.REPLACE}
        for fact in self._gone():
            kept_category = not any(gone.attribute == CATEGORY for gone in self._gone())
            if fact.status is Status.HARD and fact.attribute in replacing - {BUDGET} and kept_category:
                return fact
        return None

    def sentences(self, offered: Fact | None) -> Iterator[str]:
        request = self.plan.belief.request
        unmatched = why.unmatched(self.index, request)
        if len(unmatched) < len(request):
            # Beside something that fits, an adjective that no listing uses is not worth a sentence.
            unmatched = [fact for fact in unmatched if fact.attribute not in (TEXT, FEATURE)]
        for act in self.acts:
            yield from filter(None, [self._answer(act)])
        if not any(isinstance(act, Undo | Restart) for act in self.acts):
            yield from self._changes(unmatched, offered)
        if self.plan.belief.state.facts != self.before.facts:
            yield from caveats(self.plan, self.index, unmatched, partial(describe, currency=self.currency))

    def _pick(self, wordings: Sequence[str]) -> str:
        return wordings[self.before.turn % len(wordings)]

    def _named(self, facts: Sequence[Fact], last: str = "and") -> str:
        return listed([describe(fact, self.currency) for fact in facts], last)

    def _gone(self) -> list[Fact]:
        state = self.plan.belief.state
        stated = [f for f in self.before.wanted() if f.source is not Source.PROFILE and f.attribute != TEXT]
        return [fact for fact in stated if state.fact(fact.attribute, fact.value).status is Status.ABSENT]

    def _answer(self, act: Act) -> str:
        match act:
            case Remark(Topic.PRICE | Topic.DETAILS as topic, about):
                return self._about(about, topic)
            case Remark(Topic.SHOP, about):
                return self.shop.answers.get(about) or "The shop has not told me that, so please ask them."
            case Remark(Topic.MORE) if set(self.plan.rows) <= set(
                self.index.catalog.rows(self.before.browsing.seen)
            ):
                return self._pick(("That is all I have for this search.", "I have shown you every match."))
            case Remark(Topic.SMALL_TALK) if not self.before.facts:
                return self._pick(_HELP)
            case Remark(topic):
                return self._pick(_REMARKS[topic])
            case Accept(str(id)) if id in self.index.catalog:
                return f"Good choice: {self.index.catalog[id].title}."
            case Like(id) if id in self.index.catalog:
                return f"Here are more like {self.index.catalog[id].title}."
            case Sort(order):
                return _ORDERS[order]
            case Undo() if self.before.facts == self.plan.belief.state.facts:
                return "There was no wish to take back."
            case Decline("audience"):
                return "For anyone, then."
            case Decline(attribute):
                return f"Any {_NAMES.get(attribute, attribute).replace('_', ' ')}, then."
            case Lift(_, value):
                return f"{value.capitalize()} is no longer ruled out."
        return {
            Accept: "Good choice.",
            Reject: "Gone from the list.",
            OverrideReset: "I have set your earlier preferences aside.",
            Restart: "Starting afresh.",
            Undo: "I have taken back your last message.",
        }.get(type(act), "")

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

    def _changes(self, unmatched: Sequence[Fact], offered: Fact | None) -> Iterator[str]:
        state = self.plan.belief.state
        bound = {(act.attribute, act.value) for act in self.acts if isinstance(act, Bind | Lift)}
        new = [f for f in state.facts if f.turn == state.turn and (f.wanted or f.status is Status.EXCLUDED)]
        lapsed = [f for f in new if f.wanted and (f.attribute, f.value) not in bound]
        if noted := [fact for fact in new if fact not in lapsed and fact not in unmatched]:
            yield self._pick(_NOTED).format(self._named(noted))
        if lapsed:
            yield f"You didn't say which holds, so I now take {self._named(lapsed)} as a wish."
        # A new budget, like "any colour", says by itself that the old one is gone.
        declined = {act.attribute for act in self.acts if isinstance(act, Decline)}
        declined.update(fact.attribute for fact in state.wanted(BUDGET))
        if gone := [fact for fact in self._gone() if fact.attribute not in declined and fact != offered]:
            yield f"I have dropped {self._named(gone)}."
