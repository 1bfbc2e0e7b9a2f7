"""The shop's range: which brands, colours, sizes, kinds or prices it has, overall or of one kind."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from shopwalker.policy.answers import PRICE, Answer, Verdict
from shopwalker.policy.variants import SIZE, Options, sorted_values
from shopwalker.policy.wording import listed, money, name_of, plural, spoken
from shopwalker.retrieval.arrays import Array
from shopwalker.retrieval.belief import Belief
from shopwalker.retrieval.grades import Grade
from shopwalker.retrieval.index import Index
from shopwalker.retrieval.wishes import meeting
from shopwalker.state import Fact, Status, Survey
from shopwalker.state.schema import BRAND, BUDGET, CATEGORY
from shopwalker.state.words import key

_READ = 1000  # products; of more, an even sample tells what is common
_NAMED = 12
_MOST_SIZES = 24
_COMMON = 0.02
_DOMINANT = 0.4  # a department with this share of the products is told by its parts


def surveyed(survey: Survey, belief: Belief, index: Index) -> Answer:
    """Without a kind, it is about what is being shopped for, unless it asks what kinds there are."""
    about = {BUDGET: PRICE, "kind": CATEGORY, "": CATEGORY}.get(survey.about, survey.about)
    wished = [fact.value for fact in belief.state.wanted(CATEGORY) if about != CATEGORY]
    kinds = [survey.kind] if survey.kind else wished
    things, chosen = listed([plural(kind) for kind in kinds]), np.array(index.facets.stocked, bool)
    if kinds:
        grades = [index.grader.wanted(Fact(CATEGORY, kind, Status.HARD)).grades for kind in kinds]
        chosen &= np.max(grades, axis=0) >= Grade.MEETS
    if kinds and not survey.kind:
        others = (
            w for w in belief.evidence.wishes if w.least and w.attribute not in (survey.about, CATEGORY)
        )
        fitting = meeting(others, chosen)
        if 0 < fitting.sum() < chosen.sum():
            things, chosen = f"{things} that fit", fitting
    if not chosen.any():
        return Answer(
            None, about, Verdict.NO, f"The shop has {f'no {things}' if kinds else 'nothing'} in stock."
        )
    if about == PRICE:
        return _prices(np.flatnonzero(chosen), things, index)
    rows = np.unique(index.facets.rows[chosen])
    sample = rows[:: 1 + (len(rows) - 1) // _READ].tolist()
    counts = _kinds(sample, index) if about == CATEGORY else _values(about, sample, index)
    if about == CATEGORY and kinds and len(counts) < 2:  # a kind that has no parts is told by its products
        counts = Counter(name_of(index.catalog.at(row)) for row in sample)
    names, of = plural(spoken(about)), f" of {things}" if kinds else ""
    if not counts:
        return Answer(None, about, Verdict.UNKNOWN, f"The listings{of} don't name their {names}.")
    values = [value for value, _ in counts.most_common(_MOST_SIZES if about == SIZE else _NAMED)]
    if about == SIZE:
        values = sorted_values(values, index.vocabulary)
    rest = len(counts) - len(values)
    values += ["more"] if len(sample) < len(rows) else [f"{rest} more"] if rest else []
    if about == CATEGORY:
        text = f"{f'Among {things} the' if kinds else 'The'} shop has {listed(values)}."
    else:
        are = f"{names} in stock are" if len(values) > 1 else f"only {spoken(about)} in stock is"
        text = f"{f'For {things}, the' if kinds else 'The'} {are} {listed(values)}."
    return Answer(None, about, Verdict.VALUE, text)


def _prices(offers: Array, things: str, index: Index) -> Answer:
    priced = offers[index.facets.prices[offers] > 0]
    if not len(priced):
        return Answer(None, PRICE, Verdict.UNKNOWN, "The listings give no prices.")
    prices = index.facets.prices[priced]
    low, high = (
        money(float(prices[at]), index.catalog.at(int(index.facets.rows[priced[at]])).currency)
        for at in (prices.argmin(), prices.argmax())
    )
    if low == high:
        return Answer(None, PRICE, Verdict.VALUE, f"{(things or 'all things').capitalize()} here cost {low}.")
    return Answer(
        None, PRICE, Verdict.VALUE, f"Prices{f' for {things}' * bool(things)} run from {low} to {high}."
    )


def _values(attribute: str, rows: Sequence[int], index: Index) -> Counter[str]:
    """How many products have each value, under the first spelling that the shop gives it."""
    counts, spellings = Counter[str](), dict[str, str]()
    for row in rows:
        product = index.catalog.at(row)
        if attribute == BRAND:
            own = [product.brand] if product.brand else []
        else:
            options = Options(product, index.vocabulary)
            names = [name for name in options.values if options.attribute(name) == attribute]
            own = [
                v.options[name]
                for v in options.variants
                for name in names
                if v.in_stock and name in v.options
            ]
            own = own or index.facets.of_product(row).get(attribute, [])
        same = (spellings.setdefault(index.vocabulary.canonical(attribute, value), value) for value in own)
        counts.update(list(dict.fromkeys(same)))
    return counts


def _kinds(rows: Sequence[int], index: Index) -> Counter[str]:
    """The commonest kinds, or where those would leave out most of the shop, its own departments."""
    kinds = Counter(plural(kind.lower()) for row in rows if (kind := index.kinds.label(row)))
    paths = [path for row in rows if (path := index.catalog.at(row).categories)]
    if 2 * len(paths) < len(rows):  # a kind that is read from a title or two may be misread
        return Counter({kind: count for kind, count in kinds.items() if count >= len(rows) * _COMMON})
    if 3 * sum(count for _, count in kinds.most_common(_NAMED)) > len(rows):
        return kinds
    while True:
        heads = Counter(path[0] for path in paths)
        parted = [p[1:] if p[1:] and heads[p[0]] > _DOMINANT * len(paths) else p for p in paths]
        if parted == paths:
            spellings = {key(head): head.lower() for head in heads}
            return Counter(spellings[key(path[0])] for path in paths)
        paths = parted
