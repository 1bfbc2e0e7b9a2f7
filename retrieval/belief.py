"""The belief: a score for each candidate, the sum of a prior and one named term for each kind of evidence.

`Weighing` is what is known of the whole catalog, in arrays that are cheap or kept from earlier turns. It
counts what fits and picks the candidates. Only those are weighed in full.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Self

import numpy as np
from attrs import evolve, frozen

from shopwalker.retrieval.arrays import Array, among, best
from shopwalker.retrieval.card import CardEvidence
from shopwalker.retrieval.filters import Filtered, apply_filters
from shopwalker.retrieval.grades import Grade
from shopwalker.retrieval.index import Index
from shopwalker.retrieval.prose import AUDIENCE
from shopwalker.retrieval.relevance import Relevance
from shopwalker.retrieval.settings import CERTAIN, BeliefSettings
from shopwalker.retrieval.text import stems
from shopwalker.retrieval.wishes import Demand, graded_wishes
from shopwalker.state import Budget, Fact, Order, Source, State, Status, Vocabulary
from shopwalker.state.schema import BUDGET, CATEGORY, TEXT

CANDIDATES = 300  # and as many more as have been seen
_RELEVANT = 0.4  # the share of the best text score that a product needs, where only context was given
_FIGURES = re.compile(r"\d+(?:\.\d+)?")


@frozen(eq=False)
class Belief:
    """Arrays have one entry for each of `rows`, the candidates. `offers` holds the best offer of each."""

    evidence: "Weighing"
    rows: Array
    offers: Array
    terms: Mapping[str, Array]
    scores: Array

    @property
    def state(self) -> State:
        return self.evidence.state

    @property
    def exact(self) -> bool:
        """Whether quotes carry the request, so that inexact evidence has nothing to add."""
        return self.evidence.exact

    @property
    def fitting(self) -> int:
        return self.evidence.fitting

    @property
    def allowed(self) -> Array:
        return self.evidence.filtered.passing[self.offers]

    @property
    def stated(self) -> list[Fact]:
        return [fact for fact in self.state.wanted() if fact.source is not Source.PROFILE]

    @property
    def request(self) -> list[Fact]:
        """What the shopper wants and can be searched for: no exclusion, no budget, no profile."""
        return [fact for fact in self.stated if fact.attribute != BUDGET]

    def adding(self, name: str, term: Array) -> Self:
        """With one more term, over the candidates."""
        return evolve(self, terms={**self.terms, name: term}, scores=self.scores + term)

    def leaning(self, name: str, term: Array) -> "Belief":
        """With one more term over the whole catalog, which may bring in other candidates."""
        return evolve(self.evidence, leads={**self.evidence.leads, name: term}).believed()

    def holding(self, rows: Sequence[int] | Array) -> Array:
        """Which candidates are among some rows. An array of them must be in order."""
        return among(self.rows, np.sort(rows) if isinstance(rows, Sequence) else rows)

    def places(self, rows: Sequence[int] | Array) -> Array:
        """Where some candidates' rows stand in the arrays."""
        return self.rows.searchsorted(rows)

    def offer(self, row: int) -> int:
        """The offer that fits best of any product, candidate or not."""
        return int(self.offers_of([row])[0])

    def offers_of(self, rows: Sequence[int]) -> Array:
        return self.evidence.choose(np.array(rows, np.intp))


