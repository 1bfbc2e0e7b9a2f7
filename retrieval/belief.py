"""The belief: one score for each product, the sum of a prior and one named term for each kind of evidence."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Self

import numpy as np
from attrs import evolve, frozen

from shopwalker.retrieval.arrays import Array
from shopwalker.retrieval.card import CardEvidence
from shopwalker.retrieval.filters import Filtered, Group, apply_filters
from shopwalker.retrieval.grades import Grade, Graded
from shopwalker.retrieval.index import Index
from shopwalker.retrieval.settings import CERTAIN, BeliefSettings
from shopwalker.retrieval.text import stems
from shopwalker.state import Fact, Source, State, Status, Vocabulary
from shopwalker.state.schema import BUDGET, CATEGORY


@frozen(eq=False)
class Belief:
    """Arrays have one entry for each product. `offers` holds its best offer, which stands for it.

    `exact` says that quotes carry the request, so that inexact evidence has nothing to add.
    """

    state: State
    terms: Mapping[str, Array]
    scores: Array
    allowed: Array
    offers: Array
    filtered: Filtered
    card: CardEvidence
    exact: bool

    def adding(self, name: str, term: Array) -> Self:
        return evolve(self, terms={**self.terms, name: term}, scores=self.scores + term)

    @property
    def stated(self) -> list[Fact]:
        return [fact for fact in self.state.wanted() if fact.source is not Source.PROFILE]

    @property
    def request(self) -> list[Fact]:
        """What the shopper wants and can be searched for: no exclusion, no budget, no profile."""
        return [fact for fact in self.stated if fact.attribute != BUDGET]


def alternatives(facts: Iterable[Fact], vocabulary: Vocabulary) -> list[Group]:
    """A single attribute's values are alternatives, among which a narrower one speaks for a broader."""
    groups: dict[tuple[str, str], list[Fact]] = defaultdict(list)
    for fact in facts:
        apart = vocabulary.schema[fact.attribute].multiple or not fact.wanted
        groups[fact.attribute, fact.value if apart else ""].append(fact)

    def broader(fact: Fact, group: list[Fact]) -> bool:
        return any(vocabulary.narrows(fact.attribute, o.value, fact.value) for o in group if o is not fact)

    return [tuple([fact for fact in group if not broader(fact, group)] or group) for group in groups.values()]


