"""How well each listing's words match the shopper's: one fielded score, in which a word counts once."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import groupby, pairwise
from operator import attrgetter

import numpy as np

from shopwalker.retrieval.arrays import Array
from shopwalker.retrieval.grades import Grade
from shopwalker.retrieval.index import Index
from shopwalker.retrieval.settings import BeliefSettings
from shopwalker.retrieval.text import STOP, spelled, stems
from shopwalker.retrieval.words import impacts
from shopwalker.state import Fact
from shopwalker.state.quantity import Bound, quantities
from shopwalker.state.schema import BUDGET, CATEGORY

_KEPT = 24_000_000  # bytes of scores
_TELLING = 8  # the words of one text that are searched for, rarest first
_PARTED = 0.6  # the weight of each half of a word that listings write as two
_NUMBER = 0.3  # that of a measure's bare number
_MEASURE = 1.2  # that of the measure, against a word in the prose
Term = tuple[str, ...]  # a stem, or two side by side in a title
Step = tuple[
    tuple[tuple[Term, float], ...], tuple[tuple[str, str, float], ...]
]  # a turn's terms and measures


class Relevance:
    def __init__(self, index: Index, settings: BeliefSettings) -> None:
        self._index, self._settings, self._impacts = index, settings, impacts(settings)
        self._terms, self._neighbours = (
            lru_cache(maxsize=1 << 12)(self._of_text),
            lru_cache(maxsize=256)(self._side_by_side),
        )
        self._scores = lru_cache(maxsize=max(4, min(256, _KEPT // (4 * len(index.catalog)))))(self._summed)

    def of_facts(self, weights: Mapping[Fact, float]) -> Array:
        """The result is shared, and must not be changed."""
        turns = groupby(sorted(weights, key=attrgetter("turn")), attrgetter("turn"))
        counted: dict[Term, float] = {}
        steps = []
        for facts in (list(each) for _, each in turns):
            said = [(text, weights[fact] * share) for fact in facts for text, share in self._wordings(fact)]
            sentences = {sentence.text for fact in facts for sentence in fact.sentences[-1:]}
            measures = tuple((fact.attribute, fact.value, weights[fact]) for fact in facts if _measures(fact))
            steps.append((self._added(counted, said, sorted(sentences)), measures))
        return self._scores(*steps)

    def of_texts(self, said: Iterable[tuple[str, float]]) -> Array:
        return self._scores((self._added({}, said, ()), ()))

    def _added(
        self, counted: dict[Term, float], said: Iterable[tuple[str, float]], sentences: Iterable[str]
    ) -> tuple[tuple[Term, float], ...]:
        """Each word counts with its greatest weight. So do two that stood side by side in a sentence."""
        weights: dict[Term, float] = {}
        for text, weight in said:
            for term, share in self._terms(text):
                weights[term] = max(weights.get(term, 0), weight * share)
        for sentence in sentences:
            for first, second, joined in self._neighbours(sentence):
                if weight := min(weights.get((first,), 0), weights.get((second,), 0)):
                    weights.setdefault((first, second), weight)
                    weights.setdefault((joined,), weight)
        added = {
            term: more for term, weight in weights.items() if (more := weight - counted.get(term, 0)) > 0
        }
        counted.update({term: weights[term] for term in added})
        return tuple(added.items())

    def _summed(self, *steps: Step) -> Array:
        """The sum up to the turn before is mostly kept, so that a turn pays only for its own words."""
        index, words, text = self._index, self._index.text, self._settings.text
        *earlier, (terms, measures) = steps
        scores = self._scores(*earlier).copy() if earlier else np.zeros(len(index.catalog), np.float32)
        for term, weight in terms:
            if len(term) == 1:
                rows, codes = words.postings(*term)
                worth = self._impacts.take(codes)
                np.add.at(scores, rows, np.multiply(worth, weight * words.rarity(len(rows)), out=worth))
            elif self._settings.phrase and len(rows := words.titled(*term)):
                rarity = sum(words.rarity(words.frequency(stem)) for stem in term)
                scores[rows] += np.float32(weight * self._settings.phrase * text * rarity)
        for attribute, value, weight in measures:
            graded = index.grader.wanted(Fact(attribute, value))
            met = np.float32(weight * _MEASURE * text * words.rarity(min(graded.met, len(scores))))
            scores += met * (index.facets.of_products(graded.grades) == Grade.MEETS)
        return scores

    def _wordings(self, fact: Fact) -> Iterator[tuple[str, float]]:
        """The shopper's word, and the vocabulary's for the same thing."""
        vocabulary = self._index.vocabulary
        if fact.quoted:
            yield fact.value, 1
        elif sides := quantities(fact.value):
            yield from ((f"{side.amount:g}", _NUMBER) for side in sides if side.comparison is Bound.EXACTLY)
        elif fact.attribute != BUDGET:
            yield fact.value, 1
            same = vocabulary.canonical(fact.attribute, fact.value)
            if same in vocabulary.declared.get(fact.attribute, ()):
                yield same, 1
            elif (usual := vocabulary.kinds.usual(fact.value)) and fact.attribute == CATEGORY:
                yield usual, 1

    def _of_text(self, text: str) -> list[tuple[Term, float]]:
        words = self._index.text
        telling = words.rarest(text, _TELLING)
        found: list[tuple[Term, float]] = [((stem,), 1) for stem in telling]
        found += [(pair, 1) for pair in _pairs(stems(text)) if set(pair) <= set(telling)]
        for other in words.respellings(text):
            share = _PARTED if len(other) > len(stems(text)) else 1
            found += [((stem,), share) for stem in other if stem not in STOP]
            found += [(pair, 1) for pair in _pairs(other)]
        return found

    def _side_by_side(self, sentence: str) -> list[tuple[str, str, str]]:
        """A sentence's stems in pairs, each with the stem of the two as one word, or else the first again."""
        said = spelled(sentence)[:60]
        joined = {
            stems(f"{first} {second}"): stems(word)[0]
            for first, second in pairwise(said)
            if (word := self._index.text.joined(first, second))
        }
        return [(*pair, joined.get(pair, pair[0])) for pair in _pairs(stems(sentence))]


def _measures(fact: Fact) -> bool:
    return fact.attribute != CATEGORY and not fact.quoted and bool(quantities(fact.value))


def _pairs(said: Iterable[str]) -> Iterator[tuple[str, str]]:
    return pairwise(stem for stem in said if stem not in STOP)