@frozen(slots=False, eq=False)
class Weighing:
    """`leads` are terms with an entry for each product. `available` and `fits` have one for each offer.

    `own` are the wishes in the shopper's own words: those that a card explains count once, as the card's.
    """

    index: Index
    settings: BeliefSettings
    state: State
    card: CardEvidence
    exact: bool
    wishes: Sequence[Demand]
    own: Sequence[Demand]
    available: Array
    filtered: Filtered
    leads: Mapping[str, Array]
    fitting_first: bool

    @property
    def allowed(self) -> Array:
        """Which products have an offer that passes the filters."""
        return self.index.facets.of_products(self.filtered.passing)

    @cached_property
    def fits(self) -> Array:
        fits = self.available
        for wish in self.wishes:
            if wish.least:
                fits = fits & (wish.grades >= wish.least)
        # What is for children says so as a rule, so beside such listings a silent one is for adults.
        for wish in (wish for wish in self.wishes if wish.attribute == AUDIENCE and wish.hard):
            if all(_for_children(fact, self.index.vocabulary) for fact in wish.facts):
                said = fits & (wish.grades == Grade.MEETS)
                fits = said if said.any() else fits
        return fits

    @cached_property
    def fitting(self) -> int:
        """How many products fit, in the whole catalog."""
        return int(np.count_nonzero(self.index.facets.of_products(self.fits)))

    @cached_property
    def closest(self) -> Array:
        """The offers to sort, or to ask about: those that fit, or else bear out the most, the kind first."""
        demands = [wish for wish in self.wishes if wish.least == Grade.MEETS]
        chosen = self.fits if self.fitting else self.filtered.passing
        for wish in sorted(demands, key=lambda wish: wish.attribute != CATEGORY) if not self.fitting else ():
            chosen = chosen & (wish.grades >= (wish.grades * chosen).max())
        if "text" in self.leads and all(wish.attribute == BUDGET for wish in demands):
            text = self.leads["text"][self.index.facets.rows]
            chosen = chosen & (text >= _RELEVANT * (text * chosen).max())
        return chosen

    def believed(self) -> Belief:
        return self.weighed(self._candidates())

    def weighed(self, rows: Array) -> Belief:
        offers = self.choose(rows)
        terms = {name: lead.take(rows) for name, lead in self.leads.items()} | self._of_offers(offers)
        return Belief(self, rows, offers, terms, sum(terms.values(), np.zeros(len(rows), np.float32)))

    def choose(self, rows: Array) -> Array:
        """Each product's best offer, and of equals the cheapest."""
        facets = self.index.facets
        if not facets.varied or not len(rows):
            return rows
        offers, owners = facets.offers_of(rows)
        worth = sum(self._of_offers(offers).values()) + CERTAIN * self.fits[offers]
        worth += CERTAIN * self.filtered.passing[offers]
        for wish in self.wishes:
            worth += wish.wanted * wish.grades[offers]
        # Mere words still choose among variants, and so does the "$50" of a gift card.
        said = [fact.value for fact in self.state.wanted(TEXT)]
        said += (
            figure
            for fact in self.state.wanted(BUDGET)
            for figure in _FIGURES.findall(fact.words or fact.value)
        )
        for stem in stems(" ".join(said)):
            worth += 0.1 * among(offers, self.index.text.optioned(stem))
        order = np.lexsort((facets.prices[offers], -worth, owners))
        return offers[order[np.flatnonzero(np.diff(owners, prepend=-1))]]

    def _of_offers(self, offers: Array) -> dict[str, Array]:
        settings, index, terms = self.settings, self.index, {}
        terms["filters"] = np.float32(-CERTAIN) * ~self.available[offers]
        for wish, cost in self.filtered.costs:
            terms["filters"] -= np.float32(cost) * (wish.grades[offers] == Grade.MISSES)
        for wish in self.own:
            if wish.facet:
                rarity = np.log(len(wish.grades) / (1 + wish.graded.met))
                meets = settings.meets * (1 + settings.selectivity * rarity)
                weight = wish.weight * (settings.category if wish.attribute == CATEGORY else 1)
                worths = np.array([-settings.misses, 0, settings.near * meets, meets], np.float32)
                terms["facets"] = terms.get("facets", 0) + (np.float32(weight) * worths)[wish.grades[offers]]
        if not self.exact and (tastes := [f for f in self.state.wanted() if f.source is Source.PROFILE]):
            met = sum(index.grader.wanted(fact).grades[offers] == Grade.MEETS for fact in tastes)
            terms["profile"] = np.asarray(met * (settings.profile / len(tastes)), np.float32)
        return terms

    def _candidates(self) -> Array:
        """The best by a rough score, in which a grade is worth a point, and those that the state names."""
        index, browsing = self.index, self.state.browsing
        facets, count = index.facets, CANDIDATES + len(browsing.seen)
        named = index.catalog.rows([*browsing.page, browsing.named])
        if len(index.catalog) <= count:
            return np.arange(len(index.catalog))
        points = self.filtered.passing.view(np.int8) * np.int8(50 if self.fitting_first else 4)
        for wish in [wish for wish in self.own if wish.wanted][:8]:
            points += wish.grades
            if wish.attribute == CATEGORY:
                points += wish.grades * np.int8(5 if self.fitting_first else 1)
        if self.fitting_first:
            points += self.fits.view(np.int8) * np.int8(10)
        rough = facets.of_products(points).astype(np.float32)
        for lead in self.leads.values():
            rough += lead
        rows = [best(rough, count), np.array(named, np.intp)]
        if browsing.order is not Order.BEST and len(offers := np.flatnonzero(self.closest)):
            ahead = -self.sort_keys(offers)
            rows.append(facets.rows[offers[best(np.nan_to_num(ahead, nan=-np.inf), count)]])
        ordered = np.sort(np.concatenate(rows))
        return ordered[np.diff(ordered, prepend=-1) > 0]

    def sort_keys(self, offers: Array) -> Array:
        """What the shopper's order goes by, least first."""
        facets, order = self.index.facets, self.state.browsing.order
        if order is Order.RATING:
            return -self.index.ratings[facets.rows[offers]]
        return facets.prices[offers] if order is Order.CHEAPEST else -facets.prices[offers]


