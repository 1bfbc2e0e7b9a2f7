"""Answers about one product: from its typed data where it has some, and else from one line of its listing."""

from collections.abc import Sequence
from enum import StrEnum

from attrs import evolve, frozen

from shopwalker.policy.variants import COLOR, SIZE, Named, Options, label
from shopwalker.policy.wording import capital, clipped, listed, money, name_of, quoted, some, spoken
from shopwalker.retrieval.citation import Evidence
from shopwalker.retrieval.evidence import evidence
from shopwalker.retrieval.figures import unlabelled
from shopwalker.retrieval.index import Index
from shopwalker.retrieval.listing import description, lines, titled_lines
from shopwalker.retrieval.materials import Materials
from shopwalker.retrieval.product import Product, Variant
from shopwalker.retrieval.subjects import inquiry, places, stems, subjects
from shopwalker.state import State
from shopwalker.state.aspects import OVERALL_SIZE
from shopwalker.state.schema import BRAND, BUDGET
from shopwalker.state.words import key

PRICE, STOCK, MATERIAL, EVERYTHING = "price", "stock", "material", "all"
_IS_IT = frozenset("is are it they this these that those the a an one and too also".split())  # noqa: SIM905
_SUMMARY = 240  # characters of description


class Verdict(StrEnum):
    YES = "yes"
    NO = "no"
    VALUE = "value"
    UNKNOWN = "unknown"


@frozen
class Answer:
    """`product` is None for the shop or its range. `source` is the listing's own words."""

    product: str | None
    about: str
    verdict: Verdict
    text: str
    source: str | None = None


def price_of(variants: Sequence[Variant], product: Product) -> str | None:
    """What can be bought decides the price, unless nothing can."""
    priced = [v for v in variants if v.price is not None]
    priced = [v for v in priced if v.in_stock] or priced
    ends = [end(priced, key=lambda v: v.price or 0) for end in (min, max)] if priced else []
    return (
        " to ".join(dict.fromkeys(money(v.price or 0, v.currency or product.currency) for v in ends)) or None
    )


