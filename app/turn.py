"""One turn, from text to reply. It keeps nothing: a dialogue goes in and the next one comes out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from math import isnan
from typing import Any

from attrs import evolve

from shopwalker.config import Config
from shopwalker.fst import Dialogue
from shopwalker.language import Listed, Reader
from shopwalker.models.advice import Advice, Models
from shopwalker.policy import intent, wording
from shopwalker.policy.cart import stocked
from shopwalker.policy.decide import decide
from shopwalker.policy.message import Message
from shopwalker.policy.plan import Plan
from shopwalker.policy.receipt import variant_question
from shopwalker.policy.settings import Objective
from shopwalker.policy.shop import with_owners_question
from shopwalker.reply import Match, Question, Reply
from shopwalker.retrieval.belief import Searcher
from shopwalker.retrieval.index import Index
from shopwalker.retrieval.product import Variant
from shopwalker.retrieval.why import whys
from shopwalker.state import (
    Act,
    Bind,
    Fact,
    Phase,
    QuestionStatus,
    Remark,
    Source,
    State,
    Status,
    Topic,
    Unclear,
)
from shopwalker.state.changes import Change, took
from shopwalker.state.schema import BUDGET, OPEN_QUESTION, TEXT
from shopwalker.terminal import progress

LONGEST_MESSAGE = 4000
_YES_NO = ("yes", "no")
_TASTES = 20  # the most facts that a profile gives
_TASTE = 0.3  # their confidence


class Pipeline:
    def __init__(self, index: Index, config: Config) -> None:
        self.index, self.config = index, config
        self._reader = Reader(index.vocabulary, config.reader)
        self._searcher = Searcher(
            index, config.belief, fitting_first=config.policy.objective is not Objective.BENCHMARK
        )
        self.models = Models(
            index, config.semantic, config.rerank, config.llm, progress, strict=config.strict
        )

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
        state, browsing = dialogue.state, dialogue.state.browsing
        in_mind = [
            browsing.discussed,
            browsing.chosen,
            browsing.liked,
            *(line.product for line in state.cart),
        ]
        page, earlier = self._listed(browsing.page, state), self._listed(filter(None, in_mind), state)
        acts = advice.read(text, state, page, self._reader.read(text, state, page, earlier))
        return self._take(dialogue, text, with_owners_question(acts, text, self.config.shop), advice, brief)

    def apply(self, dialogue: Dialogue, acts: Sequence[Act]) -> tuple[Dialogue, Reply]:
        return self._take(dialogue, "", acts, self.models.turn(), brief=False)

    def _listed(self, ids: Iterable[str], state: State) -> list[Listed]:
        catalog, listed = self.index.catalog, []
        for each in map(catalog.at, catalog.rows(tuple(dict.fromkeys(ids)))):
            options = dict.fromkeys(value for variant in each.variants for value in variant.options.values())
            words = " ".join([each.brand or "", *each.categories[-1:], *options])
            listed.append(Listed(each.id, each.title, each.price, each.id == state.browsing.discussed, words))
        return listed

    def _take(
        self, dialogue: Dialogue, text: str, acts: Sequence[Act], advice: Advice, brief: bool
    ) -> tuple[Dialogue, Reply]:
        config = self.config
        heard = dialogue.hear(text, stocked(acts, dialogue.state, self.index))
        heard = heard.note(
            intent.upkeep(heard.state, heard.fired, heard.schema, config.intent, config.policy)
        )
        plan, own = self.plan(heard.state, heard.fired, advice)
        after = heard.note(own)
        message = Message(after.state, after.fired, plan, self.index, config.shop)
        question = None if took(after.fired, "question", "farewell") else _question(message)
        sentences = dict.fromkeys([*message.sentences(), *([question.text] if question else [])])
        products = () if brief else tuple(self._matches(plan, message.currency))
        said = " ".join(sentences) or "Here is what I have."
        return after, Reply(
            said,
            question,
            products,
            understood(after.state),
            advice.usage,
            answers=tuple(answer for each in message.answered for answer in each.answers),
            comparison=next((each.comparison for each in message.answered if each.comparison), None),
            cart=message.receipt.cart,
            checkout=message.receipt.checkout,
            fitting=plan.belief.fitting,
        )

    def plan(self, state: State, changes: Sequence[Change], advice: Advice) -> tuple[Plan, list[Act]]:
        return decide(advice.rescore(self._searcher.believe(state)), self.index, changes, self.config.policy)

    def _matches(self, plan: Plan, currency: str | None) -> Iterator[Match]:
        facets, describe = self.index.facets, partial(wording.describe, currency=currency)
        for row, why in zip(plan.rows, whys(self.index, plan.belief, plan.rows, describe), strict=True):
            product, offer = self.index.catalog.at(row), plan.belief.offer(row)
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
                self.index.kinds.label(row),
                variant.was,
            )


def _question(message: Message) -> Question | None:
    """The pending question in words, unless the shopper must first say what they meant."""
    state = message.state
    if readings := [each for act in state.queries if isinstance(act, Unclear) for each in act.readings]:
        return Question(OPEN_QUESTION, wording.readings_text(readings), tuple(readings))
    if state.asking.status is QuestionStatus.WHICH_HOLDS and (facts := state.having(Status.CONTRADICTED)):
        return Question(facts[0].attribute, wording.contradiction_text(facts), _YES_NO)
    if offer := state.offer:
        kept = wording.describe(Fact(offer.attribute, offer.value))
        return Question(offer.attribute, f"Shall I keep {kept} as well?", _YES_NO)
    if asked := state.question:
        return Question(asked.attribute, wording.question_text(asked, state), asked.options)
    if act := state.asking.variant:
        return Question("variant", variant_question(act, message.index), act.choices)
    if need := message.next_need:
        return Question("need", f"Shall we look for {need} now?", _YES_NO)
    if state.phase is Phase.OPENING and not state.browsing.page:
        return Question(OPEN_QUESTION, "What are you looking for?")
    return None


def understood(state: State) -> bool:
    return not any(isinstance(act, Unclear) or act == Remark(Topic.NOT_UNDERSTOOD) for act in state.queries)