class Searcher:
    """With `fitting_first`, what fits the request is a candidate before all that merely matches its words."""

    def __init__(self, index: Index, settings: BeliefSettings, *, fitting_first: bool = False) -> None:
        self._index, self._settings, self._fitting_first = index, settings, fitting_first
        self._prior, self._relevance = settings.prior * index.popularity, Relevance(index, settings)

    def believe(self, state: State) -> Belief:
        index, settings, facets = self._index, self._settings, self._index.facets
        card = index.cards.evidence(state, settings.retracted) if settings.card else CardEvidence()
        stated = {fact: weight for fact in state.facts if (weight := self._weight(fact, state))}
        own = {fact: weight for fact, weight in stated.items() if fact.turn not in card.turns}
        exact = bool(stated) and all(fact.quoted for fact in own if fact.wanted)
        wishes = graded_wishes(index, state, stated)
        unexplained = [wish for wish in wishes if any(fact.turn not in card.turns for fact in wish.facts)]

        available = facets.stocked
        if rejected := index.catalog.rows(state.browsing.rejected):
            available = available.copy()
            available[facets.offers_of(np.array(rejected))[0]] = False
        filtered = apply_filters(available, unexplained, state, settings)

        leads = {"prior": self._prior}
        if card.fits:
            leads["card"] = self._sum((rows, CERTAIN * weight) for rows, weight in card.fits)
        if quotes := [(index.quotes.holders(f.attribute, f.value), w) for f, w in stated.items() if f.quoted]:
            leads["quotes"] = self._sum((rows, settings.quote * weight) for rows, weight in quotes)
        if any(fact.attribute != BUDGET for fact in own):
            leads["text"] = self._relevance.of_facts(own)
        for liked in map(index.catalog.at, index.catalog.rows([state.browsing.liked])):
            said = (liked.title, *liked.categories[-1:])
            leads["liked"] = self._relevance.of_texts((text, settings.liked) for text in said)
        if any(wish.wanted and wish.attribute == BUDGET for wish in filtered.relaxed):
            leads["budget"] = facets.of_products(-settings.filter * _beyond(facets.prices, state.budget))
        return Weighing(
            index, settings, state, card, exact, wishes, unexplained, available, filtered, leads,
            self._fitting_first,
        ).believed()  # fmt: skip

    def _weight(self, fact: Fact, state: State) -> float:
        """Confidence and recency. Only what the shopper wants, or once wanted, has any."""
        if fact.source is Source.PROFILE or not (fact.wanted or fact.status is Status.RETRACTED):
            return 0
        settings = self._settings
        if fact.wanted and fact.must:
            return settings.must * fact.confidence
        age = 0 if fact.attribute == CATEGORY or settings.recency == 1 else state.since(fact.turn)
        return (1 if fact.wanted else settings.retracted) * fact.confidence * settings.recency**age

    def _sum(self, parts: Iterable[tuple[Array, float]]) -> Array:
        term = np.zeros(len(self._index.catalog), np.float32)
        for rows, worth in parts:
            np.add.at(term, rows, np.float32(worth))
        return term


def _for_children(fact: Fact, vocabulary: Vocabulary) -> bool:
    return "kid" in vocabulary.family(AUDIENCE, vocabulary.canonical(AUDIENCE, fact.value))


def _beyond(prices: Array, budget: Budget) -> Array:
    """By how many e-folds each price lies outside the budget."""
    nearest = np.clip(prices, budget.min or 0, budget.max)
    return np.asarray(np.nan_to_num(np.abs(np.log1p(prices) - np.log1p(nearest))), np.float32)
