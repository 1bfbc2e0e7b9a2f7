"""Which of a product's variants some words name: "medium white", "a 54", "the grey one in XL"."""

import re
from collections.abc import Iterable, Mapping, Sequence

from attrs import frozen

from shopwalker.retrieval.degrees import end_on_offer, extreme_option
from shopwalker.retrieval.product import Product, Variant
from shopwalker.state import State, Status, Vocabulary
from shopwalker.state.aspects import degree
from shopwalker.state.schema import BRAND, BUDGET, CATEGORY, TEXT
from shopwalker.state.words import key, singular, words

COLOR, SIZE = "color", "size"
_JOINED_UNIT = re.compile(r"(?<=\d)(?=(?:cm|mm|in|oz|ml|kg|lb|gb|tb|[cgtlw])\b|x\d)|(?<=\dx)(?=\d)")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_LONGEST_PHRASE = 3


def variants_of(product: Product) -> tuple[Variant, ...]:
    """All that can be bought of a product. One without variants may list sizes, which need not be chosen."""
    if product.variants:
        return product.variants
    stated = next((str(value) for name, value in product.details.items() if key(name) == SIZE), "")
    sizes = stated.split(", ")
    each = [{}, *({"Size": size} for size in sizes if len(sizes) > 1)]
    return tuple(Variant(options=one, price=product.price, was=product.was, sku=product.sku) for one in each)


def label(options: Mapping[str, str]) -> str | None:
    return " / ".join(options.values()) or None


def option_values(variants: Iterable[Variant]) -> dict[str, list[str]]:
    """Each option's values, in the shop's order."""
    values: dict[str, dict[str, None]] = {}
    for variant in variants:
        for name, value in variant.options.items():
            values.setdefault(name, {})[value] = None
    return {name: list(each) for name, each in values.items()}


def sorted_values(values: Iterable[str], vocabulary: Vocabulary) -> list[str]:
    """Lettered sizes from small to large, then numbers, then the rest by name."""
    lettered = list(dict.fromkeys(vocabulary.declared.get(SIZE, {}).values()))

    def place(value: str) -> tuple[int, float, str]:
        same, number = vocabulary.canonical(SIZE, value), _NUMBER.match(value)
        if same in lettered:
            return 0, lettered.index(same), value
        return (1, float(number[0]), value) if number else (2, 0, value)

    return sorted(values, key=place)


def _numbers(terms: Sequence[str]) -> str:
    """Written so that one run of numbers is found inside another as text is."""
    numbers = [term for term in terms if term[0].isdigit()]
    return f" {' '.join(numbers)} " if numbers else ""


@frozen
class Named:
    """For each option that was named, the values that fit; for one in `lacking`, the words that none fits."""

    values: Mapping[str, Sequence[str]]
    lacking: Mapping[str, str]

    def fits(self, variant: Variant) -> bool:
        return all(variant.options.get(name) in values for name, values in self.values.items())

    def over(self, fallback: "Named") -> "Named":
        """With the fallback's values for the options that this leaves open."""
        kept = {name: values for name, values in fallback.values.items() if name not in self.lacking}
        return Named({**kept, **self.values}, self.lacking)


