"""What the listings say of a stated purpose. The count of those that fit ignores it, so the reply tells."""

from collections.abc import Iterator

import numpy as np

from shopwalker.policy.plan import Plan
from shopwalker.policy.wording import name_of, quoted
from shopwalker.retrieval.arrays import Array, among
from shopwalker.retrieval.belief import Weighing
from shopwalker.retrieval.claims import claims
from shopwalker.retrieval.grades import Grade
from shopwalker.retrieval.listing import lines
from shopwalker.retrieval.text import STOP, stems
from shopwalker.state import Fact
from shopwalker.state.aspects import degree
from shopwalker.state.schema import TEXT

_WARNED = 2  # products at most


def on_purposes(plan: Plan) -> Iterator[str]:
    evidence = plan.belief.evidence
    if evidence.purposes and evidence.fitting and not evidence.exact:
        yield from list(dict.fromkeys(_warnings(plan)))[:_WARNED] or _unmentioned(evidence)


def _warnings(plan: Plan) -> Iterator[str]:
    """The words of each listing that fits, and yet says that it is not for this."""
    evidence, index = plan.belief.evidence, plan.belief.evidence.index
    page = np.array(plan.rows)[evidence.fits[plan.belief.offers_of(plan.rows)]]
    for said in (stems(purpose.value) for purpose in evidence.purposes):
        for product in map(index.catalog.at, page[among(page, index.text.unsuited(said))].tolist()):
            for line in lines(product):
                if {*said} - STOP <= {*stems(" ".join(claims(line).limits))}:
                    yield f"Note that the listing for {name_of(product)} says {quoted(line)}"


def _unmentioned(evidence: Weighing) -> list[str]:
    """Of this turn's purposes in the shop's own words, the one that fewest of those that fit speak of."""
    if not any(wish.kind for wish in evidence.wishes):
        return []
    fits, counts = evidence.index.facets.of_products(evidence.fits), {}
    for purpose in evidence.purposes:
        if purpose.turn == evidence.state.turn and not degree(purpose.value):
            rows = _mentioning(purpose, evidence)
            if len(rows) or purpose.attribute != TEXT:
                counts[purpose.value] = int(np.count_nonzero(fits[rows]))
    said = min(counts, key=counts.__getitem__, default=None)
    if said is None or counts[said]:
        return []
    whose = "None of their listings mentions" if evidence.fitting > 1 else "Its listing doesn't mention"
    return [f"{whose} \u201c{said}\u201d."]


def _mentioning(purpose: Fact, evidence: Weighing) -> Array:
    index = evidence.index
    if purpose.attribute == TEXT:
        return index.text.holders([stem for stem in stems(purpose.value) if stem not in STOP])
    return np.flatnonzero(index.facets.of_products(index.grader.wanted(purpose).grades) >= Grade.NEAR)
