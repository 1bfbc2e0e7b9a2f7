"""What a shopper should know about a page: what was relaxed, what is unconfirmed, and what is tied."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from shopwalker.policy.plan import Plan
from shopwalker.policy.wording import listed
from shopwalker.retrieval.belief import alternatives
from shopwalker.retrieval.grades import Grade
from shopwalker.retrieval.index import Index
from shopwalker.state import Fact, Status
from shopwalker.state.schema import CATEGORY

_TIED = 1e-3


def caveats(
    plan: Plan, index: Index, unmatched: Sequence[Fact], describe: Callable[[Fact], str]
) -> Iterator[str]:
    belief, rows = plan.belief, plan.rows
    if not rows:
        yield "Nothing in the catalog fits."
        return
    if fresh := [describe(fact) for fact in unmatched if fact.turn == belief.state.turn]:
        alone = len(unmatched) == len(belief.request)
        yield f"Nothing in the catalog fits {listed(fresh, 'or')}{'; here is what it has' * alone}."
    if belief.exact or unmatched:
        return
    hard = (fact for fact in belief.state.having(Status.HARD) if index.grader.is_facet(fact))
    groups = alternatives(hard, index.vocabulary)
    grades = np.array([index.grader.wanted(*group).grades[belief.offers[rows]] for group in groups], int)
    grades = grades.reshape(len(groups), len(rows))
    graded = list(zip(groups, grades, strict=True))
    missed = {fact for group, each in graded for fact in group if not each.all()}
    unmet = [g[-1] for g, each in graded if each.max() < Grade.MEETS and g[-1].turn == belief.state.turn]
    # Silence on a colour is no miss, but a thing must be of the kind that was asked for.
    least = np.array([Grade.NEAR if group[0].attribute == CATEGORY else Grade.UNKNOWN for group in groups])
    fitting = int((least[:, None] <= grades).all(axis=0).sum())
    if relaxed := [f"“{describe(f)}”" for f in belief.filtered.relaxed if f in missed or not f.wanted]:
        yield f"Nothing fits all of that, so I relaxed {listed(relaxed)}. These come closest."
    elif not fitting:
        yield "Nothing fits all of that. These come closest."
    elif unmet:
        yield f"None of these listings confirms {listed([describe(fact) for fact in unmet], 'or')}."
    elif fitting < len(rows) and any(group[-1].turn == belief.state.turn for group in groups):
        few = "one of these fits" if fitting == 1 else f"{fitting} of these fit"
        yield f"Only {few}; the others come closest."
    evidence = belief.scores[rows[:3]] - belief.terms["prior"][rows[:3]] - belief.terms["seen"][rows[:3]]
    if not plan.ask and len(evidence) > 1 and evidence.max() - evidence.min() < _TIED < evidence.max():
        yield "The first few fit equally well: nothing you have said tells them apart."
