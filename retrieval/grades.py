"""How each offer stands to one fact. Ranking, filters, counts and explanations all read these grades."""

import re
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import pairwise
from typing import Self

import numpy as np
from attrs import frozen

from shopwalker.retrieval.arrays import Array
from shopwalker.retrieval.codes import WHOLE_PRODUCT, Codes
from shopwalker.retrieval.facets import Facets, Tier, system
from shopwalker.retrieval.kept import kept
from shopwalker.retrieval.kinds import Filing, ProductKinds
from shopwalker.retrieval.measures import Measures
from shopwalker.retrieval.postings import DENIALS, FREE, Place
from shopwalker.retrieval.prose import COLOR, MATERIAL, SIZE
from shopwalker.retrieval.quotes import Quotes
from shopwalker.retrieval.text import STOP, alike, stems
from shopwalker.retrieval.words import Words
from shopwalker.state import Budget, Fact, Vocabulary
from shopwalker.state.quantity import Quantity, in_words, quantities
from shopwalker.state.schema import BRAND, BUDGET, CATEGORY, FEATURE, ON_SALE
from shopwalker.state.units import Bound
from shopwalker.state.words import words

_RANGE = re.compile(r"(\d{1,30}(\.\d+)?)?\.\.(\d{1,30}(\.\d+)?)?")
_EVERYWHERE = 0.25  # the share of its listings that name what a whole shop is about


class Grade:
    """Plain numbers, as an enum would make numpy widen every comparison."""

    MISSES = 0
    UNKNOWN = 1
    NEAR = 2  # of the same family, or only mentioned
    MEETS = 3


@frozen(eq=False)
class Graded:
    """A grade for each offer, and how many meet and miss."""

    grades: Array
    met: int
    missed: int

    @classmethod
    def of(cls, grades: Array) -> Self:
        met, spared = np.count_nonzero(grades == Grade.MEETS), np.count_nonzero(grades)
        return cls(grades, int(met), len(grades) - int(spared))


