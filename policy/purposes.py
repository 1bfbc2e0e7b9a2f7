"""What the listings say of a stated purpose. The count of those that fit ignores it, so the reply tells."""

from collections.abc import Iterator

import numpy as np

from shopwalker.policy.plan import Plan
from shopwalker.policy.wording import clipped, name_of, quoted
from shopwalker.retrieval.ages import too_young
from shopwalker.retrieval.arrays import Array, among
from shopwalker.retrieval.belief import Weighing
from shopwalker.retrieval.claims import claims
from shopwalker.retrieval.grades import Grade
from shopwalker.retrieval.listing import lines
from shopwalker.retrieval.product import Product
from shopwalker.retrieval.text import stems
from shopwalker.state import Fact
from shopwalker.state.aspects import degree
from shopwalker.state.schema import TEXT
from shopwalker.state.words import key

_WARNED = 2  # products at most
_QUOTED = 160  # characters


def on_purposes(plan: Plan) -> Iterator[str]:
    evidence = plan.belief.evidence
    if (evidence.purposes or evidence.age is not None) and evidence.fitting and not evidence.exact:
        yield from list(dict.fromkeys(_warnings(plan)))[:_WARNED] or _unmentioned(evidence)


def _warnings(plan: Plan) -> Iterator[str]:
    """The words of each listing that fits, and yet says that it is not for this."""
    evidence, index = plan.belief.evidence, plan.belief.evidence.index
    page = np.array(plan.rows)[evidence.fits[plan.belief.offers_of(plan.rows)]]
    for stem, rows in evidence.unsuited:
        for product in map(index.catalog.at, page[among(page, rows)].tolist()):
            limits = (line for line in lines(product) if stem in stems(" ".join(claims(line).limits)))
            yield from (_warning(product, line) for line in limits)
    if (age := evidence.age) is not None:
        for product in map(index.catalog.at, page.tolist()):
            if line := too_young(age, product):
                yield _warning(product, line)


def _warning(product: Product, line: str) -> str:
    return f"Note that the listing for {name_of(product)} says {quoted(clipped(line, _QUOTED))}"


def _unmentioned(evidence: Weighing) -> list[str]:
    """A purpose of this turn that some listings speak of, but none of those that fit."""
    if not any(wish.kind for wish in evidence.wishes):
        return []
    fits = evidence.index.facets.of_products(evidence.fits)
    whose = "None of their listings mentions" if evidence.fitting > 1 else "Its listing doesn't mention"
    for purpose in evidence.purposes:
        said = purpose.turn == evidence.state.turn and key(purpose.value) in key(purpose.words)
        if said and not degree(purpose.value):
            rows = _mentioning(purpose, evidence)
            if (len(rows) or purpose.attribute != TEXT) and not fits[rows].any():
                return [f"{whose} \u201c{purpose.value}\u201d."]
    return []


def _mentioning(purpose: Fact, evidence: Weighing) -> Array:
    index = evidence.index
    if purpose.attribute == TEXT:
        holders = [index.text.postings(stem)[0] for stem in evidence.telling(purpose)]
        return np.concatenate([np.empty(0, np.int32), *holders])
    return np.flatnonzero(index.facets.of_products(index.grader.wanted(purpose).grades) >= Grade.NEAR)
