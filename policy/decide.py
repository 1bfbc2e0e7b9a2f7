"""What to show and ask, whatever the objective. It goes by the state and this turn's rows alone."""

from collections.abc import Sequence

from attrs import evolve

from shopwalker.policy import benchmark, storefront
from shopwalker.policy.plan import Ask, Plan
from shopwalker.policy.settings import Objective, PolicySettings
from shopwalker.retrieval.belief import Belief
from shopwalker.retrieval.grades import Grade
from shopwalker.retrieval.index import Index
from shopwalker.retrieval.wishes import meeting
from shopwalker.state import (
    Act,
    Asked,
    Exclude,
    Fact,
    Forget,
    Mode,
    NeedStatus,
    Offered,
    Phase,
    QuestionStatus,
    Shown,
    SlotStatus,
    Source,
    State,
    Status,
    Withdraw,
)
from shopwalker.state.changes import Change, took
from shopwalker.state.schema import BUDGET, CATEGORY, TEXT


def decide(
    belief: Belief, index: Index, changes: Sequence[Change], settings: PolicySettings
) -> tuple[Plan, list[Act]]:
    """The plan, and the engine's acts that carry it out."""
    state, for_people = belief.state, settings.objective is not Objective.BENCHMARK
    page = index.catalog.rows(state.browsing.page)
    aside = bool(took(changes, "phase", "end of aside"))
    # An undo or a restart leaves no trace, so its own reply must leave none either.
    erased = took(changes, "phase", "undone") or (
        took(changes, "phase", "restart") and state.phase is Phase.OPENING
    )
    # Whoever speaks of particular products before they have asked for anything is not searching.
    spoken_of = [c.now.id for c in took(changes, "product", "inquire", "recall", "add", "sold out")]
    if for_people and not state.focus and (rows := index.catalog.rows(dict.fromkeys(spoken_of))):
        if not set(rows) <= set(page):
            return Plan(belief, rows, None), [Shown([index.catalog.ids[row] for row in rows])]
        return Plan(belief, page, None), []
    finished = state.phase is Phase.CLOSED and not state.focus  # the last unmet need was dropped
    if erased or (for_people and (finished or (aside and page))):
        return Plan(belief, page, None), []
    plan = (
        storefront.plan(belief, index, changes, settings)
        if for_people
        else benchmark.plan(belief, index, settings)
    )
    shown: list[Act] = [Shown(tuple(index.catalog.ids[row] for row in plan.rows))]
    waiting = state.asking.status is not QuestionStatus.NONE and (for_people or not state.question)
    done = for_people and state.need().status is NeedStatus.MET
    if waiting or done or took(changes, "question", "farewell"):
        return evolve(plan, ask=None), shown
    if name := _required(state, index):
        offered = plan.ask if plan.ask and plan.ask.attribute == name else Ask(name, "")
        plan = evolve(plan, ask=evolve(offered, why="the schema requires it"))
    elif for_people and (fact := _replaced(state, changes)) and _would_add(fact, belief):
        return evolve(plan, ask=None), [*shown, Offered(fact.attribute, fact.value)]
    return plan, [*shown, Asked(plan.ask.attribute, plan.ask.options)] if plan.ask else shown


def _required(state: State, index: Index) -> str | None:
    """The first required attribute that the shopper has neither given nor waived."""
    required = (name for name, attribute in index.vocabulary.schema.attributes.items() if attribute.required)
    unanswered = (name for name in required if state.slot(name).status in (SlotStatus.OPEN, SlotStatus.ASKED))
    return None if state.phase is Phase.CLOSED else next(unanswered, None)


def _would_add(fact: Fact, belief: Belief) -> bool:
    """Whether keeping a value would bring anything. It would not if it was given up as sold out."""
    evidence = belief.evidence
    offers = evidence.available & (evidence.index.grader.wanted(fact).grades == Grade.MEETS)
    return bool(meeting((wish for wish in evidence.wishes if wish.attribute != fact.attribute), offers).any())


def _replaced(state: State, changes: Sequence[Change]) -> Fact | None:
    """A hard value that another has just replaced, and that the shopper may want beside it."""
    moved = [c for c in took(changes, "fact") if c.was.wanted and c.now.status is Status.ABSENT]
    gone: list[Fact] = [c.was for c in moved if c.was.source is not Source.PROFILE]
    named = [c.was for c in took(changes, "fact") if isinstance(c.act, Exclude | Withdraw | Forget)]
    turned_down = {(fact.attribute, fact.value) for fact in named}
    if any(fact.attribute == CATEGORY for fact in gone):
        return None
    replacing = {f.attribute for f in state.wanted() if f.turn == state.turn and f.mode is Mode.REPLACE}
    offers = (f for f in gone if f.status is Status.HARD and f.attribute in replacing - {BUDGET, TEXT})
    return next((fact for fact in offers if (fact.attribute, fact.value) not in turned_down), None)
