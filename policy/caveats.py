"""What a shopper should know about a page: that the shop has none, what is missing, and how many fit."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce

import numpy as np

from shopwalker.policy.plan import Plan
from shopwalker.policy.wording import listed
from shopwalker.retrieval.grades import Grade
from shopwalker.retrieval.prose import MATERIAL
from shopwalker.retrieval.wishes import Demand
from shopwalker.state import Fact
from shopwalker.state.schema import FEATURE, TEXT

_TIED = 1e-3
Describe = Callable[[Fact], str]


def caveats(plan: Plan, describe: Describe) -> Iterator[str]:
    belief, evidence = plan.belief, plan.belief.evidence
    if not plan.rows:
        yield "Nothing in the catalog fits."
    elif belief.exact:
        return
    elif not evidence.fitting:
        yield _lack(plan, describe)
    elif (
        belief.request
        and all(fact.attribute == TEXT for fact in belief.request)
        and not evidence.leads["text"].any()
    ):
        said = listed([fact.value for fact in belief.request], "or")
        yield f"Nothing in the catalog fits {said}; here is what it has."
    elif silent := _silent(plan, describe):
        listings = "Not every listing confirms" if evidence.fitting > 1 else "Its listing doesn't confirm"
        yield f"{listings} {silent}."
    elif (shown := int(evidence.fits[belief.offers_of(plan.rows)].sum())) < len(plan.rows):
        few = "one of these fits" if shown == 1 else f"{shown} of these fit"
        if shown == evidence.fitting:  # the reply has given that number
            yield "The rest only come close."
        else:
            yield f"Only {few}; the others come closest." if shown else "These only come close."
    elif not plan.ask and len(plan.rows) > 1:
        first = belief.places(plan.rows[:3])
        told = sum(term[first] for name, term in belief.terms.items() if name not in ("prior", "seen"))
        if np.ptp(told) < _TIED < np.max(told):
            yield "The first few fit equally well: nothing you have said tells them apart."


def _silent(plan: Plan, describe: Describe) -> str:
    """The exclusions on which some of the first products that fit say nothing."""
    evidence, offers = plan.belief.evidence, plan.belief.offers_of(plan.rows)
    offers = offers[evidence.fits[offers]]
    bans = (wish for wish in evidence.wishes if wish.excluded and wish.attribute in (FEATURE, MATERIAL))
    return listed([f"“{describe(w.facts[0])}”" for w in bans if (w.grades[offers] != Grade.MEETS).any()])


def _lack(plan: Plan, describe: Describe) -> str:
    """Why nothing fits. Listings that are silent do not show that the shop has none."""
    evidence = plan.belief.evidence

    def named(wishes: Sequence[Demand], quote: str = "{}") -> str:
        return listed([quote.format(listed(list(map(describe, wish.facts)), "or")) for wish in wishes])

    def meeting(wishes: Sequence[Demand], least: int = Grade.MEETS) -> bool:
        grades = (wish.grades >= min(least, wish.least) for wish in wishes)
        return bool(reduce(np.logical_and, grades, evidence.available).any())

    first = plan.belief.offer(plan.rows[0])
    demands = [wish for wish in evidence.wishes if wish.least]
    kind = [wish for wish in demands if wish.kind]
    if kind and not meeting(kind):
        if meeting(kind, Grade.NEAR) or kind[0].grades[first] > kind[0].grades.min():
            return f"I found nothing listed as {named(kind)}. These come closest."
        stock = " in stock" if kind[0].graded.met else ""
        return f"I found no {named(kind)}{stock} in this shop. These are other things that it has."
    others = [wish for wish in demands if wish not in kind]
    # What no product of the kind has; or else what the closest one lacks.
    missing = [wish for wish in others if not meeting([*kind, wish])]
    things = named(kind) or "product"
    if not missing:
        lacking = named([wish for wish in others if wish.grades[first] < wish.least], "“{}”")
        closest = f"The closest does not bear out {lacking}." if lacking else "These come closest."
        return f"I found no {things} with all of that. {closest}"
    if any(wish.grades[first] != Grade.MISSES for wish in missing):
        return f"I found no {things} whose listing confirms {named(missing, '“{}”')}. These come closest."
    return f"I found no {things} to fit, so I relaxed {named(missing, '“{}”')}. These come closest."