class Options:
    """One product's options, as shoppers speak of them."""

    def __init__(self, product: Product, vocabulary: Vocabulary) -> None:
        self._title, self._vocabulary = product.title, vocabulary
        self.variants = variants_of(product)
        self.values = option_values(self.variants)
        self.values |= {
            n: sorted_values(v, vocabulary) for n, v in self.values.items() if self.attribute(n) == SIZE
        }

    def among(self, variants: Iterable[Variant]) -> dict[str, list[str]]:
        """The values that some of the variants have."""
        held = option_values(variants)
        return {name: [value for value in self.values[name] if value in held[name]] for name in held}

    def attribute(self, name: str) -> str:
        """An option is a colour or a size by its name, or else by most of its values."""
        for attribute in (COLOR, SIZE):
            if {attribute, *self._vocabulary.schema[attribute].names} & {key(name), *words(name)}:
                return attribute
        for attribute in (COLOR, SIZE):
            if 2 * sum(self._is(attribute, key(v)) for v in self.values[name]) > len(self.values[name]):
                return attribute
        return " ".join(words(name))

    def named(self, text: str | None) -> Named:
        for variant in self.variants:
            if text and text.casefold() == (label(variant.options) or "").casefold():
                return Named({name: [value] for name, value in variant.options.items()}, {})
        said = self._terms(text or "")
        values = {name: fitting for name in self.values if (fitting := self._fitting(name, said))}
        if not values and (end := next(filter(None, map(degree, words(text or ""))), None)):
            values = {name: [value] for name, value in extreme_option(self.variants, end).items()}
        used = {term for each in values.values() for value in each for term in self._terms(value)}
        spare = [term for term in said if term not in used and term not in self._terms(self._title)]
        lacking = {}
        for name in self.values.keys() - values.keys():
            numbered = any(value[:1].isdigit() for value in self.values[name])
            attribute = self.attribute(name)
            if asked := [t for t in spare if (t[0].isdigit() if numbered else self._is(attribute, t))]:
                lacking[name] = asked[0].upper() if attribute == SIZE and len(asked[0]) < 4 else asked[0]
        return Named(values, lacking)

    def wished(self, state: State) -> Named:
        """What the shopper searched for need not be asked again: a size, a colour, "the long one"."""
        values = {}
        for name, made in self.values.items():
            attribute = self.attribute(name)
            wishes = state.wanted(attribute) if attribute not in (BRAND, BUDGET, CATEGORY, TEXT) else []
            fitting = [v for fact in wishes for v in self.named(fact.value).values.get(name, ())]
            bans = (fact for fact in state.having(Status.EXCLUDED) if fact.attribute == attribute)
            banned = {value for fact in bans for value in self.named(fact.value).values.get(name, ())}
            allowed = [value for value in made if banned and value not in banned]
            if fitting := fitting or self._plainly_said(name, state) or allowed:
                values[name] = fitting
        return Named(values, {})

    def _plainly_said(self, name: str, state: State) -> list[str]:
        """The value that some other wish names in full, or by a degree. The latest wish counts."""
        wishes = (fact for fact in state.wanted() if fact.attribute not in (BRAND, BUDGET, SIZE, COLOR))
        for fact in sorted(wishes, key=lambda fact: -fact.turn):
            ends = (
                end_on_offer(self.variants, end, state.budget) for end in filter(None, [degree(fact.value)])
            )
            said = [term for term in self._terms(fact.value) if term not in self._terms(name)]  # "120 grit"
            whole = [value for value in self.values[name] if self._terms(value) == said]
            if found := whole or [end[name] for end in ends if name in end]:
                return found
        return []

    def makes(self, named: Named) -> bool:
        """Whether there is such a variant, in stock or not."""
        return not named.lacking and any(map(named.fits, self.variants))

    def nearest(self, named: Named) -> list[str]:
        """The labels of the variants in stock that have most of what was named."""
        ready = [variant for variant in self.variants if variant.in_stock]
        shared = [sum(v.options.get(name) in values for name, values in named.values.items()) for v in ready]
        labels = (label(v.options) for v, count in zip(ready, shared, strict=True) if count == max(shared))
        return list(dict.fromkeys(filter(None, labels)))

    def declared(self, attribute: str, text: str) -> list[str]:
        """The schema's colours or sizes in a text."""
        return [term for term in self._terms(text) if self._is(attribute, term)]

    def spelled(self, text: str) -> list[str]:
        """The words of a text that belong to a colour or a size."""
        extra = ["extra"] if self.declared(SIZE, text) else []
        return [
            *extra,
            *(word for word in words(text) if self.declared(COLOR, word) or self.declared(SIZE, word)),
        ]

    def _fitting(self, name: str, said: Sequence[str]) -> list[str]:
        """The values said in full, or else in part, or else by a broader word: navy for blue."""
        terms = {value: self._terms(value) for value in self.values[name]}
        shared = set.intersection(*map(set, terms.values())) if len(terms) > 1 else set()  # "cm" is no size
        numbers = _numbers(said)

        def closeness(own: Sequence[str]) -> tuple[bool, int, bool]:
            figures = _numbers(own)
            if figures and numbers and figures not in numbers and numbers not in figures:
                return False, 0, False  # 30 x 32 is not 32 x 30
            if own and set(own) <= set(said):
                return True, len(own), False
            broader = {broad for term in own for broad in self._vocabulary.family(COLOR, term)[1:]}
            return False, len((set(own) - shared).intersection(said)), bool(broader.intersection(said))

        best = max(map(closeness, terms.values()))
        return [value for value, own in terms.items() if any(best) and closeness(own) == best]

    def _is(self, attribute: str, term: str) -> bool:
        return term in self._vocabulary.declared.get(attribute, ())

    def _terms(self, text: str) -> list[str]:
        """Words, with a size or colour in its one spelling: "extra large grey" is xl, gray."""
        declared, listed = self._vocabulary.declared, self._vocabulary.counts.get(SIZE, ())
        colours = declared.get(COLOR, {}).keys()
        said, terms = [singular(word) for word in words(_JOINED_UNIT.sub(" ", text.lower()))], []
        while said:
            length, term = 1, said[0]
            for end in range(1, min(_LONGEST_PHRASE, len(said)) + 1):
                phrase = " ".join(said[:end])
                if same := declared.get(SIZE, {}).get(phrase) or declared.get(COLOR, {}).get(phrase):
                    length, term = end, same
                elif end == 2 and phrase in listed and said[0].isalpha() and colours.isdisjoint(said[:2]):
                    length, term = end, phrase  # "super king" is no king
            terms.append(term)
            said = said[length:]
        return terms
