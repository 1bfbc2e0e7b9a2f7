"""A language model's two parts in ranking: search words for a vague need, and the order of the short list."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from shopwalker.models.request import ruled_out
from shopwalker.models.task import STRING, Task, array, choice, record
from shopwalker.retrieval.arrays import Array
from shopwalker.retrieval.belief import Belief
from shopwalker.retrieval.index import Index
from shopwalker.retrieval.text import stems
from shopwalker.state.codec import structure

_SEARCH_WORDS = 12
_REWRITTEN = 6.0  # the most that they add: about as much as one of the shopper's own words
_TIE = 1e-3
_REWRITE = (
    "A shopper has a vague need. Give up to twelve search words that the titles of fitting products would"
    ' have, the kinds of product first. For "cold commute" answer {"search": "coat scarf gloves wool warm"}.'
)
_REORDER = "Order the products from the best fit for the shopper to the worst, and give their ids."


def rewriting(belief: Belief, index: Index) -> Task[Array]:
    """Its answer becomes a term: how many and how rare of its words a listing has, less the banned."""

    def term(answer: Any) -> Array:
        words = index.text.rarest(stems(structure(answer["search"], str)), _SEARCH_WORDS)
        if not words:
            raise ValueError("no listing has any of the search words")
        banned = {stem for value in ruled_out(belief.state) for stem in stems(value)}
        scores = np.zeros(len(index.catalog), np.float32)
        for rows, _ in (index.text.postings(word) for word in words if word not in banned):
            scores[rows] += index.text.rarity(len(rows))
        return np.asarray(scores * (_REWRITTEN / (scores.max() or 1)))

    return Task("rewriting", _REWRITE, _need(belief), record(search=STRING), term)


def reordering(belief: Belief, index: Index, rows: Sequence[int]) -> Task[Array]:
    """Its answer becomes a term by which `rows`, given best first, trade their scores."""
    listed = {index.catalog.ids[row]: row for row in rows}

    def term(answer: Any) -> Array:
        ids = structure(answer["ids"], tuple[str, ...])
        if not listed.keys() >= set(ids):
            raise ValueError("the order names a product that was not given")
        order = [listed[id] for id in dict.fromkeys([*ids, *listed])]
        traded = np.zeros_like(belief.scores)
        before, after = belief.places(rows), belief.places(order)
        traded[after] = belief.scores[before] - belief.scores[after] + _TIE * np.arange(len(rows))[::-1]
        return traded

    products = [
        {"id": product.id, "title": product.title[:200], "price": product.price}
        for product in map(index.catalog.at, rows)
    ]
    data = _need(belief) | {"products": products}
    return Task("order", _REORDER, data, record(ids=array(choice(listed), len(rows), len(rows))), term)


def _need(belief: Belief) -> dict[str, Any]:
    return {"wants": [fact.value for fact in belief.request], "does_not_want": ruled_out(belief.state)}
