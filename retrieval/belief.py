"""The belief: one score for each product, the sum of a prior and one named term for each kind of evidence."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Self

import numpy as np
from attrs import evolve, frozen

from shopwalker.retrieval.arrays import Array
from shopwalker.retrieval.card import CardEvidence
from shopwalker.retrieval.grades import Grade
from shopwalker.retrieval.index import Index
from shopwalker.retrieval.settings import BeliefSettings
from shopwalker.retrieval.text import STOP, stems
from shopwalker.state import Fact, Intent, Phase, Source, State, Status, Turn
from shopwalker.state.schema import BUDGET, CATEGORY, TEXT

CERTAIN = 30.0  # more than any prior can make up for
_TELLING = 8  # the words of one fact that are searched for, rarest first


@frozen
class Why:
    """The facts that a product meets, misses, or whose listing does not say."""

    meets: tuple[str, ...] = ()
    misses: tuple[str, ...] = ()
    unconfirmed: tuple[str, ...] = ()


@frozen(eq=False)
class Belief:
    """Arrays have one entry for each product.

    `allowed` passes every filter that was not `relaxed`. `offers` is each product's best offer, and
    `passing` is `allowed` for every offer.
    `exact` says that quotes carry the request, so that inexact evidence has nothing to add.
    """

    state: State
    terms: Mapping[str, Array]
    scores: Array
    allowed: Array
    offers: Array
    passing: Array
    relaxed: tuple[Fact, ...]
    card: CardEvidence
    exact: bool

    def adding(self, name: str, term: Array) -> Self:
        return evolve(self, terms={**self.terms, name: term}, scores=self.scores + term)

    @property
    def request(self) -> list[Fact]:
        """What the shopper wants and can be searched for: no exclusion, no budget, no profile."""
        return [f for f in self.state.wanted() if f.source is not Source.PROFILE and f.attribute != BUDGET]


def buying(state: State) -> bool:
    """Whether hard facts filter. In a phase that only the shopper ends, the estimate decides."""
    return state.phase is Phase.BUYING or (
        state.estimate is not None and state.estimate.intent is Intent.BUYING
    )


@frozen
class Searcher:
    index: Index
    settings: BeliefSettings

    def believe(self, state: State, turns: Sequence[Turn]) -> Belief:
        settings, facets = self.settings, self.index.facets
        card = self.index.cards.evidence(turns, state) if settings.card else CardEvidence()
        weights = {fact: self._weight(fact, state) for fact in state.facts}
        stated = [f for f in state.facts if weights[f] and f.source is not Source.PROFILE]
        # What a card explains is evidence once, as the card's.
        own = [f for f in stated if f.turn not in card.turns]
        exact = bool(stated) and not any(f.wanted and not f.quoted for f in own)

        groups = self._groups([f for f in own if not f.quoted and f.attribute != TEXT])
        graded = [(group, self._best(group)) for group in groups]
        allowed, broken, relaxed = self._filter(state, graded)
        on_offers = {"filters": broken}
        if graded:
            on_offers["facets"] = sum(self._facet_term(g, grades, weights) for g, grades in graded)  # type: ignore[assignment]
        if not exact and (tastes := [f for f in state.wanted() if f.source is Source.PROFILE]):
            met = np.mean(
                [self.index.grader.wanted(f) == Grade.MEETS for f in tastes], axis=0, dtype=np.float32
            )
            on_offers["profile"] = np.asarray(settings.profile * met)
        offers = facets.best(lambda: sum(on_offers.values()) + CERTAIN * allowed)

        terms = {"prior": settings.prior * self.index.popularity}
        terms |= {name: facets.of_products(term, offers) for name, term in on_offers.items()}
        if card.fits:
            terms["card"] = self._sparse((rows, CERTAIN) for rows in card.fits)
        if quotes := [f for f in stated if f.quoted]:
            lines = (
                (self.index.quotes.holders(f.attribute, f.value), settings.quote * weights[f]) for f in quotes
            )
            terms["quotes"] = self._sparse(lines)
        if said := [(text, weights[f]) for f in own if f.attribute != BUDGET for text in self._spellings(f)]:
            terms["text"] = self._text(said)
        for liked in map(self.index.catalog.at, self.index.catalog.rows([state.browsing.liked])):
            kind = liked.categories[-1:]
            terms["liked"] = self._text([(text, settings.liked) for text in (liked.title, *kind)])
        scores = np.zeros(len(offers), np.float32)
        for term in terms.values():
            scores += term
        return Belief(
            state, terms, scores, facets.of_products(allowed, offers), offers, allowed, relaxed, card, exact
        )

    def why(self, belief: Belief, rows: Sequence[int], describe: Callable[[Fact], str]) -> list[Why]:
        offers = belief.offers[list(rows)]
        graded = []
        for group in self._groups([f for f in belief.state.wanted() if f.source is not Source.PROFILE]):
            each = [self.index.grader.wanted(fact)[offers] for fact in group]
            # Of alternatives, a product that meets one has not missed the others.
            met = np.max(each, axis=0) == Grade.MEETS
            for fact, grades in zip(group, each, strict=True):
                graded.append((describe(fact), np.where(met & (grades != Grade.MEETS), -1, grades).tolist()))
        for fact in belief.state.having(Status.EXCLUDED):
            having = self.index.grader.excluded(fact.attribute, fact.value)[offers]
            graded.append((describe(fact), np.where(having, Grade.MISSES, Grade.MEETS).tolist()))
        kinds = ((Grade.MEETS,), (Grade.MISSES,), (Grade.UNKNOWN, Grade.NEAR))
        return [
            Why(*(tuple(name for name, grades in graded if grades[place] in kind) for kind in kinds))
            for place in range(len(offers))
        ]

    def unmatched(self, belief: Belief) -> list[Fact]:
        """The wishes of which no listing has so much as a word."""
        return [
            fact
            for fact in belief.request
            if not self.index.text.rarest(fact.value, 1)
            and self.index.grader.wanted(fact).max() <= Grade.UNKNOWN
        ]

    def _weight(self, fact: Fact, state: State) -> float:
        standing = 1.0 if fact.wanted else self.settings.retracted if fact.status is Status.RETRACTED else 0.0
        fading = fact.attribute != CATEGORY and not fact.must
        return standing * fact.confidence * self.settings.recency ** ((state.turn - fact.turn) * fading)

    def _groups(self, facts: Sequence[Fact]) -> list[list[Fact]]:
        """A single attribute's values are alternatives, and a narrower one speaks for a broader."""
        vocabulary = self.index.vocabulary
        groups: dict[tuple[str, str], list[Fact]] = defaultdict(list)
        for fact in facts:
            apart = vocabulary.schema[fact.attribute].multiple or not fact.wanted
            groups[fact.attribute, fact.value if apart else ""].append(fact)
        return [
            [
                f
                for f in group
                if not any(vocabulary.narrows(f.attribute, o.value, f.value) for o in group if o != f)
            ]
            or group
            for group in groups.values()
        ]

    def _best(self, group: Sequence[Fact]) -> Array:
        grades = [self.index.grader.wanted(fact) for fact in group]
        return grades[0] if len(grades) == 1 else np.asarray(np.max(grades, axis=0))

    def _facet_term(self, group: Sequence[Fact], grades: Array, weights: Mapping[Fact, float]) -> Array:
        settings = self.settings
        rarity = np.log(len(grades) / (1 + np.count_nonzero(grades == Grade.MEETS)))
        meets = settings.meets * (1 + settings.selectivity * rarity)
        scale = max(weights[fact] for fact in group) * (
            settings.category if group[0].attribute == CATEGORY else 1
        )
        worth = scale * np.array([-settings.misses, 0, settings.near * meets, meets])
        return np.asarray(worth, np.float32).take(grades)

    def _filter(
        self, state: State, graded: Sequence[tuple[Sequence[Fact], Array]]
    ) -> tuple[Array, Array, tuple[Fact, ...]]:
        """The offers that pass, the penalty of the others, and the filters that would leave nothing."""
        settings, facets = self.settings, self.index.facets
        allowed = facets.stocked.copy()
        if rejected := self.index.catalog.rows(state.browsing.rejected):
            allowed &= ~np.isin(facets.rows, rejected)
        broken = ~allowed * np.float32(-CERTAIN)
        filters: list[tuple[Sequence[Fact], Array, float | None]] = [
            ([fact], ~self.index.grader.excluded(fact.attribute, fact.value), settings.filter)
            for fact in state.having(Status.EXCLUDED)
        ]
        for group, grades in sorted(graded, key=lambda each: _firmness(each[0])):
            if any(fact.must or (fact.attribute == BUDGET and fact.wanted) for fact in group):
                filters.append((group, grades != Grade.MISSES, settings.filter))
            elif buying(state) and all(fact.status is Status.HARD for fact in group):
                filters.append((group, grades != Grade.MISSES, settings.buying))
            elif group[0].attribute == CATEGORY and group[0].wanted:
                # No filter, yet "boots under $5" has found nothing if all that it finds is socks.
                filters.append((group, grades != Grade.MISSES, None))
        left = allowed
        relaxed: list[Fact] = []
        for group, passing, penalty in filters:
            if (narrower := left & passing).any():
                left, allowed = narrower, allowed if penalty is None else allowed & passing
                broken -= ~passing * np.float32(penalty or 0)
            else:
                relaxed.extend(group)
                if group[0].attribute == BUDGET:
                    broken -= settings.filter * _beyond(facets.prices, state)
        return allowed, broken, tuple(relaxed)

    def _spellings(self, fact: Fact) -> set[str]:
        """The shopper's word, and the schema's for the same thing."""
        declared = self.index.vocabulary.declared.get(fact.attribute, {})
        canonical = fact.value if fact.quoted else self.index.vocabulary.canonical(fact.attribute, fact.value)
        return {fact.value, canonical if canonical in declared else fact.value}

    def _text(self, said: Iterable[tuple[str, float]]) -> Array:
        settings, text = self.settings, self.index.text
        weights: dict[tuple[str, ...], float] = defaultdict(float)
        for phrase, weight in said:
            telling = text.rarest(phrase, _TELLING)
            for stem in telling:
                weights[stem,] = max(weights[stem,], weight)
            for pair in pairwise(stems(phrase)) if settings.phrase else ():
                if STOP.isdisjoint(pair) and set(pair) <= set(telling):
                    weights[pair] = max(weights[pair], weight * settings.phrase)
        fields = settings.text * np.array([1, settings.title, settings.kind], np.float32)
        found = ((text.hits(*phrase), weight) for phrase, weight in sorted(weights.items()))
        return self._sparse(
            (hits.rows, np.einsum("f,fr->r", weight * fields, hits.scores)) for hits, weight in found
        )

    def _sparse(self, parts: Iterable[tuple[Array, Array | float]]) -> Array:
        term = np.zeros(len(self.index.catalog), np.float32)
        for rows, worth in parts:
            term[rows] += worth
        return term


def _firmness(group: Sequence[Fact]) -> tuple[bool, bool, bool, int]:
    """The order in which filters hold: what the thing is, musts, the budget, then the latest said."""
    fact = group[-1]
    return fact.attribute != CATEGORY, not fact.must, fact.attribute != BUDGET, -fact.turn


def _beyond(prices: Array, state: State) -> Array:
    """By how many e-folds each price lies outside the budget."""
    nearest = np.clip(prices, state.budget.min or 0, state.budget.max)
    return np.asarray(np.nan_to_num(np.abs(np.log1p(prices) - np.log1p(nearest))), np.float32)
