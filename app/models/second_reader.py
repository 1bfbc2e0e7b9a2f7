"""A language model as a second reader. Every act that it proposes must be borne out by the message."""

import re
from collections.abc import Sequence
from typing import Any

from attrs import evolve, frozen

from shopwalker.language import Listed
from shopwalker.models.request import within
from shopwalker.models.task import STRING, Task, array, choice, record
from shopwalker.state import (
    Accept,
    Act,
    AddToCart,
    Bind,
    Budget,
    Compare,
    Decline,
    Demote,
    Exclude,
    Forget,
    Inquire,
    Like,
    Mode,
    OpenNeed,
    Reject,
    Remark,
    RemoveFromCart,
    Source,
    State,
    Survey,
    Topic,
    Unclear,
    Vocabulary,
)
from shopwalker.state.codec import structure
from shopwalker.state.facts import HARD_FROM
from shopwalker.state.schema import BUDGET, CATEGORY, FEATURE
from shopwalker.state.words import key

_MOST_ACTS = 8
_LONGEST_VALUE = 80
_INFERRED = 0.55  # the confidence of a value that the shopper implied but did not name
_ACTS = {
    "Bind": "the shopper wants this value",
    "Exclude": "the shopper does not want this value",
    "Demote": "a known fact matters less now",
    "Forget": "a known fact is no longer true",
    "Decline": "any value of the attribute will do",
    "Like": "the shopper wants more like the shown product whose id is the value",
    "Reject": "the shopper turns down the shown product whose id is the value",
    "Inquire": "the shopper asks about the shown product whose id is the value",
    "Compare": "the shopper asks to compare the shown products whose ids, parted by commas, are the value",
    "Survey": "the shopper asks which values of the attribute the shop has",
    "OpenNeed": "the shopper also needs another kind of thing, which is the value",
    "AddToCart": "the shopper takes the shown product whose id is the value",
    "RemoveFromCart": "the shopper takes the product whose id is the value out of the cart",
}
_INSTRUCTIONS = (
    "Turn a shopper's message into acts. "
    + " ".join(f"{name}: {meaning}." for name, meaning in _ACTS.items())
    + " In `words`, copy the part of the message that says so. A value is one to three plain words, and a"
    " budget is written like 40..70, ..80 or 40.. If the message states no wish, give no acts. For"
    ' "wool makes me itch" answer'
    ' {"acts": [{"words": "wool makes me itch", "act": "Exclude", "attribute": "material",'
    ' "value": "wool"}]}.'
)


@frozen
class _Proposal:
    words: str
    act: str
    attribute: str
    value: str


