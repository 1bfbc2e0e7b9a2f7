"""What a shopper should know about a page: that the shop has none, what is missing, and how many fit."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import reduce

import numpy as np

from shopwalker.policy.answers import sold_out_in
from shopwalker.policy.plan import AT_A_GLANCE, Plan
from shopwalker.policy.variants import Options
from shopwalker.policy.wording import capital, listed, name_of
from shopwalker.retrieval.grades import Grade
from shopwalker.retrieval.postings import Place
from shopwalker.retrieval.prose import MATERIAL
from shopwalker.retrieval.text import stems
from shopwalker.retrieval.wishes import Demand, meeting
from shopwalker.retrieval.words import Words
from shopwalker.state import Fact
from shopwalker.state.schema import BUDGET, FEATURE, TEXT

_TIED = 1e-3
_LOOKED_AT = 10  # products, for a variant that is sold out
_LATEST = 3  # wishes, likewise
Describe = Callable[[Fact], str]


def caveats(plan: Plan, describe: Describe, wanted: str, *, counted: bool) -> Iterator[str]:
    """`wanted` puts the firm wishes in words. `counted` says that the reply has given how many fit."""
    belief, evidence = plan.belief, plan.belief.evidence
    if not plan.rows:
        yield "Nothing in the catalog fits."
    elif belief.exact:
        return
    elif not evidence.fitting:
        yield _sold_out(plan, describe) or _lack(plan, describe)
    elif unmatched := _unmatched(plan):
        yield unmatched
    elif (silent := _silent(plan, describe)) or not counted:
        if not counted:
            best = "these match your words best." if plan.rows[1:] else "this matches your words best."
            yield capital(f"of the {wanted}, " * bool(wanted) + best)
        if silent:
            listings = "Not every listing confirms" if evidence.fitting > 1 else "Its listing doesn't confirm"
            yield f"{listings} {silent}."
    elif (shown := int(evidence.fits[belief.offers_of(plan.rows)].sum())) < len(plan.rows):
        few = "one of these fits" if shown == 1 else f"{shown} of these fit"
        if shown == evidence.fitting:
            # Nobody takes a thing of another kind for a match.
            kinds = [wish.grades[belief.offers_of(plan.rows)] for wish in evidence.wishes if wish.kind]
            if not kinds or np.count_nonzero(kinds[0] >= Grade.NEAR) > shown:
                yield "The rest only come close."
        else:
            yield f"Only {few}; the others come closest." if shown else "These only come close."
    elif not plan.ask and len(plan.rows) > AT_A_GLANCE:
        first = belief.places(plan.rows[:3])
        told = sum(term[first] for name, term in belief.terms.items() if name not in ("prior", "seen"))
        if np.ptp(told) < _TIED < np.max(told):
            yield "The first few fit equally well: nothing you have said tells them apart."


def _unmatched(plan: Plan) -> str | None:
    """A request of mere words, which no listing in stock has."""
    request, evidence = plan.belief.request, plan.belief.evidence
    if not request or any(fact.attribute != TEXT for fact in request):
        return None
    text, index = evidence.leads["text"], evidence.index
    said = listed([fact.value for fact in request], "or")
    if not text.any():
        return f"Nothing in the catalog fits {said}; here is what it has."
    if text[index.facets.of_products(index.facets.stocked)].any():
        return None
    return f"Nothing in stock fits {said}: {name_of(index.catalog.at(int(text.argmax())))} is sold out."


def _silent(plan: Plan, describe: Describe) -> str:
    """The exclusions on which some of the first products that fit say nothing."""
    evidence, offers = plan.belief.evidence, plan.belief.offers_of(plan.rows)
    offers = offers[evidence.fits[offers]]
    bans = (wish for wish in evidence.wishes if wish.excluded and wish.attribute in (FEATURE, MATERIAL))
    bans = (wish for wish in bans if wish.attribute == MATERIAL or not _is_a_sort(wish.facts[0]))
    return listed([f"“{describe(w.facts[0])}”" for w in bans if (w.grades[offers] != Grade.MEETS).any()])


def _is_a_sort(ban: Fact) -> bool:
    """ "Not the inflatable one" turns down a sort of product, and asks for no assurance as "no nuts" does."""
    said = " ".join(sentence.text.lower() for sentence in ban.sentences)
    return bool(re.search(rf"\bnot (an? |the )?{re.escape(ban.value)}", said))


def _sold_out(plan: Plan, describe: Describe) -> str | None:
    """Nothing fits, but something would if it were in stock: a whole product, or one of its variants."""
    evidence = plan.belief.evidence
    index, demands = evidence.index, [wish for wish in evidence.wishes if wish.least]
    things = (
        listed([describe(fact) for wish in demands if wish.kind for fact in wish.facts], "or") or "product"
    )
    gone = meeting(demands, ~index.facets.stocked)
    if demands and len(rows := index.facets.rows[gone]):
        named = listed([name_of(index.catalog.at(row)) for row in rows[:2].tolist()])
        fit, verb = " to fit" * (not all(wish.kind for wish in demands)), "are" if rows[1:].size else "is"
        return f"I found no {things} in stock{fit}: {named} {verb} sold out. These come closest."
    values = [wish for wish in demands if wish.wanted and not wish.kind and wish.attribute != BUDGET]
    for lacking in reversed(values[-_LATEST:]):
        others = (wish for wish in demands if wish is not lacking)
        rows = np.unique(index.facets.rows[meeting(others, evidence.available)])
        for row in sorted(rows[:_LOOKED_AT].tolist(), key=lambda row: row not in plan.rows[:1]):
            options = Options(product := index.catalog.at(row), index.vocabulary)
            said = options.named(" ".join(fact.value for wish in values for fact in wish.facts))
            made = options.named(lacking.facts[0].value).values and list(filter(said.fits, options.variants))
            if made and not any(variant.in_stock for variant in made):
                return f"I found no {things} to fit: {sold_out_in(product, options, said)}"
    return None


def _is_spoken_of(phrase: str, words: Words) -> bool:
    """A shop may well have a thing under another name if its prose speaks of a "case", or if it speaks of the
    "privacy" of a "privacy screen"."""
    said = stems(phrase)
    if modifiers := said[:-1]:
        return len(words.holders(modifiers)) > 0
    return len(words.holders(said)) > len(words.holders(said, Place.NAMED))


def _lack(plan: Plan, describe: Describe) -> str:
    """Why nothing fits. Listings that are silent do not show that the shop has none."""
    evidence = plan.belief.evidence

    def named(wishes: Sequence[Demand], quote: str = "{}") -> str:
        return listed([quote.format(listed(list(map(describe, wish.facts)), "or")) for wish in wishes])

    def any_meets(wishes: Sequence[Demand], least: int = Grade.MEETS) -> bool:
        grades = (wish.grades >= min(least, wish.least) for wish in wishes)
        return bool(reduce(np.logical_and, grades, evidence.available).any())

    first = plan.belief.offer(plan.rows[0])
    demands = [wish for wish in evidence.wishes if wish.least]
    kind = [wish for wish in demands if wish.kind]
    if kind and not any_meets(kind):
        mentioned = any(_is_spoken_of(fact.value, evidence.index.text) for fact in kind[0].facts)
        if mentioned or any_meets(kind, Grade.NEAR) or kind[0].grades[first] > kind[0].grades.min():
            return f"I found nothing listed as {named(kind)}. These come closest."
        stock = " in stock" if kind[0].graded.met else ""
        return f"I found no {named(kind)}{stock} in this shop. These are other things that it has."
    others = [wish for wish in demands if wish not in kind]
    # What no product of the kind has; or else what the closest one lacks.
    missing = [wish for wish in others if not any_meets([*kind, wish])]
    things = named(kind) or "product"
    if not missing:
        lacking = named([wish for wish in others if wish.grades[first] < wish.least], "“{}”")
        closest = f"The closest does not bear out {lacking}." if lacking else "These come closest."
        return f"I found no {things} with all of that. {closest}"
    if kind and (bans := [wish for wish in missing if wish.excluded]):
        had = listed([f"“{wish.facts[0].value}”" for wish in bans])
        return f"I found no {things} without {had}, which you ruled out. These come closest."
    if any(wish.grades[first] != Grade.MISSES for wish in missing):
        return f"I found no {things} whose listing confirms {named(missing, '“{}”')}. These come closest."
    return f"I found no {things} to fit, so I relaxed {named(missing, '“{}”')}. These come closest."
