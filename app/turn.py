"""One turn. It keeps nothing: a dialogue goes in and the next one comes out.

text -> language -> acts -> resolve -> step -> state -> retrieval -> belief -> policy -> reply
"""

from collections.abc import Iterable, Sequence

from attrs import evolve

from shopwalker.compose import compose
from shopwalker.config import Config
from shopwalker.fst import Dialogue
from shopwalker.fst.resolve import check_shoppers
from shopwalker.language import Listed, Reader
from shopwalker.models.advice import Advice, Models
from shopwalker.policy import intent
from shopwalker.policy.cart import BUYING, stocked
from shopwalker.policy.comparison import winner_first
from shopwalker.policy.decide import decide
from shopwalker.policy.message import Outcome
from shopwalker.policy.plan import Plan
from shopwalker.policy.settings import Objective
from shopwalker.policy.shop import with_owners_question
from shopwalker.reply import Reply
from shopwalker.retrieval.belief import Searcher
from shopwalker.retrieval.index import Index
from shopwalker.retrieval.wishes import bearing_out
from shopwalker.state import Act, Bind, Remark, State, Topic
from shopwalker.state.changes import Change
from shopwalker.state.copies import changed
from shopwalker.state.facts import HARD_FROM
from shopwalker.terminal import progress

LONGEST_MESSAGE = 4000


class Pipeline:
    def __init__(self, index: Index, config: Config) -> None:
        self.index, self.config = index, config
        self._reader = Reader(index.vocabulary, config.reader)
        self._for_people = config.policy.objective is not Objective.BENCHMARK
        self._searcher = Searcher(index, config.belief, fitting_first=self._for_people)
        self.models = Models(
            index, config.semantic, config.rerank, config.llm, progress, strict=config.strict
        )

    def say(self, dialogue: Dialogue, text: str, *, brief: bool = False) -> tuple[Dialogue, Reply]:
        advice = self.models.turn()
        if len(text) > LONGEST_MESSAGE:
            after, reply = self._take(dialogue, "", [Remark(Topic.NOT_UNDERSTOOD)], advice, brief)
            refusal = f"That message is too long: please keep to {LONGEST_MESSAGE:,} characters."
            return after, evolve(reply, message=refusal)
        text = text.encode(errors="replace").decode()  # a lone surrogate could not be stored
        return self._take(dialogue, text, self._read(text, dialogue.state, advice), advice, brief)

    def apply(self, dialogue: Dialogue, acts: Sequence[Act]) -> tuple[Dialogue, Reply]:
        for act in acts:
            check_shoppers(act, self.index.vocabulary)
        acts = [self._thresholded(act) for act in acts]
        return self._take(dialogue, "", acts, self.models.turn(), brief=False)

    def _thresholded(self, act: Act) -> Act:
        """A bind that names no threshold of its own takes the configured one."""
        unset = isinstance(act, Bind) and act.hard_from == HARD_FROM
        return changed(act, hard_from=self.config.reader.hard_from) if unset else act

    def _take(
        self, dialogue: Dialogue, text: str, acts: Sequence[Act], advice: Advice, brief: bool
    ) -> tuple[Dialogue, Reply]:
        config, index = self.config, self.index
        acts = [winner_first(act, index) for act in acts]
        if any(isinstance(act, BUYING) for act in acts):
            acts = stocked(acts, dialogue.met_by(acts), index)
        heard = dialogue.hear(text, acts)
        heard = heard.note(
            intent.upkeep(heard.state, heard.fired, heard.schema, config.intent, config.policy)
        )
        plan, own_acts = self.plan(heard.state, heard.fired, advice)
        after = heard.note(own_acts)
        outcome = Outcome(after.state, after.fired, plan, index, config.shop)
        return after, compose(outcome, advice.usage, brief=brief)

    def plan(self, state: State, changes: Sequence[Change], advice: Advice) -> tuple[Plan, list[Act]]:
        belief = advice.rescore(self._searcher.believe(state))
        return decide(belief, self.index, changes, self.config.policy)

    def _read(self, text: str, state: State, advice: Advice) -> Sequence[Act]:
        browsing = state.browsing
        in_mind = (
            browsing.discussed,
            browsing.chosen,
            browsing.liked,
            *(line.product for line in state.cart),
        )
        page, earlier = self._listed(browsing.page, state), self._listed(filter(None, in_mind), state)
        acts = advice.read(text, state, page, self._reader.read(text, state, page, earlier))
        return with_owners_question(acts, text, self.config.shop)

    def _listed(self, ids: Iterable[str], state: State) -> list[Listed]:
        catalog, listed = self.index.catalog, []
        rows = catalog.rows(dict.fromkeys(ids))
        # The benchmark's shopper points at no product.
        fitting = bearing_out(self.index, state, rows) if rows and self._for_people else [True] * len(rows)
        for row, fits in zip(rows, fitting, strict=True):
            each = catalog.at(row)
            options = dict.fromkeys(value for variant in each.variants for value in variant.options.values())
            words = " ".join([each.brand or "", *each.categories[-1:], *options])
            discussed, kind = each.id == state.browsing.discussed, self.index.kinds.label(row) or ""
            listed.append(Listed(each.id, each.title, each.price, discussed, words, kind, fits))
        return listed
