"""How each offer stands to one fact. Ranking, filters and explanations all read these grades."""

from functools import lru_cache, reduce

import numpy as np
from attrs import frozen

from shopwalker.retrieval.arrays import Array
from shopwalker.retrieval.facets import Facets, Tier, system
from shopwalker.retrieval.prose import COLOR
from shopwalker.retrieval.quotes import Quotes
from shopwalker.retrieval.text import STOP, Text, stems
from shopwalker.state import Budget, Fact, Vocabulary
from shopwalker.state.schema import BRAND, BUDGET, CATEGORY, FEATURE, TEXT

_DENIALS = ("no", "non", "not", "without", "anti", "zero", "never")


class Grade:
    """Plain numbers, as an enum would make numpy widen every comparison."""

    MISSES = 0
    UNKNOWN = 1
    NEAR = 2  # of the same family, or only mentioned
    MEETS = 3


@frozen(eq=False)
class Graded:
    """A grade for each offer, and which of them miss, if any do."""

    grades: Array
    failing: Array | None


class Grader:
    def __init__(self, facets: Facets, text: Text, quotes: Quotes, vocabulary: Vocabulary) -> None:
        self._facets, self._text, self._quotes, self._vocabulary = facets, text, quotes, vocabulary
        self._wanted, self.excluded = lru_cache(maxsize=256)(self._best), lru_cache(maxsize=32)(self._exclude)

    def wanted(self, *alternatives: Fact) -> Graded:
        return self._wanted(*((fact.attribute, fact.value, fact.quoted) for fact in alternatives))

    def is_facet(self, fact: Fact) -> bool:
        """Whether its grades say more than its words do, which are evidence anyway."""
        if fact.quoted or not self._vocabulary.schema[fact.attribute].multiple:
            return not fact.quoted
        value = self._vocabulary.canonical(fact.attribute, fact.value)
        return value in self._vocabulary.counts.get(fact.attribute, ())

    def _best(self, *alternatives: tuple[str, str, bool]) -> Graded:
        grades = reduce(np.maximum, (self._grade(*each) for each in alternatives))
        failing = grades == Grade.MISSES
        return Graded(grades, failing if failing.any() else None)

    def _grade(self, attribute: str, phrase: str, quoted: bool) -> Array:
        grades = np.full(len(self._facets.rows), Grade.UNKNOWN, np.int8)
        if attribute == BUDGET:
            budget, prices = Budget.parse(phrase), self._facets.prices
            grades[~np.isnan(prices)] = Grade.MISSES
            grades[
                (prices >= (budget.min or 0)) & (prices <= (np.inf if budget.max is None else budget.max))
            ] = Grade.MEETS
        elif quoted:
            grades[self._offers(self._quotes.holders(attribute, phrase))] = Grade.MEETS
        elif attribute == TEXT:
            grades[self._mentions(phrase)] = Grade.MEETS
        else:
            self._grade_facet(grades, attribute, phrase)
        return grades

    def _grade_facet(self, grades: Array, attribute: str, phrase: str) -> None:
        holders, vocabulary = self._facets.holders, self._vocabulary
        value = vocabulary.canonical(attribute, phrase)
        declared = value in vocabulary.declared.get(attribute, ())
        known = declared or len(holders(attribute, value)) > 0
        parents = vocabulary.family(attribute, value)[1:]
        ends = [vocabulary.canonical(attribute, end) for end in value.split()[1:][-1:]]
        heads = [end for end in ends if len(holders(attribute, end))]
        if declared and heads:
            # Any boot is near a cowboy boot, and a sneaker is near a running shoe, but not any shoe.
            heads = [
                kin for kin in (*heads, *parents) if kin in parents and vocabulary.family(attribute, kin)[1:]
            ][:1]
        if attribute in (CATEGORY, BRAND):
            grades[:] = Grade.MISSES if known or heads else Grade.UNKNOWN  # every listing says what it is
        elif not vocabulary.schema[attribute].multiple:
            grades[holders(attribute, system(attribute, value))] = Grade.MISSES
        for parent in parents:
            grades[holders(attribute, parent, Tier.NAMED)] = Grade.UNKNOWN
        for kin in heads + (parents if attribute == COLOR else []):
            grades[holders(attribute, kin)] = Grade.NEAR
        grades[holders(attribute, value, Tier.HINTED)] = Grade.NEAR
        if attribute == CATEGORY and not declared:
            *qualities, kind = value.split() or [""]
            named = self._mentions(phrase, headed=True)
            grades[self._mentions(" ".join(qualities), headed=True) if len(qualities) > 1 else named] = (
                Grade.NEAR
            )
            grades[named & self._offers(self._text.hits(*stems(kind)[-1:]).heads)] = Grade.MEETS
        elif not declared:
            mentions = self._mentions(phrase, headed=attribute == BRAND)
            if known and attribute != BRAND:
                mentions &= grades != Grade.MISSES  # structured values beat prose
            grades[mentions] = Grade.NEAR if known or system(attribute, value) != "#" else Grade.MEETS
        grades[holders(attribute, value)] = Grade.MEETS

    def _exclude(self, attribute: str, phrase: str) -> Array:
        """The offers that have a value, be it only as a trim."""
        if attribute == BUDGET:
            return np.asarray(self._grade(attribute, phrase, False) == Grade.MEETS)
        value = self._vocabulary.canonical(attribute, phrase)
        having = self._offers(self._quotes.holders(FEATURE, phrase))
        having[self._facets.holders(attribute, value)] = True
        if attribute != CATEGORY:
            having[self._facets.holders(attribute, value, Tier.HINTED)] = True
        said, hits = stems(phrase), self._text.hits
        if said and value not in self._vocabulary.counts.get(attribute, ()):
            found = hits(*said)
            denied = [hits(denial, *said).anywhere for denial in _DENIALS] + [hits(*said, "free").anywhere]
            rows = found.named if attribute in (CATEGORY, BRAND) else found.anywhere
            if value not in self._vocabulary.declared.get(attribute, ()):
                having |= self._offers(np.setdiff1d(rows, np.concatenate(denied)))
        return having

    def _mentions(self, phrase: str, *, headed: bool = False) -> Array:
        found = [self._text.hits(stem) for stem in stems(phrase) if stem not in STOP]
        each = [self._offers(hits.named if headed else hits.anywhere) for hits in found]
        return reduce(np.logical_and, each) if each else self._offers(np.empty(0, np.int32))

    def _offers(self, rows: Array) -> Array:
        chosen = np.zeros(len(self._facets.firsts), bool)
        chosen[rows] = True
        return self._facets.spread(chosen)
