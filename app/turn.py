"""One turn, from text to reply. It keeps nothing: a dialogue goes in and the next one comes out."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from math import isnan
from typing import Any

from attrs import evolve

from shopwalker.config import Config
from shopwalker.fst import Dialogue
from shopwalker.language import Listed, Reader
from shopwalker.models.models import Advice, Models
from shopwalker.policy import benchmark, intent, storefront, wording
from shopwalker.policy.message import Message
from shopwalker.policy.plan import Plan
from shopwalker.policy.settings import Objective
from shopwalker.reply import Match, Question, Reply
from shopwalker.retrieval.belief import Searcher
from shopwalker.retrieval.index import Index
from shopwalker.retrieval.product import Variant
from shopwalker.retrieval.why import whys
from shopwalker.state import (
    Act,
    Asked,
    Bind,
    Fact,
    Offered,
    Reconsider,
    Remark,
    Shown,
    Source,
    State,
    Status,
    Topic,
    Undo,
)
from shopwalker.state.schema import BUDGET, TEXT
from shopwalker.terminal import progress

LONGEST_MESSAGE = 4000
_YES_NO = ("yes", "no")
_TELLING = (Topic.JUST_LOOKING, Topic.DEFLECTION)  # the remarks that say something of intent
_TASTES = 20  # the most facts that a profile gives
_TASTE = 0.3  # their confidence


class Pipeline:
    def __init__(self, index: Index, config: Config) -> None:
        self.index, self.config = index, config
        self._reader = Reader(index.vocabulary, config.reader)
        self._searcher = Searcher(index, config.belief)
        self.models = Models(
            index, config.semantic, config.rerank, config.llm, progress, strict=config.strict
        )
        self._benchmark = config.policy.objective is Objective.BENCHMARK

    def tastes(self, profile: Mapping[str, Any]) -> list[Bind]:
        """A profile is a hint, so whatever in it we cannot use is passed over."""
        lists = [profile.get(name) for name in ("preferences", "preference_tags")]
        preferences, tags = (entries if isinstance(entries, list | tuple) else () for entries in lists)
        named = [
            (each.get("attribute"), each.get("value")) for each in preferences if isinstance(each, Mapping)
        ]
        return [
            Bind(attribute, value.lower()[:80], _TASTE, source=Source.PROFILE)
            for attribute, value in [*named, *((TEXT, tag) for tag in tags)][:_TASTES]
            if isinstance(value, str)
            and attribute in self.index.vocabulary.attributes
            and attribute != BUDGET
        ]

    def say(self, dialogue: Dialogue, text: str, *, brief: bool = False) -> tuple[Dialogue, Reply]:
        """A `brief` reply leaves out the products, whose ids are the new state's page."""
        advice = self.models.turn()
        if len(text) > LONGEST_MESSAGE:
            after, reply = self._take(dialogue, "", [Remark(Topic.NOT_UNDERSTOOD)], advice, brief)
            refusal = f"That message is too long: please keep to {LONGEST_MESSAGE:,} characters."
            return after, evolve(reply, message=refusal)
        text = text.encode(errors="replace").decode()  # a lone surrogate could not be stored
        page = self._page(dialogue)
        acts = advice.read(text, dialogue.state, page, self._reader.read(text, dialogue.state, page))
        return self._take(dialogue, text, acts, advice, brief)

    def apply(self, dialogue: Dialogue, acts: Sequence[Act]) -> tuple[Dialogue, Reply]:
        return self._take(dialogue, "", acts, self.models.turn(), brief=False)

    def _page(self, dialogue: Dialogue) -> list[Listed]:
        catalog = self.index.catalog
        asked: set[str] = set()
        for turn in reversed(dialogue.turns):  # back over asides, which leave the page as it was
            asked = {act.about for act in turn.acts if isinstance(act, Remark) and act.about in catalog}
            if asked or not isinstance(turn.acts[0], Remark) or Remark(Topic.MORE) in turn.acts:
                break
        shown = map(catalog.at, catalog.rows(dialogue.state.browsing.page))
        return [Listed(product.id, product.title, product.price, product.id in asked) for product in shown]

    def _take(
        self, dialogue: Dialogue, text: str, acts: Sequence[Act], advice: Advice, brief: bool
    ) -> tuple[Dialogue, Reply]:
        heard = dialogue.hear(text, acts)
        heard = heard.note(self._upkeep(dialogue.state, heard, acts))
        plan = self.plan(heard, advice)
        message = Message(dialogue.state, acts, plan, self.index, self.config.shop)
        offered = None if self._benchmark else message.replaced()
        question, posed = _question(plan, offered)
        shown = Shown(tuple(self.index.catalog.ids[row] for row in plan.rows))
        sentences = dict.fromkeys([*message.sentences(offered), *([question.text] if question else [])])
        products = () if brief else tuple(self._matches(plan, message.currency))
        reply = Reply(
            " ".join(sentences) or "Here is what I have.", question, products, understood(acts), advice.usage
        )
        return heard.note([shown, *posed]), reply

    def plan(self, heard: Dialogue, advice: Advice) -> Plan:
        belief = advice.rescore(self._searcher.believe(heard.state, heard.standing), heard.standing)
        objective = benchmark if self._benchmark else storefront
        plan: Plan = objective.plan(belief, self.index, heard.turns, self.config.policy)
        return plan

    def _upkeep(self, before: State, heard: Dialogue, acts: Sequence[Act]) -> Iterator[Act]:
        """The engine's acts that follow from the message. An aside or an undo is evidence of nothing."""
        state = heard.state
        if all(
            isinstance(act, Undo) or (isinstance(act, Remark) and act.topic not in _TELLING) for act in acts
        ):
            return
        stated = (fact for fact in before.wanted() if fact.source is not Source.PROFILE)
        if any(not state.fact(fact.attribute, fact.value).wanted for fact in stated):
            yield Reconsider()
        yield from intent.decay(state, self.config.policy)
        if self.config.intent.enabled and (state.facts or Remark(Topic.JUST_LOOKING) in acts):
            yield intent.estimate(state, acts, self.config.intent)

    def _matches(self, plan: Plan, currency: str | None) -> Iterator[Match]:
        facets, describe = self.index.facets, partial(wording.describe, currency=currency)
        for row, why in zip(plan.rows, whys(self.index, plan.belief, plan.rows, describe), strict=True):
            product, offer = self.index.catalog.at(row), plan.belief.offers[row]
            variant = product.variants[facets.places[offer]] if product.variants else Variant()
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
            )


def _question(plan: Plan, offered: Fact | None) -> tuple[Question | None, list[Act]]:
    """The question, and the act that records it. A contradiction's is in the state already."""
    state, ask = plan.belief.state, plan.ask
    if contradicted := state.having(Status.CONTRADICTED):
        return Question(contradicted[0].attribute, wording.contradiction_text(contradicted), _YES_NO), []
    if offered:
        question = Question(offered.attribute, f"Shall I keep {wording.describe(offered)} as well?", _YES_NO)
        return question, [Offered(offered.attribute, offered.value)]
    if ask:
        question = Question(ask.attribute, wording.question_text(ask, state), ask.options)
        return question, [Asked(ask.attribute, ask.options)]
    return None, []


def understood(acts: Sequence[Act]) -> bool:
    return Remark(Topic.NOT_UNDERSTOOD) not in acts
