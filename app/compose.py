"""A turn's outcome as a `Reply`."""

from collections.abc import Iterator, Mapping
from functools import partial
from math import isnan

from attrs import evolve

from shopwalker.policy import wording
from shopwalker.policy.message import Outcome
from shopwalker.policy.plan import Plan
from shopwalker.policy.receipt import variant_question
from shopwalker.reply import Match, Question, Reply
from shopwalker.retrieval.index import Index
from shopwalker.retrieval.product import Variant
from shopwalker.retrieval.why import whys
from shopwalker.state import (
    Fact,
    Phase,
    QuestionStatus,
    Remark,
    State,
    Status,
    Topic,
    Unclear,
)
from shopwalker.state.changes import took
from shopwalker.state.schema import BRAND, OPEN_QUESTION

_YES_NO = ("yes", "no")
_NOT_UNDERSTOOD = Remark(Topic.NOT_UNDERSTOOD)


def compose(outcome: Outcome, usage: Mapping[str, int], *, brief: bool) -> Reply:
    """A `brief` reply leaves out the products, whose ids are the state's page."""
    question = None if took(outcome.changes, "question", "farewell") else _question(outcome)
    sentences = dict.fromkeys([*outcome.sentences(), *([question.text] if question else [])])
    return Reply(
        " ".join(sentences) or "Here is what I have.",
        question,
        () if brief else tuple(_matches(outcome.plan, outcome.index, outcome.currency)),
        understood(outcome.state),
        usage,
        answers=tuple(answer for each in outcome.answered for answer in each.answers),
        comparison=next((each.comparison for each in outcome.answered if each.comparison), None),
        cart=outcome.receipt.cart,
        checkout=outcome.receipt.checkout,
        fitting=outcome.plan.belief.fitting,
    )


def _matches(plan: Plan, index: Index, currency: str | None) -> Iterator[Match]:
    facets, describe = index.facets, partial(wording.describe, currency=currency)
    for row, why in zip(plan.rows, whys(index, plan.belief, plan.rows, describe), strict=True):
        product, offer = index.catalog.at(row), plan.belief.offer(row)
        variant = product.variants[facets.places[offer]] if product.variants else Variant(was=product.was)
        yield Match(
            product.id,
            product.title,
            None if isnan(facets.prices[offer]) else float(facets.prices[offer]),
            why,
            variant.currency or product.currency,
            variant.url or product.url,
            variant.image or product.image,
            product.shops,
            variant.id or None,
            dict(variant.options),
            product.brand,
            index.kinds.label(row),
            variant.was,
        )


def _question(outcome: Outcome) -> Question | None:
    """The pending question in words, unless the shopper must first say what they meant."""
    state = outcome.state
    if readings := [each for act in state.queries if isinstance(act, Unclear) for each in act.readings]:
        return Question(OPEN_QUESTION, wording.readings_text(readings), tuple(readings))
    if state.asking.status is QuestionStatus.WHICH_HOLDS and (facts := state.having(Status.CONTRADICTED)):
        return Question(facts[0].attribute, wording.contradiction_text(facts), _YES_NO)
    if offer := state.offer:
        kept = wording.describe(Fact(offer.attribute, offer.value))
        return Question(offer.attribute, f"Shall I keep {kept} as well?", _YES_NO)
    if asked := state.question:
        if asked.attribute == BRAND:
            asked = evolve(asked, options=[wording.brand_name(each, outcome.index) for each in asked.options])
        return Question(asked.attribute, wording.question_text(asked, state), asked.options)
    if act := state.asking.variant:
        return Question("variant", variant_question(act, outcome.index), act.choices)
    if need := outcome.next_need:
        return Question("need", f"Shall we look for {need} now?", _YES_NO)
    if state.phase is Phase.OPENING and not state.browsing.page:
        return Question(OPEN_QUESTION, "What are you looking for?")
    return None


def understood(state: State) -> bool:
    return not any(isinstance(act, Unclear) or act == _NOT_UNDERSTOOD for act in state.queries)
