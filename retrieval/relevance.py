"""How well each listing's words match the shopper's, whatever attribute or strength they were read as."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from shopwalker.retrieval.arrays import Array
from shopwalker.retrieval.grades import Grade
from shopwalker.retrieval.index import Index
from shopwalker.retrieval.kept import Kept
from shopwalker.retrieval.settings import BeliefSettings
from shopwalker.retrieval.text import STOP, alike, spelled, stems
from shopwalker.retrieval.words import impacts
from shopwalker.state import Fact
from shopwalker.state.quantity import quantities
from shopwalker.state.schema import BUDGET, CATEGORY, TEXT
from shopwalker.state.units import Bound

_TELLING = 8  # the words of one text that are searched for, rarest first
_SENTENCE = 60  # the words of a sentence whose order counts
_PARTED = 0.6  # the weight of each half of a word that listings write as two
_USUAL = 0.5  # that of the vocabulary's word for the shopper's
_RENAMED = 0.5  # the share of the best score for a kind's name that every product of the kind has
_FEW, _DEPENDENT = 4, 0.6  # beyond so many words, the score shrinks by their number to this power
_PAIR = 7.5  # the rarity of two words side by side
_FIGURE = 0.5  # that of a measure's number and unit, as mere words
_MEASURE = 1.2  # that of the measure, against a word in the prose
_SERVED = 0.3  # the share of its score that is left to a thing which the one wanted is for
_THING = re.compile(r"thing (to|for|that|which)\b", re.IGNORECASE)
Term = tuple[str, ...]  # a stem, or two side by side in a title


class Phrasing(NamedTuple):
    """As much of a fact as its score depends on."""

    attribute: str
    value: str
    words: str
    quoted: bool
    weight: float


class Step(NamedTuple):
    """What is left of one message. It is `whole` if it only asked for things, and all of them still hold."""

    phrasings: tuple[Phrasing, ...]
    sentence: str = ""
    whole: bool = False


# A step as bare tuples, which are quicker to make: each turn names all the steps before it.
Bare = tuple[tuple[tuple[str, str, str, bool, float], ...], str, bool]


class Summed(NamedTuple):
    scores: Array
    counted: dict[Term, float]


class Relevance:
    def __init__(self, index: Index, settings: BeliefSettings) -> None:
        self._index, self._settings, self._impacts = index, settings, impacts(settings)
        self._terms = lru_cache(maxsize=1 << 12)(self._of_text)
        self._sums = Kept[Summed](lambda summed: summed.scores.nbytes + 50 * len(summed.counted))

    def of_facts(self, weighed: Iterable[tuple[Fact, float]]) -> Array:
        """The result is shared, and must not be changed."""
        turns: dict[int, list[tuple[Fact, float]]] = defaultdict(list)
        for each in weighed:
            turns[each[0].turn].append(each)
        scores, counted = self._summed(*[_step(turns[turn]) for turn in sorted(turns)])
        if served := self._served([fact for each in turns.values() for fact, _ in each]):
            scores = scores.copy()
            scores[np.concatenate(served)] *= _SERVED
        # The words of one description are not independent evidence.
        said = sum([weight for term, weight in counted.items() if len(term) == 1])
        return scores if said <= _FEW else scores * np.float32((_FEW / said) ** _DEPENDENT)

    def _served(self, facts: Sequence[Fact]) -> list[Array]:
        """The products that are what the thing wanted is for: "something to weigh my bags" is no bag."""
        if any(fact.attribute == CATEGORY for fact in facts):
            return []
        purposes = (
            f for f in facts if f.attribute == TEXT and any(_THING.search(s.text) for s in f.sentences)
        )
        kinds = self._index.vocabulary.kinds
        _verb, *said = " ".join(fact.value for fact in purposes).split() or [""]
        return [self._index.kinds.holders(word) for word in said if kinds.senses(word)]

    def of_texts(self, texts: Iterable[str], weight: float) -> Array:
        return self._summed((tuple(("", text, "", True, weight) for text in texts), "", False)).scores

    def _summed(self, *steps: Bare) -> Summed:
        """A turn adds its own words to the sum of those before, as far as they still stand as they did."""
        done, before = self._latest(steps)
        if done == len(steps):
            return before
        summed = Summed(before.scores.copy(), before.counted.copy())
        for phrasings, sentence, whole in steps[done:]:
            self._count(Step(tuple(map(Phrasing._make, phrasings)), sentence, whole), *summed)
        return self._sums.keep(steps, summed)

    def _latest(self, steps: tuple[Bare, ...]) -> tuple[int, Summed]:
        """How many of the first steps have been summed before, and their sum."""
        for done in range(len(steps), 0, -1):
            with suppress(KeyError):
                return done, self._sums[steps[:done]]
        return 0, Summed(np.zeros(len(self._index.catalog), np.float32), {})

    def _count(self, step: Step, scores: Array, counted: dict[Term, float]) -> None:
        """Each word counts once, with its greatest weight."""
        index, words, settings = self._index, self._index.text, self._settings
        for kind in (each for each in step.phrasings if each.attribute == CATEGORY and not each.quoted):
            if index.vocabulary.kinds.senses(kind.value) and (kind.value, "") not in counted:
                counted[kind.value, ""] = kind.weight
                self._add_other_names(scores, kind)
        for term, weight in self._weights(step).items():
            if (more := weight - counted.get(term, 0)) > 0:
                counted[term] = weight
                self._add(scores, term, more)
        for measure in filter(_measures, step.phrasings):
            graded = index.grader.wanted(Fact(measure.attribute, measure.value))
            met = measure.weight * _MEASURE * settings.text * words.rarity(min(graded.met, len(scores)))
            scores[index.facets.of_products(graded.grades) == Grade.MEETS] += np.float32(met)

    def _add(self, scores: Array, term: Term, weight: float) -> None:
        words, settings = self._index.text, self._settings
        if len(term) == 1:
            rows, codes = words.postings(*term)
            worth = self._impacts.take(codes)
            worth *= weight * words.rarity(len(rows)) * (1 + settings.naming * words.naming(*term))
            np.add.at(scores, rows, worth)
        elif settings.phrase and len(rows := words.titled(*term)):
            scores[rows] += np.float32(weight * settings.phrase * _PAIR * settings.text)

    def _add_other_names(self, scores: Array, kind: Phrasing) -> None:
        """Make up for a word that a product of the kind lacks: a sneaker is a trainer."""
        literal, rows = np.zeros(len(self._index.catalog), np.float32), self._index.kinds.holders(kind.value)
        for term, weight in self._weights(Step((kind,))).items():
            self._add(literal, term, weight)
        own = literal.take(rows)
        scores[rows] += np.maximum(0, _RENAMED * own.max(initial=0) - own)

    def _weights(self, step: Step) -> dict[Term, float]:
        weights: dict[Term, float] = {}
        for phrasing in step.phrasings:
            for text, part in self._texts(phrasing):
                for term, share in self._terms(text):
                    weights[term] = max(weights.get(term, 0), phrasing.weight * part * share)
        said = [word for word in spelled(step.sentence)[:_SENTENCE] if word not in STOP]
        ordered = [stem for word in said for stem in stems(word)]
        if step.whole and self._settings.unread:
            read = {stem for each in step.phrasings for stem in (*stems(each.value), *stems(each.words))}
            unread = self._index.text.rarest([stem for stem in ordered if stem not in read], _TELLING)
            weights = {(stem,): self._settings.unread for stem in unread} | weights
        for one, other in pairwise(ordered):
            if (one,) in weights and (other,) in weights:
                weights[one, other] = max(phrasing.weight for phrasing in step.phrasings)
        for one, other in pairwise(said):
            weight = min(weights.get(stems(one), 0), weights.get(stems(other), 0))
            if weight and (joined := self._index.text.joined(one, other)):
                weights.setdefault(stems(joined), weight)
        return weights

    def _texts(self, phrasing: Phrasing) -> Iterator[tuple[str, float]]:
        """The shopper's word, and the vocabulary's for the same thing."""
        vocabulary, (attribute, value, *_) = self._index.vocabulary, phrasing
        if phrasing.quoted:
            yield value, 1
        elif sides := quantities(value):
            yield from [(value, _FIGURE)] * (sides[0].comparison is Bound.EXACTLY)
        elif attribute != BUDGET:
            yield value, 1
            same = vocabulary.canonical(attribute, value)
            if same in vocabulary.declared.get(attribute, ()):
                yield same, _USUAL
            elif attribute == CATEGORY and (usual := vocabulary.kinds.usual(value)):
                yield usual, _USUAL

    def _of_text(self, text: str) -> list[tuple[Term, float]]:
        words = self._index.text
        telling = words.rarest(stems(text), _TELLING)
        found: list[tuple[Term, float]] = [((stem,), 1) for stem in telling]
        found += [((other,), 1) for stem in stems(text) if not words.frequency(stem) for other in alike(stem)]
        found += [(pair, 1) for pair in _pairs(stems(text)) if set(pair) <= set(telling)]
        for other in words.respellings(text):
            share = _PARTED if len(other) > len(stems(text)) else 1
            found += [((stem,), share) for stem in other if stem not in STOP]
            found += [(pair, 1) for pair in _pairs(other)]
        return found


def _step(weighed: Sequence[tuple[Fact, float]]) -> Bare:
    phrasings, wanted = [], 0
    for fact, weight in weighed:
        phrasings.append((fact.attribute, fact.value, fact.words, fact.quoted, weight))
        wanted += fact.wanted
    if not (said := weighed[0][0].sentences):
        return tuple(phrasings), "", False
    return tuple(phrasings), said[-1].text, said[-1].plain and wanted == said[-1].stated


def _measures(phrasing: Phrasing) -> bool:
    return phrasing.attribute != CATEGORY and not phrasing.quoted and bool(quantities(phrasing.value))


def _pairs(said: Iterable[str]) -> Iterator[tuple[str, str]]:
    return pairwise(stem for stem in said if stem not in STOP)
