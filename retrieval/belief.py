"""The belief: a score for each candidate, the sum of a prior and one named term for each kind of evidence.

`Weighing` is what is known of the whole catalog, in arrays that are cheap or kept from earlier turns. It
counts what fits and picks the candidates. Only those are weighed in full.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from math import log
from typing import Self

import numpy as np
from attrs import evolve, frozen

from shopwalker.retrieval.ages import stated_age
from shopwalker.retrieval.arrays import Array, among, best
from shopwalker.retrieval.card import CardEvidence
from shopwalker.retrieval.degrees import end_on_offer
from shopwalker.retrieval.filters import Filtered, apply_filters
from shopwalker.retrieval.grades import Grade
from shopwalker.retrieval.index import Index
from shopwalker.retrieval.prose import AUDIENCE
from shopwalker.retrieval.relevance import Relevance
from shopwalker.retrieval.settings import CERTAIN, BeliefSettings
from shopwalker.retrieval.text import STOP, alike, stems
from shopwalker.retrieval.wishes import TASTES, Demand, graded_wishes
from shopwalker.state import Budget, Fact, Order, Source, State, Status, Vocabulary
from shopwalker.state.aspects import OVERALL_SIZE, Degree, degree
from shopwalker.state.schema import BUDGET, CATEGORY, FEATURE, TEXT

CANDIDATES = 300  # and as many more as have been seen
_RELEVANT = 0.7  # the share of the best text score that a product needs, where only context was given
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
        return self.evidence.stated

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


@frozen(eq=False)
class Sparse:
    """A term that few products have: some arrays of rows, in order, each with what it is worth."""

    parts: Sequence[tuple[Array, float]]

    def take(self, rows: Array) -> Array:
        term = np.zeros(len(rows), np.float32)
        for holders, worth in self.parts:
            term[among(rows, holders)] += worth
        return term


@frozen(slots=False, eq=False)
class Weighing:
    """`leads` and `quoted` are terms of products. `available` and `fits` have an entry for each offer.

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
    quoted: Mapping[str, Sparse]
    fitting_first: bool

    @property
    def allowed(self) -> Array:
        """Which products have an offer that passes the filters."""
        return self.index.facets.of_products(self.filtered.passing)

    @cached_property
    def fits(self) -> Array:
        fits = self.available
        for wish in self.wishes:
            if wish.least and not (fits := fits & (wish.grades >= wish.least)).any():
                break
        # What is for children says so as a rule, so beside such listings a silent one is for adults.
        for wish in (wish for wish in self.wishes if wish.attribute == AUDIENCE and wish.hard):
            if all(_for_children(fact, self.index.vocabulary) for fact in wish.facts):
                said = fits & (wish.grades == Grade.MEETS)
                fits = said if said.any() else fits
        return fits if self._demands() else self._meant(fits)

    def _demands(self) -> list[Demand]:
        return [wish for wish in self.wishes if wish.least == Grade.MEETS and wish.attribute != BUDGET]

    def _meant(self, offers: Array) -> Array:
        """Where nothing is demanded, the shopper means what their words point to, or what they named."""
        rows, browsing = self.index.facets.rows, self.state.browsing
        named = self.index.catalog.rows([browsing.named, browsing.discussed, browsing.chosen])
        if self.leads.keys() - {"prior", "text", "budget"}:
            return offers  # a model or a liked product points further than the words do
        if "text" in self.leads:
            text = self.leads["text"][rows]
            return np.asarray(offers & (text >= _RELEVANT * (text * offers).max()))
        return offers & (rows == named[0]) if named and not self.wishes else offers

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
        return chosen

    @cached_property
    def stated(self) -> list[Fact]:
        return [fact for fact in self.state.wanted() if fact.source is not Source.PROFILE]

    @cached_property
    def purposes(self) -> list[Fact]:
        """What the thing is wanted for. These count for nothing towards fitting."""
        return [fact for fact in self.stated if fact.attribute in (TEXT, *TASTES) and not fact.quoted]

    @cached_property
    def unsuited(self) -> list[tuple[str, Array]]:
        """Each telling stem of a purpose, with the rows whose listings say that they are not for it."""
        said = (stem for purpose in self.purposes for stem in self.telling(purpose))
        return [(stem, self.index.text.unsuited([stem])) for stem in said]

    @cached_property
    def age(self) -> float | None:
        return stated_age(self.state.wanted())

    def telling(self, purpose: Fact) -> list[str]:
        """Its rarest word, and those that mean the same: the "laminate" of "laminate floors"."""
        words = self.index.text
        rarest = min((s for s in stems(purpose.value) if s not in STOP), key=words.frequency, default="")
        return [stem for stem in dict.fromkeys((rarest, *alike(rarest))) if words.frequency(stem)]

    def weight(self, wish: Demand) -> float:
        return max([fact.confidence * _emphasis(fact, self.state, self.settings) for fact in wish.facts])

    @cached_property
    def degree(self) -> Degree | None:
        """The latest wish for much or little of something. "Small" is none where it is a size to be had."""
        for fact in sorted(self.stated, key=lambda fact: -fact.turn):
            if (found := degree(fact.value)) and (fact.attribute in (TEXT, FEATURE) or not self.fitting):
                return found
        return None

    @cached_property
    def _worths(self) -> tuple[list[Array], Array]:
        """The grades of each wish that is weighed, and for each a line of what its four grades are worth."""
        settings, worths = self.settings, list[float]()
        weighed = [wish for wish in self.own if not (wish.excluded or wish.facts[0].quoted)]
        for wish in weighed:
            rarity = log(len(self.available) / (1 + wish.graded.met))
            meets = settings.meets * (1 + settings.selectivity * rarity)
            weight = self.weight(wish) * (settings.category if wish.attribute == CATEGORY else 1)
            weight *= 1 if wish.facet else settings.worded
            worths += (weight * -settings.misses, 0, weight * (settings.near * meets), weight * meets)
        return [wish.grades for wish in weighed], np.array(worths, np.float32).reshape(-1, 4)

    def believed(self) -> Belief:
        return self.weighed(self._candidates())

    def weighed(self, rows: Array) -> Belief:
        offers = self.choose(rows)
        terms = {name: lead.take(rows) for name, lead in self.leads.items()}
        terms |= {name: term.take(rows) for name, term in self.quoted.items()} | self._of_offers(offers)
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
        said += (line.variant or "" for line in self.state.cart)
        said += (
            figure
            for fact in self.state.wanted(BUDGET)
            for figure in _FIGURES.findall(fact.words or fact.value)
        )
        for stem in stems(" ".join(said)):
            worth += 0.1 * among(offers, self.index.text.optioned(stem))
        if (asked := self.degree) and asked.compares and asked.subject == OVERALL_SIZE:
            for at in np.flatnonzero(np.bincount(owners) > 1).tolist():
                variants, own = self.index.catalog.at(int(rows[at])).variants, np.flatnonzero(owners == at)
                end = end_on_offer(variants, asked, self.state.budget).items()
                worth[own] += [0.2 * (end <= variants[p].options.items()) for p in facets.places[offers[own]]]
        order = np.lexsort((facets.prices[offers], -worth, owners))
        return offers[order[np.flatnonzero(np.diff(owners, prepend=-1))]]

    def _of_offers(self, offers: Array) -> dict[str, Array]:
        settings, index, terms = self.settings, self.index, {}
        terms["filters"] = np.float32(-CERTAIN) * ~self.available[offers]
        for wish, cost in self.filtered.costs:
            terms["filters"] -= np.float32(cost) * (wish.grades[offers] == Grade.MISSES)
        grades, worths = self._worths
        if grades:
            cells = np.array([each.take(offers) for each in grades]) + np.arange(0, worths.size, 4)[:, None]
            terms["facets"] = worths.take(cells).sum(axis=0)
        if not self.exact and (
            tastes := [f for f in self.state.facts if f.source is Source.PROFILE and f.wanted]
        ):
            met = sum(index.grader.wanted(fact).grades[offers] == Grade.MEETS for fact in tastes)
            terms["profile"] = np.asarray(met * (settings.profile / len(tastes)), np.float32)
        return terms

    def _candidates(self) -> Array:
        """The best by a rough score, and those that the state names."""
        index, browsing = self.index, self.state.browsing
        count = CANDIDATES + len(browsing.seen)
        if len(index.catalog) <= count:
            return np.arange(len(index.catalog))
        rows = [np.array(index.catalog.rows([*browsing.page, browsing.named]), np.intp)]
        if pools := self.card.pools(len(browsing.seen), count):
            for pool in (pool.astype(np.intp) for pool in pools):  # once, and not for each look-up
                rows.append(pool[best(self._rough(pool), count)] if len(pool) > count else pool)
        else:
            rough = self._rough(slice(None))
            for holders, worth in (part for term in self.quoted.values() for part in term.parts):
                rough[holders] += worth
            rows.append(best(rough, count))
        if browsing.order is not Order.BEST and len(offers := np.flatnonzero(self.closest)):
            ahead = -self.sort_keys(offers)
            rows.append(index.facets.rows[offers[best(np.nan_to_num(ahead, nan=-np.inf), count)]])
        ordered = np.sort(np.concatenate(rows))
        return np.concatenate([ordered[:1], ordered[1:][ordered[1:] > ordered[:-1]]])

    def _rough(self, rows: Array | slice) -> Array:
        """The leads, and a point for each grade of a facet."""
        points = self.filtered.passing.view(np.int8) * np.int8(50 if self.fitting_first else 4)
        for wish in [wish for wish in self.own if wish.wanted][:8]:
            points += wish.grades * np.int8(6 if self.fitting_first else 2) if wish.kind else wish.grades
        if self.fitting_first:
            points += self.fits.view(np.int8) * np.int8(30)
        rough = self.index.facets.of_products(points)[rows].astype(np.float32)
        for lead in self.leads.values():
            rough += lead[rows]
        return rough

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
        stated = [(fact, weight) for fact in state.facts if (weight := _emphasis(fact, state, settings))]
        own = [each for each in stated if each[0].turn not in card.turns]
        exact = bool(stated) and all(fact.quoted for fact, _ in own if fact.wanted)
        wishes = unexplained = graded_wishes(index, state, [fact for fact, _ in stated])
        if card.turns:
            unexplained = [w for w in wishes if not card.turns.issuperset([fact.turn for fact in w.facts])]

        available = facets.stocked
        if rejected := index.catalog.rows(state.browsing.rejected):
            available = available.copy()
            available[facets.offers_of(np.array(rejected))[0]] = False
        filtered = apply_filters(available, unexplained, state, settings)

        leads, quoted = {"prior": self._prior}, {}
        if card.fits:
            quoted["card"] = Sparse([(rows, CERTAIN * weight) for rows, weight in card.fits])
        if quotes := [self._quote(fact, weight) for fact, weight in stated if fact.quoted]:
            quoted["quotes"] = Sparse(quotes)
        if any(fact.attribute != BUDGET for fact, _ in own):
            leads["text"] = self._relevance.of_facts(own)
        for liked in map(index.catalog.at, index.catalog.rows([state.browsing.liked])):
            leads["liked"] = self._relevance.of_texts((liked.title, *liked.categories[-1:]), settings.liked)
        if any(wish.wanted and wish.attribute == BUDGET for wish in filtered.relaxed):
            leads["budget"] = facets.of_products(-settings.filter * _beyond(facets.prices, state.budget))
        return Weighing(
            index, settings, state, card, exact, wishes, unexplained, available, filtered, leads, quoted,
            self._fitting_first,
        ).believed()  # fmt: skip

    def _quote(self, fact: Fact, emphasis: float) -> tuple[Array, float]:
        worth = self._settings.quote * fact.confidence * emphasis
        return self._index.quotes.holders(fact.attribute, fact.value), worth


def _emphasis(fact: Fact, state: State, settings: BeliefSettings) -> float:
    """Only what the shopper wants, or once wanted, has any."""
    if fact.source is Source.PROFILE or not ((wanted := fact.wanted) or fact.status is Status.RETRACTED):
        return 0
    if wanted and fact.must:
        return settings.must
    age = 0 if settings.recency == 1 or fact.attribute == CATEGORY else state.since(fact.turn)
    return (1 if wanted else settings.retracted) * settings.recency**age


def _for_children(fact: Fact, vocabulary: Vocabulary) -> bool:
    return "kid" in vocabulary.family(AUDIENCE, vocabulary.canonical(AUDIENCE, fact.value))


def _beyond(prices: Array, budget: Budget) -> Array:
    """By how many e-folds each price lies outside the budget."""
    nearest = np.clip(prices, budget.min or 0, budget.max)
    return np.asarray(np.nan_to_num(np.abs(np.log1p(prices) - np.log1p(nearest))), np.float32)