class Searcher:
    def __init__(self, index: Index, settings: BeliefSettings) -> None:
        self._index, self._settings = index, settings
        self._prior = settings.prior * index.popularity
        # A turn mostly repeats the facts of the one before.
        self._facet, self._profile = lru_cache(maxsize=96)(self._worth), lru_cache(maxsize=8)(self._tastes)

    def believe(self, state: State) -> Belief:
        index, settings, facets = self._index, self._settings, self._index.facets
        card = index.cards.evidence(state, settings.retracted) if settings.card else CardEvidence()
        stated = [(f, weight) for f in state.facts if (weight := self._weight(f, state))]
        # What a card explains is evidence once, as the card's.
        own = {fact: weight for fact, weight in stated if fact.turn not in card.turns}
        excluded = [fact for fact in state.having(Status.EXCLUDED) if fact.turn not in card.turns]
        exact = bool(stated) and all(fact.quoted for fact in own if fact.wanted)

        groups = alternatives(filter(index.grader.is_facet, own), index.vocabulary)
        filtered = apply_filters(index, state, excluded, groups, settings)
        on_offers = {"filters": filtered.penalty}
        if groups:
            on_offers["facets"] = self._facets(groups, own)
        if facets.varied and (loose := [f for f in own if not index.grader.is_facet(f)]):
            on_offers["options"] = self._options(loose, own)
        if not exact and (tastes := [f for f in state.wanted() if f.source is Source.PROFILE]):
            on_offers["profile"] = self._profile(*(index.grader.wanted(fact) for fact in tastes))
        offers = facets.best(lambda: sum(on_offers.values()) + CERTAIN * filtered.passing)

        terms = {"prior": self._prior} | {
            name: facets.of_products(t, offers) for name, t in on_offers.items()
        }
        if card.fits:
            terms["card"] = self._sum((rows, CERTAIN * weight) for rows, weight in card.fits)
        if quotes := [(index.quotes.holders(f.attribute, f.value), w) for f, w in stated if f.quoted]:
            terms["quotes"] = self._sum((rows, settings.quote * weight) for rows, weight in quotes)
        if said := [(text, weight) for fact, weight in own.items() for text in self._spellings(fact)]:
            terms["text"] = self._text(
                said, dict.fromkeys(s.text for fact in own for s in fact.sentences[-1:])
            )
        for liked in map(index.catalog.at, index.catalog.rows([state.browsing.liked])):
            terms["liked"] = self._text(
                (text, settings.liked) for text in (liked.title, *liked.categories[-1:])
            )
        scores = np.zeros(len(offers), np.float32)
        for term in terms.values():
            scores += term
        allowed = facets.of_products(filtered.passing, offers)
        return Belief(state, terms, scores, allowed, offers, filtered, card, exact)

    def _weight(self, fact: Fact, state: State) -> float:
        """Confidence and recency. Only what the shopper wants, or once wanted, has any."""
        if fact.source is Source.PROFILE or not (fact.wanted or fact.status is Status.RETRACTED):
            return 0
        settings = self._settings
        if fact.wanted and fact.must:
            return settings.must * fact.confidence
        age = 0 if fact.attribute == CATEGORY or settings.recency == 1 else state.since(fact.turn)
        return (1 if fact.wanted else settings.retracted) * fact.confidence * settings.recency**age

    def _facets(self, groups: Sequence[Group], weights: Mapping[Fact, float]) -> Array:
        term = np.zeros(len(self._index.facets.rows), np.float32)
        for group in groups:
            weight = max(weights[fact] for fact in group)
            scale = self._settings.category if group[0].attribute == CATEGORY else 1
            term += np.float32(scale * weight) * self._facet(self._index.grader.wanted(*group))
        return term

    def _options(self, facts: Sequence[Fact], weights: Mapping[Fact, float]) -> Array:
        """Mere words still choose among a product's variants."""
        term = np.zeros(len(self._index.facets.rows), np.float32)
        for fact in facts:
            term[self._index.facets.mentioning(fact.value)] += self._settings.meets * weights[fact]
        return term

    def _worth(self, graded: Graded) -> Array:
        settings, grades = self._settings, graded.grades
        rarity = np.log(len(grades) / (1 + np.count_nonzero(grades == Grade.MEETS)))
        meets = settings.meets * (1 + settings.selectivity * rarity)
        return np.array([-settings.misses, 0, settings.near * meets, meets], np.float32).take(grades)

    def _tastes(self, *tastes: Graded) -> Array:
        met = np.mean([graded.grades == Grade.MEETS for graded in tastes], axis=0)
        return np.asarray(self._settings.profile * met, np.float32)

    def _spellings(self, fact: Fact) -> Sequence[str]:
        """The shopper's word, and the schema's for the same thing."""
        if fact.attribute == BUDGET:
            return ()
        vocabulary = self._index.vocabulary
        same = "" if fact.quoted else vocabulary.canonical(fact.attribute, fact.value)
        return (fact.value, same) if same in vocabulary.declared.get(fact.attribute, ()) else (fact.value,)

    def _text(self, said: Iterable[tuple[str, float]], messages: Iterable[str] = ()) -> Array:
        """A word counts once, with its greatest weight. So do two that stood side by side in a message."""
        weights: dict[tuple[str, ...], float] = {}
        for text, weight in said:
            for phrase, share in self._index.text.phrases(text):
                worth = weight * (share or self._settings.phrase)
                if worth > weights.get(phrase, 0):
                    weights[phrase] = worth
        for message in messages if self._settings.phrase else ():
            for pair in pairwise(stems(message)):
                if worth := self._settings.phrase * min(weights.get(pair[:1], 0), weights.get(pair[1:], 0)):
                    weights.setdefault(pair, worth)
        settings, hits = self._settings, self._index.text.hits
        fields = settings.text * np.array([1, settings.title, settings.kind, settings.head], np.float32)
        found = ((hits(*phrase), weight * fields) for phrase, weight in weights.items())
        return self._sum((each.rows, each.scores * worth.repeat(each.counts)) for each, worth in found)

    def _sum(self, parts: Iterable[tuple[Array, Array | float]]) -> Array:
        term = np.zeros(len(self._index.catalog), np.float32)
        for rows, worth in parts:
            np.add.at(term, rows, np.asarray(worth, np.float32))
        return term
