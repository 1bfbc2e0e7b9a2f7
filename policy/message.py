"""The reply's sentences: what changed, answers to asides, and what to know about the page."""

from collections.abc import Iterator, Sequence
from textwrap import shorten

from attrs import frozen

from shopwalker.policy.plan import Plan
from shopwalker.policy.settings import ShopSettings
from shopwalker.policy.wording import describe, listed, money
from shopwalker.retrieval import why
from shopwalker.retrieval.grades import Grade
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
from shopwalker.state.schema import BUDGET, CATEGORY, FEATURE, TEXT

_TIED = 1e-3
# Where there are several wordings, the turn number picks one, so that none comes twice running.
_NOTED = ("Got it: {}.", "Understood: {}.", "Noted: {}.", "All right: {}.")
_REMARKS = {
    Topic.GREETING: ("Hello!", "Hello again!"),
    Topic.THANKS: ("You're welcome.", "My pleasure."),
    Topic.SMALL_TALK: ("All right.", "I see."),
    Topic.JUST_LOOKING: ("Take your time.", "No hurry."),
    Topic.DEFLECTION: ("Then I'll go by what you have told me.", "Leave it to me."),
    Topic.MORE: ("Here are some others.", "Try these.", "Here is another selection."),
    Topic.NOT_UNDERSTOOD: (
        "Sorry, I didn't understand that, so nothing has changed.",
        "I didn't understand that one, so I have left the search as it was.",
    ),
}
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
            yield from self._page(unmatched)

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
                return (
                    self.shop.answers.get(about)
                    or f"I have no word on {about or 'that'}; please ask the shop."
                )
            case Remark(Topic.MORE) if self.before.browsing.seen.issuperset(self._ids()):
                return self._pick(("That is all I have for this search.", "I have shown you every match."))
            case Remark(topic):
                return self._pick(_REMARKS[topic])
            case Accept(str(id)) if id in self.index.catalog:
                return f"Good choice: {self.index.catalog[id].title}."
            case Like(id) if id in self.index.catalog:
                return f"Here are more like {self.index.catalog[id].title}."
            case Sort(order):
                return _ORDERS[order]
            case Decline(attribute):
                return f"Any {_NAMES.get(attribute, attribute).replace('_', ' ')}, then."
            case Lift(_, value):
                return f"{value.capitalize()} is no longer ruled out."
        return {
            Accept: "Good choice.",
            Reject: "I have taken that one away.",
            OverrideReset: "I have set your earlier preferences aside.",
            Restart: "Starting afresh.",
            Undo: "I have taken back your last message.",
        }.get(type(act), "")

    def _about(self, id: str, topic: Topic) -> str:
        if id not in self.index.catalog:
            return "I am not sure which product you mean."
        product = self.index.catalog[id]
        price = self.index.facets.prices[self.plan.belief.offers[self.index.catalog.rows([id])[0]]]
        costs = f"costs {money(price, product.currency)}" if price >= 0 else "has no listed price"
        lines = (*product.features, *product.description)[:3] if topic is Topic.DETAILS else ()
        return " ".join(
            [f"{product.title} {costs}.", *(f"{shorten(line, 240).rstrip('.')}." for line in lines)]
        )

    def _changes(self, unmatched: Sequence[Fact], offered: Fact | None) -> Iterator[str]:
        state = self.plan.belief.state
        bound = {(act.attribute, act.value) for act in self.acts if isinstance(act, Bind | Lift)}
        new = [f for f in state.facts if f.turn == state.turn and (f.wanted or f.status is Status.EXCLUDED)]
        lapsed = [f for f in new if f.wanted and (f.attribute, f.value) not in bound]
        if noted := [fact for fact in new if fact not in lapsed and fact not in unmatched]:
            yield self._pick(_NOTED).format(self._named(noted))
        if lapsed:
            yield f"You didn't say which holds, so I now take {self._named(lapsed)} as a wish."
        declined = {act.attribute for act in self.acts if isinstance(act, Decline)}
        if gone := [fact for fact in self._gone() if fact.attribute not in declined and fact != offered]:
            yield f"I have dropped {self._named(gone)}."

    def _ids(self) -> list[str]:
        return [self.index.catalog.ids[row] for row in self.plan.rows]

    def _page(self, unmatched: Sequence[Fact]) -> Iterator[str]:
        belief, rows = self.plan.belief, self.plan.rows
        if not rows:
            yield "Nothing in the catalog fits."
        elif fresh := [fact for fact in unmatched if fact.turn == belief.state.turn]:
            alone = len(unmatched) == len(belief.request)
            yield f"Nothing in the catalog fits {self._named(fresh, 'or')}{'; here is what it has' * alone}."
        relaxed = [fact for fact in belief.filtered.relaxed if fact not in unmatched]
        grades = (self.index.grader.wanted(f).grades[belief.offers[rows]] for f in relaxed if f.wanted)
        if any(not f.wanted for f in relaxed) or any((each == Grade.MISSES).any() for each in grades):
            yield f"Nothing fits all of that, so I relaxed {self._named(relaxed)}. These come closest."
        elif relaxed:
            yield f"None of these listings confirms {self._named(relaxed, 'or')}."
        evidence = belief.scores[rows[:3]] - belief.terms["prior"][rows[:3]] - belief.terms["seen"][rows[:3]]
        if (
            not self.plan.ask
            and len(evidence) > 1
            and evidence.max() - evidence.min() < _TIED < evidence.max()
        ):
            yield "The first few fit equally well: nothing you have said tells them apart."