class Grader:
    def __init__(
        self,
        vocabulary: Vocabulary,
        facets: Facets,
        kinds: ProductKinds,
        words: Words,
        measures: Measures,
        codes: Codes,
        quotes: Quotes,
    ) -> None:
        self._vocabulary, self._facets, self._kinds, self._words = vocabulary, facets, kinds, words
        self._measures, self._codes, self._quotes = measures, codes, quotes
        # A turn mostly repeats the facts of the one before.
        self._kept = kept(self._graded, lambda graded: graded.grades.nbytes)

    def wanted(self, *alternatives: Fact) -> Graded:
        return self._kept(True, *[(fact.attribute, fact.value, fact.quoted) for fact in alternatives])

    def excluded(self, fact: Fact) -> Graded:
        """An offer misses an exclusion if it has the value, be it as a trim. To meet it, it must say so."""
        return self._kept(False, (fact.attribute, fact.value, fact.quoted))

    def is_facet(self, fact: Fact) -> bool:
        """Whether its grades say more than its words do, which are evidence anyway."""
        if fact.quoted or not self._vocabulary.schema[fact.attribute].multiple:
            return not fact.quoted
        value = self._vocabulary.canonical(fact.attribute, fact.value)
        return value in self._vocabulary.counts.get(fact.attribute, ())

    def _graded(self, wanted: bool, *alternatives: tuple[str, str, bool]) -> Graded:
        grade = self._grade if wanted else self._grade_exclusion
        return Graded.of(reduce(np.maximum, (grade(*each) for each in alternatives)))

    def _all(self, grade: int) -> Array:
        return np.full(len(self._facets.rows), grade, np.int8)

    def _mark(self, grades: Array, rows: Array, grade: int) -> None:
        grades[self._facets.offers_of(rows)[0] if self._facets.varied else rows] = grade

    def _grade(self, attribute: str, phrase: str, quoted: bool) -> Array:
        if attribute == BUDGET:
            return self._priced(Budget.parse(phrase))
        if _RANGE.fullmatch(phrase):
            return self._ranged(attribute, Budget.parse(phrase))
        if quoted:
            self._mark(
                grades := self._all(Grade.UNKNOWN), self._quotes.holders(attribute, phrase), Grade.MEETS
            )
            return grades
        return self._of_kind(phrase) if attribute == CATEGORY else self._valued(attribute, phrase)

    def _priced(self, budget: Budget) -> Array:
        prices = self._facets.prices
        inside = (prices >= (budget.min or 0)) & (prices <= (np.inf if budget.max is None else budget.max))
        return np.asarray(inside.view(np.int8) * np.int8(Grade.MEETS) + np.isnan(prices).view(np.int8))

    def _ranged(self, attribute: str, wanted: Budget) -> Array:
        grades = self._all(Grade.UNKNOWN)
        low, high = (
            min(end, 1e30) for end in (wanted.min or 0, np.inf if wanted.max is None else wanted.max)
        )
        for holders, numbers in map(
            self._measures.column, (attribute, *self._vocabulary.schema[attribute].names)
        ):
            grades[holders] = np.where((numbers >= low) & (numbers <= high), Grade.MEETS, Grade.MISSES)
        return grades

    def _of_kind(self, phrase: str) -> Array:
        """A kind that the listing names; or else its head, with the other words borne out: "chain tool"."""
        kinds, said, grades = self._kinds, words(phrase), self._all(Grade.MISSES)
        tails = {cut: self._vocabulary.kind(" ".join(said[cut:])) for cut in range(1, min(len(said), 8))}
        cut = min(((not kind.general, cut) for cut, kind in tails.items() if kind), default=(0, 0))[1]
        head, known = " ".join(said[cut:]), self._vocabulary.kinds.senses(phrase)
        own, telling = kinds.holders(phrase), [stem for stem in stems(phrase) if stem not in STOP]
        self._mark(grades, kinds.vaguer([phrase, head]), Grade.UNKNOWN)
        if cut and not known:
            self._mark(grades, kinds.holders(head), Grade.UNKNOWN)
        mentions, titled = self._words.holders(telling), self._words.holders(telling, Place.TITLE)
        if known or cut or len(own):
            unnamed = np.intersect1d(mentions, kinds.unnamed, assume_unique=True)
            self._mark(grades, unnamed if known else np.union1d(unnamed, titled), Grade.NEAR)
        else:
            # No kind at all, so perhaps a name.
            self._mark(grades, mentions, Grade.NEAR)
            self._mark(grades, titled, Grade.MEETS)
        self._mark(grades, kinds.holders(phrase, Filing.HINTED), Grade.NEAR)
        if cut:
            headed = self._all(Grade.MISSES)
            self._mark(headed, kinds.holders(head), Grade.MEETS)
            for word in (word for word in said[:cut] if word not in STOP):
                borne = self._worded(word, Place.TITLE | Place.LABEL if known else Place.AFFIRMED)
                headed = np.minimum(headed, borne * (borne > Grade.UNKNOWN))
            if known and len(mentions):
                self._mark(
                    headed, np.intersect1d(kinds.holders(head), self._words.phrase(telling)), Grade.MEETS
                )
            grades = np.maximum(grades, headed)
        for parent in kinds.parents(phrase):
            grades[self._offered_as(parent, telling)] = Grade.MEETS
        self._mark(grades, own, Grade.MEETS)
        return grades

    def _offered_as(self, parent: str, telling: Sequence[str]) -> Array:
        """The offers whose option makes them a narrower kind: the "Spaghetti" of a pasta, a tea's "Bags"."""
        optioned = [self._words.optioned(stem) for stem in telling if stem not in stems(parent)]
        offers = reduce(np.intersect1d, optioned) if optioned else np.empty(0, np.int32)
        return (
            offers[np.isin(self._facets.rows[offers], self._kinds.holders(parent))] if len(offers) else offers
        )

    def _valued(self, attribute: str, phrase: str) -> Array:
        holders, vocabulary = self._facets.holders, self._vocabulary
        value = vocabulary.canonical(attribute, phrase)
        declared, multiple = (
            value in vocabulary.declared.get(attribute, ()),
            vocabulary.schema[attribute].multiple,
        )
        grades = self._all(Grade.UNKNOWN)
        if not multiple:
            grades[holders(attribute, system(attribute, value))] = Grade.MISSES
        parents = vocabulary.family(attribute, value)[1:]
        for parent in parents:
            grades[holders(attribute, parent, Tier.NAMED)] = Grade.UNKNOWN
        for parent in parents if attribute == COLOR else ():
            grades[holders(attribute, parent)] = Grade.NEAR
        grades[holders(attribute, value, Tier.HINTED)] = Grade.NEAR
        if attribute == COLOR and "metal" in vocabulary.family(MATERIAL, value)[1:]:
            grades[holders(MATERIAL, value)] = Grade.MEETS  # a ring of gold is gold
        if attribute == BRAND:
            # A shop that gives itself as the vendor names the maker in the title.
            self._mark(grades, self._words.holders(stems(phrase), Place.TITLE), Grade.MEETS)
        elif multiple and not declared:
            grades = self._measured(phrase) if quantities(phrase) else self._worded(phrase)
        elif not declared or (multiple and value != ON_SALE):
            # Structured values beat prose, and a bare number could be anything.
            bare = attribute == SIZE and value.replace(".", "").isdecimal()
            told = (
                self._measured(phrase)
                if quantities(phrase)
                else self._worded(f"size {phrase}" if bare else phrase, Place.NAMED)
            )
            # Where the shop lists a model, one that only begins like it is another: "X 15" is no "X 15 Pro".
            model = not (bare or quantities(phrase)) and any(map(str.isdigit, value))
            overrules = not (model and value in vocabulary.counts.get(attribute, ()))
            better = (told > np.maximum(grades, Grade.UNKNOWN)) & (
                (grades != Grade.MISSES) | (told == Grade.MEETS) & overrules
            )
            if multiple:
                better |= (told == Grade.MISSES) & (grades == Grade.UNKNOWN)
            grades[better] = told[better]
        grades[holders(attribute, value)] = Grade.MEETS
        return grades

    def _worded(self, phrase: str, places: int = Place.AFFIRMED) -> Array:
        """Words meet where a listing has them in one of `places`, and elsewhere are near."""
        spellings = [stems(phrase), *self._words.respellings(phrase), *self._other_names(phrase)]
        if len(said := spellings[0]) == 1:
            spellings += ((stem,) for stem in alike(*said) if stem != said[0])
        elif said and said[0].isdecimal() and (word := in_words(float(said[0]))):
            spellings.append((*stems(word), *said[1:]))  # "four season"
        if self._vocabulary.kinds.senses(phrase) and any(map(self._everywhere, spellings)):
            return self._all(Grade.MEETS)  # in a bike shop, every pump is a bike pump
        grades = reduce(np.maximum, (self._stemmed(said, places) for said in spellings))
        # A short number is more likely a measure than a product's id.
        if not phrase.isdecimal() or len(phrase) > 4 or not self._words.frequency(phrase):
            for row, place in self._codes.holders(phrase):
                offers = self._facets.offers_of(np.array([row]))[0]
                grades[offers[(self._facets.places[offers] == place) | (place == WHOLE_PRODUCT)]] = (
                    Grade.MEETS
                )
        return grades

    def _stemmed(self, said: Sequence[str], places: int) -> Array:
        grades, found = self._all(Grade.UNKNOWN), self._words
        telling = [stem for stem in said if stem not in STOP] or list(said)
        lacking = [stem for stem in telling if stem not in (FREE, *DENIALS)]
        if not lacking or len(lacking) < len(telling):
            self._mark(grades, found.phrase(said) if said else np.empty(0, np.int32), Grade.MEETS)
            self._mark(
                grades, found.denying(lacking[0]) if len(lacking) == 1 else found.holders(()), Grade.MEETS
            )
            return grades
        anywhere = found.holders(telling)
        if len(telling) == 1:
            self._mark(grades, found.denying(telling[0]), Grade.MISSES)
            if places != Place.AFFIRMED:
                self._mark(grades, anywhere, Grade.NEAR)
                anywhere = np.intersect1d(anywhere, found.holders(telling, places), assume_unique=True)
            self._mark(grades, anywhere, Grade.MEETS)
        elif len(anywhere):
            # A code's parts say nothing apart.
            if all(map(str.isalpha, telling)):
                self._mark(grades, anywhere, Grade.NEAR)
                self._mark(grades, found.holders(telling, Place.NAMED), Grade.MEETS)
            self._mark(grades, np.intersect1d(found.phrase(said), anywhere), Grade.MEETS)
        if telling[1:] and len(denying := found.denying(telling[0])):  # "no noise cancelling"
            self._mark(grades, np.intersect1d(found.phrase(said), denying), Grade.MISSES)
        self._mark(grades, found.unsuited(telling), Grade.MISSES)
        for stem in telling:
            if len(varying := found.holders([stem], Place.VARIES)):
                offers = self._facets.offers_of(varying)[0]
                others = np.setdiff1d(offers, found.optioned(stem), assume_unique=True)
                grades[others[grades[others] > Grade.UNKNOWN]] = Grade.MISSES
        return grades

    def _other_names(self, phrase: str) -> Iterator[tuple[str, ...]]:
        """Tyre levers are tire levers."""
        kinds = self._vocabulary.kinds
        for sense in (senses := kinds.senses(phrase))[:1]:
            yield from (stems(name) for name in kinds.names(sense) if kinds.senses(name) == senses)

    def _everywhere(self, said: Sequence[str]) -> bool:
        products = len(self._facets.firsts)
        return len(said) == 1 and self._words.frequency(said[0]) > max(20, _EVERYWHERE * products)

    def _measured(self, phrase: str) -> Array:
        sides = quantities(phrase)
        grades = reduce(np.minimum, map(self._quantified, sides))
        if len(sides) > 1 and sides[0].comparison is Bound.EXACTLY:
            together = reduce(np.intersect1d, (self._measures.sided(*pair) for pair in pairwise(sides)))
            if len({side.amount for side in sides}) < len(sides):
                grades = np.minimum(grades, Grade.UNKNOWN)  # one side of 12 makes nothing 12 x 12
            elif not sides[0].unit:
                self._mark(grades, self._words.phrase(stems(phrase)), Grade.NEAR)
            grades[together] = Grade.MEETS
        return grades

    def _quantified(self, wanted: Quantity) -> Array:
        """What a title or an option states outweighs what the prose mentions."""
        grades, compared = self._all(Grade.UNKNOWN), list(self._measures.compared(wanted))
        if wanted.unit and wanted.comparison is Bound.EXACTLY:
            # A title may leave the unit out, and a number such as 27.2 hardly needs one.
            titled = self._words.holders(stems(f"{wanted.amount:g}"), Place.TITLE)
            self._mark(grades, titled, Grade.NEAR if 4 * wanted.amount % 1 == 0 else Grade.MEETS)
            # The prose is not searched for numbers in words: "four spinner wheels".
            if (word := in_words(wanted.amount)) and len(said := stems(f"{word} {wanted.unit}")) == 2:
                self._mark(grades, self._words.phrase(said, gap=1), Grade.MEETS)
        for holders, _, named in compared:
            grades[holders[named]] = Grade.MISSES
        mentioned = [holders[inside] for holders, inside, _ in compared]
        for holders in [holders[grades[holders] != Grade.MISSES] for holders in mentioned]:
            grades[holders] = Grade.MEETS
        for holders, inside, named in compared:
            grades[holders[inside & named]] = Grade.MEETS
        return grades

    def _grade_exclusion(self, attribute: str, phrase: str, quoted: bool) -> Array:
        value, holders = self._vocabulary.canonical(attribute, phrase), self._facets.holders
        wanted = self._kept(True, (attribute, phrase, False)).grades
        grades = self._all(Grade.UNKNOWN)
        grades[wanted == Grade.MISSES] = Grade.MEETS
        said = stems(phrase)
        for spelling in (each for each in {said, stems(value)} if len(each) == 1):
            self._mark(grades, self._words.denying(*spelling), Grade.MEETS)
        grades[wanted == Grade.MEETS] = Grade.MISSES
        if attribute not in (CATEGORY, BUDGET):
            grades[holders(attribute, value, Tier.HINTED)] = Grade.MISSES
            self._mark(grades, self._quotes.holders(FEATURE, phrase), Grade.MISSES)
            if attribute != COLOR:
                grades[(wanted == Grade.NEAR) & (len(said) == 1)] = Grade.MISSES
        return grades