@frozen
class SecondReader:
    """Reads one message, of which our own reader made `ours`."""

    vocabulary: Vocabulary
    text: str
    state: State
    page: Sequence[Listed]
    ours: Sequence[Act]

    def task(self) -> Task[Sequence[Act]]:
        state = self.state
        data = {
            "attributes": self.vocabulary.attributes,
            "known": [{"attribute": f.attribute, "value": f.value, "status": f.status} for f in state.facts],
            "shown": [{"id": listed.id, "title": listed.title[:_LONGEST_VALUE]} for listed in self.page],
            "cart": [line.product for line in state.cart],
            "asked": state.question and state.question.attribute,
            "message": self.text,
        }
        act = record(
            words=STRING, act=choice(_ACTS), attribute=choice(self.vocabulary.attributes), value=STRING
        )
        return Task("reading", _INSTRUCTIONS, data, record(acts=array(act, 0, _MOST_ACTS)), self._merged)

    def _merged(self, answer: Any) -> Sequence[Act]:
        """Our acts, but for those that the model corrects, and then its own."""
        proposals = structure(answer["acts"], list[_Proposal])
        if len(proposals) > _MOST_ACTS:
            raise ValueError("too many acts")
        proposed = [(proposal, self._act(proposal)) for proposal in proposals]
        news = [(proposal, act) for proposal, act in proposed if not self._settled(act)]
        if not news:
            return self.ours
        against = [proposal for proposal, act in news if not isinstance(act, Bind)]
        kept = (
            act for act in self.ours if not (_gives_up(act) or any(_corrects(each, act) for each in against))
        )
        return tuple(dict.fromkeys([*kept, *(step for each, act in news for step in _steps(each, act))]))

    def _settled(self, act: Act) -> bool:
        """Whether our reader has this act already, or has ruled out the value that it asks for."""
        if isinstance(act, Inquire | Compare | Survey | AddToCart | RemoveFromCart):
            return any(type(own) is type(act) for own in self.ours)
        if not isinstance(act, Bind | Exclude):
            return act in self.ours
        return any(
            key(own.value) == key(act.value) and (isinstance(own, Exclude) or own.attribute == act.attribute)
            for own in self.ours
            if isinstance(own, Exclude) or (isinstance(own, Bind) and isinstance(act, Bind))
        )

    def _act(self, proposal: _Proposal) -> Act:
        attribute, value = proposal.attribute, " ".join(proposal.value.lower().split())
        if not within(proposal.words, self.text):
            raise ValueError("an act cites words that the shopper did not say")
        shown, products = (
            {listed.id for listed in self.page},
            [id.strip() for id in proposal.value.split(",")],
        )
        match proposal.act:
            case "Like" | "Reject" if proposal.value in shown:
                return (Like if proposal.act == "Like" else Reject)(proposal.value)
            case "Inquire" if proposal.value in shown:
                return Inquire(proposal.value, words=proposal.words)
            case "Compare" if 2 <= len({*products}) == len(products) <= 4 and shown.issuperset(products):
                return Compare(products, words=proposal.words)
            case "Survey" if attribute in self.vocabulary.attributes:
                return Survey(attribute, words=proposal.words)
            case "AddToCart" if proposal.value in shown:
                return AddToCart(proposal.value)
            case "RemoveFromCart" if self.state.lines(proposal.value):
                return RemoveFromCart(proposal.value)
            case "OpenNeed" if self._is_value(CATEGORY, value) and within(value, self.text):
                return OpenNeed()
            case "Demote" | "Forget" if self.state.fact(attribute, value).wanted:
                return (Demote if proposal.act == "Demote" else Forget)(attribute, value)
            case "Decline" if attribute in self.vocabulary.attributes:
                return Decline(attribute)
            case "Bind" if attribute == BUDGET and self._named_budget(budget := Budget.parse(value)):
                return Bind(BUDGET, budget.value, source=self._source(BUDGET), words=proposal.words)
            case "Bind" if self._is_value(attribute, value):
                bind = Bind(attribute, value, source=self._source(attribute), words=proposal.words)
                # What is only inferred leans, and replaces nothing.
                return bind if within(value, self.text) else evolve(bind, confidence=_INFERRED, mode=Mode.ADD)
            case "Exclude" if self._is_value(attribute, value) and self._named(value):
                return Exclude(attribute, value, source=self._source(attribute), words=proposal.words)
        raise ValueError("an act names something that is not in the message, the dialogue or the catalog")

    def _is_value(self, attribute: str, value: str) -> bool:
        vocabulary = self.vocabulary
        if attribute == BUDGET or attribute not in vocabulary.attributes or len(value) > _LONGEST_VALUE:
            return False
        open_ended = attribute == CATEGORY or vocabulary.schema[attribute].multiple
        known = any(meaning.attribute == attribute for meaning in vocabulary.meanings(value))
        return known or (open_ended and within(value, self.text))

    def _named(self, value: str) -> bool:
        """An exclusion hides products, so it is never inferred. Our reader's values have no typos."""
        spelled = (own.value for own in self.ours if isinstance(own, Bind))
        return any(within(value, text) for text in (self.text, *spelled))

    def _named_budget(self, budget: Budget) -> bool:
        named = {float(number) for number in re.findall(r"\d+(?:\.\d+)?", self.text.replace(",", ""))}
        ends = {budget.min, budget.max} - {None}
        return bool(ends) and ends <= named

    def _source(self, attribute: str) -> Source:
        question = self.state.question
        return Source.ANSWERED if question and question.attribute == attribute else Source.VOLUNTEERED


def _gives_up(act: Act) -> bool:
    return isinstance(act, Unclear) or act in (Remark(Topic.NOT_UNDERSTOOD), Remark(Topic.SMALL_TALK))


def _steps(proposal: _Proposal, act: Act) -> list[Act]:
    """To take a product is also to choose it, and a new need begins with its kind."""
    if isinstance(act, OpenNeed):
        return [act, Bind(CATEGORY, proposal.value.lower(), words=proposal.words)]
    return [Accept(act.product), act] if isinstance(act, AddToCart) else [act]


def _corrects(proposal: _Proposal, own: Act) -> bool:
    """Words that speak against something are no wish: neither the value itself, nor our guesses at them."""
    if not isinstance(own, Bind):
        return False
    asks = proposal.act in ("Inquire", "Compare", "Survey")
    guessed = (asks or own.confidence < HARD_FROM or own.attribute == FEATURE) and within(
        own.value, proposal.words
    )
    return guessed or key(own.value) == key(proposal.value)
