"""The weights of the belief. Each is in the belief's own unit, the logarithm of a probability."""

from typing import Any

from attrs import field, frozen, validators

CERTAIN = 30.0  # more than any prior can make up for


def weight(default: float, low: float, high: float, *, part: float | None = None) -> Any:
    """A number that `tune` may fit between `low` and `high`. The value `part` switches its part off."""
    metadata = {"tune": (low, high)} | ({} if part is None else {"part": part})
    return field(default=default, validator=[validators.ge(0), validators.lt(1e6)], metadata=metadata)


@frozen
class BeliefSettings:
    prior: float = weight(0.55, 0.05, 1.0, part=0.0)  # for each e-fold of the rating count
    card: bool = field(default=True, metadata={"part": False})  # the benchmark's card model
    quote: float = weight(8.0, 3.0, 14.0, part=0.0)  # a quoted line or shelf
    text: float = weight(1.15, 0.5, 2.0)  # a point of BM25F
    title: float = weight(0.7, 0.0, 1.5)  # a word in the title or brand
    kind: float = weight(0.7, 0.0, 1.5)  # one only in a category, a tag or an option
    # What the title's head noun adds. Below this range an accessory can outrank the item.
    head: float = weight(0.3, 0.3, 1.0, part=0.0)
    phrase: float = weight(0.4, 0.0, 0.8, part=0.0)  # two words side by side in the title
    naming: float = weight(1.0, 0.0, 3.0, part=0.0)  # what a word adds for being the name of a kind of thing
    unread: float = weight(0.4, 0.0, 1.0, part=0.0)  # a word of a request that became no fact
    meets: float = weight(2.2, 0.1, 3.0)  # a confirmed facet
    worded: float = weight(0.25, 0.0, 1.0, part=0.0)  # any other wish, against a facet
    near: float = weight(0.6, 0.1, 0.9)  # the share of that for a near or merely mentioned one
    selectivity: float = weight(0.0, 0.0, 0.5, part=0.0)  # what a rare facet adds, for each e-fold of rarity
    misses: float = weight(2.0, 0.1, 4.0)  # a facet with another value
    category: float = weight(1.0, 0.5, 4.0)  # the category, against other facets
    filter: float = weight(4.0, 4.0, 10.0)  # breaking an exclusion, the budget or a must
    buying: float = weight(0.5, 0.0, 3.0)  # breaking another hard fact while buying
    must: float = 1.5  # the weight of a stated must
    recency: float = weight(1.0, 0.8, 1.0, part=1.0)  # what is left of a fact's weight after each turn
    retracted: float = weight(0.3, 0.0, 0.8, part=0.0)  # the weight of a retracted fact
    profile: float = weight(0.3, 0.0, 0.3, part=0.0)  # the most that a profile adds
    liked: float = 1.0  # the weight of a product that the shopper wants more of