class Answerer:
    """One question put to one product. `about` is what the reader took it to be about, and may be empty.

    In a comparison, `beside` holds the titles, whose words name the products and ask nothing. With a
    `state`, a price is that of the variants wished for.
    """

    def __init__(
        self,
        product: Product,
        index: Index,
        about: str = "",
        words: str = "",
        beside: str = "",
        state: State | None = None,
    ) -> None:
        self.product, self._index, self._words, self._state = product, index, words, state
        self._name, self._options = name_of(product), Options(product, index.vocabulary)
        self._hint = {BUDGET: PRICE, "other": ""}.get(about, about)
        self.asked = inquiry(words)
        if not self.asked.subject and self._hint in subjects():
            self.asked = evolve(self.asked, subject=subjects()[self._hint])
        self.about = self.asked.subject.name if self.asked.subject else self._hint or words.strip(" ?")
        self._own = set(
            stems(" ".join([product.title, product.brand or "", *product.categories[-1:], beside]))
        )
        others = set(stems(beside)) - set(stems(product.title)) - {self.asked.counted}
        self.asked = evolve(self.asked, terms=tuple(t for t in self.asked.terms if t not in others))

    def answer(self) -> Answer:
        if self.general:
            return self.overview()
        if typed := self._typed():
            return typed
        found = self.evidence()
        return self._cited(found) if found else self._tagged() or self._unknown()

    @property
    def general(self) -> bool:
        """Whether nothing in particular is asked: "tell me about it"."""
        asked = self.asked
        naming = not asked.polar and not asked.counted and self._own.issuperset(asked.terms)
        return self._hint == EVERYTHING or not (asked.subject or self._hint or (asked.terms and not naming))

    def evidence(self) -> Evidence | None:
        return evidence(self.product, self.asked, self._index.text)

    def overview(self) -> Answer:
        product, told = self.product, ""
        for sentence in description(product, self._index.boilerplate):
            if told and len(told) + len(sentence) > _SUMMARY and len(told) > _SUMMARY / 4:
                break
            told += f"{sentence.rstrip('.')}. " if sentence[-1] not in "!\u201d" else f"{sentence} "
        told = clipped(told.strip(), _SUMMARY * 5 // 4)
        maker = f" by {product.brand}" if product.brand and key(product.brand) not in key(self._name) else ""
        choice = self._choice(self._options.variants)
        parts = [
            f"{self._name}{maker} {self._costs(self._options.variants)}.",
            f"The listing says {quoted(told)}" if told else "",
            f"It is rated {product.rating:g} out of 5." if product.rating else "",
            f"You can have it in {choice}." if choice else "",
        ]
        return Answer(product.id, EVERYTHING, Verdict.VALUE, " ".join(filter(None, parts)), told or None)

    def _choice(self, variants: Sequence[Variant]) -> str:
        ready = self._options.among(variant for variant in variants if variant.in_stock)
        return "; ".join(
            f"{name.lower()} " * (self._options.attribute(name) not in (COLOR, SIZE)) + some(values)
            for name, values in ready.items()
            if len(self._options.values[name]) > 1
        )

    def _say(self, verdict: Verdict, text: str, source: str | None = None) -> Answer:
        return Answer(self.product.id, self.about, verdict, text, source)

    def _unknown(self) -> Answer:
        subject, text = self.asked.subject, f"I checked {self._name}. The listing doesn't say"
        if subject and not self.asked.polar and (near := unlabelled(titled_lines(self.product), subject)):
            return self._say(
                Verdict.UNKNOWN, f"{text} outright, but it has {quoted(near.excerpt)}", near.excerpt
            )
        return self._say(Verdict.UNKNOWN, f"{text}.")

    def _tagged(self) -> Answer | None:
        """Only for "is it vegan?". The tag "nuts" does not say that it is safe with them."""
        sought = self.asked.words - _IS_IT - {*key(self.product.title).split()}
        tag = next((tag for tag in self.product.tags if sought and {*key(tag).split()} == sought), None)
        return self._say(Verdict.YES, f"Yes, {self._name} is tagged {quoted(tag)}", tag) if tag else None

    def _cited(self, found: Evidence) -> Answer:
        line = found.excerpt
        says = f"the listing for {self._name} says {quoted(line)}"
        if found.line == self.product.title:
            beyond = found.phrase not in self._name and not found.phrase.startswith(self._name[:20])
            says = (
                f"{self._name} is listed as {quoted(found.phrase)}"
                if beyond
                else f"it is listed as {quoted(line)}"
            )
        if found.holds is not None:
            verdict = Verdict.YES if found.holds else Verdict.NO
            return self._say(verdict, f"{verdict.capitalize()}, {says}", line)
        subject = self.asked.subject
        on_subject = subject and subject.labels and not subject.loose and subject.name != MATERIAL
        sure = found.measure or (found.whole and not self.asked.polar) or (on_subject and not found.focus)
        return self._say(Verdict.VALUE, capital(says) if sure else f"I can't be sure, but {says}", line)

    def _typed(self) -> Answer | None:
        """A question with further words ("does the colour fade?") is left to the listing's lines."""
        asked, about, options = self.asked, self.about, self._options
        named = options.named(self._words)
        known = {*self._own, *asked.weak, *stems(" ".join([_label(named), *options.spelled(self._words)]))}
        rest = {term for term in asked.terms if term not in known and term not in stems("size colour color")}
        plain = not rest or about == self._hint
        if plain and (answer := self._fact(named)):
            return answer
        materials = Materials(self.product, self._index.vocabulary)
        if found := materials.answer(asked, self._words, about == MATERIAL):
            return evolve(self._cited(found), about=MATERIAL)
        if about in (STOCK, COLOR, SIZE) or not asked.subject:
            if plain and asked.polar and (answer := self._has(named)):
                return answer
            if option := next((name for name in options.values if rest == set(stems(name))), None):
                return self._values(option, named)
        if (not plain and asked.polar) or (rest and (told := self.evidence()) and told.whole):
            return None
        if option := next((name for name in options.values if options.attribute(name) == about), None):
            return self._values(option, named)
        if not plain:
            return None
        if about == STOCK and not asked.words.isdisjoint(("when", "coming", "restock", "restocking")):
            if any(variant.in_stock for variant in options.variants):
                return self._unknown()
            return self._say(
                Verdict.UNKNOWN, f"{self._name} is sold out. The listing doesn't say until when."
            )
        if about == STOCK:
            answer = self._available(named)
            # "Is it sold out?" is not to be answered with the yes or no of "is it in stock?".
            plainly = asked.polar and "out" not in asked.words
            return answer if plainly else evolve(answer, text=answer.text.partition(", ")[2])
        if about != MATERIAL and (held := self._held(about)):
            return self._say(Verdict.VALUE, f"{self._name} is listed in {spoken(about)} {some(held)}.")
        if about == SIZE:  # a thing that is not sold in sizes still has one
            found = evidence(self.product, evolve(asked, subject=subjects()[OVERALL_SIZE]), self._index.text)
            return self._cited(found) if found else None
        return None

    def _fact(self, named: Named) -> Answer | None:
        product = self.product
        if self.about == PRICE:
            return self._price(named)
        if self.about == "sale":
            return self._sale()
        if self.about == "rating" and product.rating:
            count = f", from {product.rating_count:,} ratings" if product.rating_count else ""
            return self._say(Verdict.VALUE, f"{self._name} is rated {product.rating:g} out of 5{count}.")
        if self.about == BRAND and product.brand:
            return self._say(Verdict.VALUE, f"{self._name} is by {product.brand.rstrip('.')}.")
        return None

    def _has(self, named: Named) -> Answer | None:
        """Whether it can be had in a variant, or is listed in a colour that is not an option."""
        if named.values or named.lacking:
            return self._available(named)
        colours, held = self._options.declared(COLOR, self._words), self._held(COLOR)
        if not colours or not held:
            return None
        vocabulary = self._index.vocabulary
        has = any(colours[0] in vocabulary.family(COLOR, vocabulary.canonical(COLOR, each)) for each in held)
        verdict = Verdict.YES if has else Verdict.NO
        return self._say(verdict, f"{verdict.capitalize()}, {self._name} is listed in {some(held)}.")

    def _held(self, attribute: str) -> list[str]:
        """A colour counts only in the title or under its name, since running text speaks of blue skies."""
        if attribute == COLOR:
            labelled = (
                line for line in lines(self.product) if places(stems(line)[:2], subjects()[COLOR].labels)
            )
            return list(
                dict.fromkeys(self._options.declared(COLOR, " ".join(labelled) or self.product.title))
            )
        [row] = self._index.catalog.rows([self.product.id])
        return self._index.facets.of_product(row).get(attribute, [])

    def _costs(self, variants: Sequence[Variant]) -> str:
        price = price_of(variants, self.product)
        was = {variant.was for variant in variants}
        before = f", down from {money(min(filter(None, was)), self.product.currency)}" if all(was) else ""
        costs = f"costs {price}{before if len(was) == 1 else ''}" if price else "has no listed price"
        return costs if any(variant.in_stock for variant in variants) else f"{costs}, but is sold out"

    def _price(self, named: Named) -> Answer:
        terms = set(self.asked.terms) - self.asked.weak
        if self._state and not terms and self.asked.words.isdisjoint(("all", "other")):
            named = named.over(self._options.wished(self._state))
        variants = list(filter(named.fits, self._options.variants)) or self._options.variants
        which = f" in {_label(named)}" if named.values and len(variants) < len(self._options.variants) else ""
        verdict = Verdict.VALUE if price_of(variants, self.product) else Verdict.UNKNOWN
        return self._say(verdict, f"{self._name}{which} {self._costs(variants)}.")

    def _sale(self) -> Answer:
        if reduced := [variant for variant in self._options.variants if variant.was]:
            partly = len(reduced) < len(self._options.variants)
            which = f" in {some([label(v.options) or '' for v in reduced])}" if partly else ""
            return self._say(Verdict.YES, f"Yes, {self._name}{which} {self._costs(reduced)}.")
        return self._say(
            Verdict.NO, f"No, {self._name} is not reduced: it {self._costs(self._options.variants)}."
        )

    def _available(self, named: Named) -> Answer:
        variants = self._options.variants
        fitting = [] if named.lacking else list(filter(named.fits, variants))
        which = f" in {_label(named)}" if named.values or named.lacking else ""
        if any(variant.in_stock for variant in fitting):
            choice = self._choice(fitting)
            left = f" You can have it in {choice}." if choice and not which else ""
            return self._say(Verdict.YES, f"Yes, {self._name} is in stock{which}.{left}")
        return self._say(Verdict.NO, f"No, {sold_out_in(self.product, self._options, named)}")

    def _values(self, name: str, named: Named) -> Answer:
        others = Named({option: v for option, v in named.values.items() if option != name}, {})
        variants = list(filter(others.fits, self._options.variants)) or self._options.variants
        made = self._options.among(variants).get(name, [])
        ready = self._options.among(v for v in variants if v.in_stock).get(name, [])
        gone = [value for value in made if value not in ready]
        note = "" if not gone else f" Sold out: {some(gone)}." if ready else " It is sold out."
        only = " only" if len(made) == 1 else ""
        return self._say(Verdict.VALUE, f"{self._name} comes{only} in {some(made)}.{note}")


def sold_out_in(product: Product, options: Options, named: Named) -> str:
    """Why a variant cannot be had, and which can."""
    which = f" in {_label(named)}" if named.values or named.lacking else ""
    ready = options.among(variant for variant in options.variants if variant.in_stock)
    asked = [name for name in (named.lacking or named.values) if name in ready]
    others = options.nearest(named) if len(asked) > 1 else ready[asked[0]] if asked else []
    instead = f" In stock: {some(others)}." if others else ""
    lack = f"is sold out{which}" if options.makes(named) else f"doesn't come{which}"
    return f"{name_of(product)} {lack}.{instead}"


def _label(named: Named) -> str:
    return " / ".join([*(listed(values, "or") for values in named.values.values()), *named.lacking.values()])
