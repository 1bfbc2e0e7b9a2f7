"""All that we know of the benchmark's shopper: its shelf, its card, what it says, and what a hit is worth.

`CardModel` asks of each product: would its shopper have said exactly this?
`belief.card = false` switches it off.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

import numpy as np
from attrs import frozen

from shopwalker.retrieval.arrays import Array, digest
from shopwalker.retrieval.kept import kept
from shopwalker.retrieval.product import Product
from shopwalker.state import Fact, Phase, SlotStatus, State, Status
from shopwalker.state.facts import Sentence
from shopwalker.state.schema import BRAND, CATEGORY, FEATURE, OPEN_QUESTION

TURNS = 10  # of a session
RANKS = 10  # the places of a page that count
ITEM_LENGTH = 180  # an item of a card is cut here
_MATERIALS = "cotton|polyester|nylon|leather|wool|spandex|silk|rayon|fabric"
_COLORS = "black|white|blue|red|pink|green|brown|gray|grey|purple|yellow|orange"
_WHOLE = {word: re.compile(rf"{word}\b(?<!\w{word})") for word in f"{_MATERIALS}|{_COLORS}".split("|")}
_TESTS = {
    "budget": re.compile(r"budget|(\$|<=|under)\s*\d"),
    "material": re.compile(_MATERIALS),
    "color": re.compile("color|black|white|blue|red|pink|green"),
    "size": re.compile("size|sizing|width|wide|narrow"),
    "style": re.compile("department|style|fit|sleeve|neck"),
    "use_case": re.compile("hiking|running|gym|winter|outdoor|work"),
}
_CARD_BYTES = 44
_BITS = np.array([1, 2, 4, 8], np.uint8)
# For each set of a card's four places, as bits: the first and the second of them, or 4 for none.
_FIRST_TWO = np.array([[*(at for at in range(4) if bits >> at & 1), 4, 4][:2] for bits in range(16)]).T
_MANY = 100  # cards, among which it pays to look for an item before asking who would say it
CLASSES = (*_TESTS, FEATURE)
ASKABLE = (*CLASSES, CATEGORY, BRAND, OPEN_QUESTION)  # the ten names that a question may have


def hit_score(turn: int, rank: int) -> float:
    return 0.5 + 0.3 / rank + 0.02 * (TURNS + 1 - turn)


def shelf(product: Product) -> str:
    """The last two parts of the category path."""
    parts = (part.strip() for category in product.categories for part in category.split(","))
    named = [part for part in parts if part and part.lower() not in ("clothing", "clothing shoes & jewelry")]
    return " ".join(named[-2:]) or "clothing item"


def listing_lines(product: Product) -> list[str]:
    details = product.details.items()
    return [
        *product.features,
        *(f"{name}: {value}" for name, value in details if value not in (None, "", [])),
    ]


def as_item(line: str) -> str:
    return " ".join(line.split()).strip(" -;,.")[:ITEM_LENGTH].rstrip()


def card(product: Product) -> tuple[str, ...]:
    """Up to four items: two hard, then the soft ones."""
    items = listing_lines(product)
    details = (f"{name} {value}" for name, value in product.details.items())
    parts = (*product.features, *details, *product.description, *product.categories, product.brand or "")
    text = " ".join((product.title, *parts)).lower()
    if material := _earliest(_MATERIALS, text):
        items.insert(0, material)
    if color := _earliest(_COLORS, text):
        items.insert(1, f"color: {color}")
    if product.listed_price:
        items.append(f"budget around ${product.listed_price}")
    taken: dict[str, None] = {}
    for item in filter(None, map(as_item, items)):
        taken[item] = None
        if len(taken) == 4:
            break
    return tuple(taken) or (as_item(product.title or "product"),)


def hard_and_soft(product: Product) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """A card too short to have a soft item has its first one again."""
    items = card(product)
    return items[:2], items[2:] or items[:1]


def _earliest(choices: str, text: str) -> str:
    first, end = "", len(text)
    for word in choices.split("|"):
        # A word that is found leaves less of the text for the others.
        if (at := text.find(word, 0, end)) >= 0 and (match := _WHOLE[word].search(text, at)):
            first, end = (word, match.start()) if match.start() < end else (first, end)
    return first


@lru_cache(maxsize=1024)
def item_class(item: str) -> str:
    item = item.lower()
    return next((name for name, test in _TESTS.items() if test.search(item)), FEATURE)


def benchmark_name(attribute: str) -> str:
    """The nearest of the benchmark's ten names for what may be asked."""
    return attribute if attribute in ASKABLE else item_class(attribute.replace("audience", "department"))


def card_arrays(products: Sequence[Product]) -> dict[str, Array]:
    items = np.zeros((len(products), 4), np.uint64)
    classes = np.full((len(products), 4), -1, np.int8)
    coded = lru_cache(maxsize=1 << 12)(lambda item: (digest(item), CLASSES.index(item_class(item))))
    for row, product in enumerate(products):
        hard, soft = hard_and_soft(product)
        for place, item in enumerate(hard + soft):
            items[row, place], classes[row, place] = coded(item)
    return {"card_items": items, "card_classes": classes}


@frozen(eq=False)
class Cards:
    """The cards of some products, with what has been told struck out. Item 0 stands for none."""

    rows: Array
    items: Array
    classes: Array
    untold: Array

    def only(self, places: Array) -> "Cards":
        return Cards(*[each.take(places, 0) for each in (self.rows, self.items, self.classes, self.untold)])

    def answers(self, question: str) -> tuple[Array, Array]:
        """The first and the second item that each product's shopper would give."""
        fitting = self.untold
        if question != OPEN_QUESTION:
            fitting = fitting & (self.classes == ASKABLE.index(benchmark_name(question)))
        places = _FIRST_TWO.take(fitting.view(np.uint8) @ _BITS, 1)
        first, second = self.items.take(places + np.arange(0, self.items.size, 4), mode="clip") * (places < 4)
        return first, second

    def told(self, first: Array, second: Array) -> "Cards":
        untold = self.untold & (self.items != first[:, None]) & (self.items != second[:, None])
        return Cards(self.rows, self.items, self.classes, untold)


@frozen(eq=False)
class CardEvidence:
    """`fits` holds the rows that still fit after each message that a card explains, each with the weight of
    that message's facts, and `turns` their numbers.

    `cards` is None once the shopper has said something that no card explains.
    """

    fits: tuple[tuple[Array, float], ...] = ()
    turns: frozenset[int] = frozenset()
    cards: Cards | None = None

    def pools(self, seen: int, count: int) -> list[Array]:
        """While cards explain all and the shelf is not used up, the rows among which the best `count` are."""
        pools: list[Array] = []
        for rows, _ in reversed(self.fits if self.cards and len(self.fits[0][0]) > seen else ()):
            pools.append(rows)
            if len(rows) >= count:
                break
        return pools


class CardModel:
    def __init__(self, arrays: Mapping[str, Array], shelves: Mapping[str, Array]) -> None:
        self._items, self._classes, self._shelves = arrays["card_items"], arrays["card_classes"], shelves
        self._after = kept(self._explained, lambda cards: _CARD_BYTES * len(cards.rows) if cards else 0)

    def evidence(self, state: State, retracted: float) -> CardEvidence:
        """What the facts say of the card. `retracted` is the weight of a sentence that was taken back."""
        shelves = [f for f in state.wanted(CATEGORY) if f.quoted and f.words in self._shelves]
        if not shelves:
            return CardEvidence()
        shelf, heard = shelves[-1], list[Sentence]()
        cards = self._after(shelf.words, shelf.turn)
        fits, explained = [(self._shelves[shelf.words], 1.0)], {shelf.turn}
        for sentence, facts in _told(state, shelf):
            whole = not facts or len(facts) == sentence.stated
            if not whole or not (found := self._after(shelf.words, shelf.turn, *heard, sentence)):
                return CardEvidence(tuple(fits), frozenset(explained - {sentence.turn}))
            weight = retracted if any(fact.status is Status.RETRACTED for fact in facts) else 1.0
            if weight and len(found.rows):
                fits += [(found.rows, weight)] * (len(found.rows) < len(fits[-1][0]))
                cards = found
                heard.append(sentence)
            explained.add(sentence.turn)
        return CardEvidence(tuple(fits), frozenset(explained), cards)

    def _explained(self, shelf: str, turn: int, *heard: Sentence) -> Cards | None:
        """The cards of a shelf, named in `turn`, whose shopper would have said some sentences."""
        if not heard:
            items = self._items.take(rows := self._shelves[shelf], 0)
            return Cards(rows, items, self._classes.take(rows, 0), items != 0)
        *earlier, sentence = heard
        cards = self._after(shelf, turn, *earlier)
        if cards and not sentence.text:
            return cards.only(np.flatnonzero(cards.answers(sentence.answers or OPEN_QUESTION)[0] == 0))
        return cards and _explain(cards, sentence, opening=sentence.turn == turn)


def _told(state: State, shelf: Fact) -> list[tuple[Sentence, list[Fact]]]:
    """In order from the shelf on, each sentence that says more than the shelf, and each "nothing more"."""
    said = [
        (sentence, facts)
        for sentence, facts in state.sentences().items()
        if sentence.stated > (shelf in facts)
    ]
    exhausted = [(slot.turn, slot.attribute) for slot in state.slots if slot.status is SlotStatus.EXHAUSTED]
    exhausted += [(state.turn, OPEN_QUESTION)] * (state.phase is Phase.EXPLORING)
    said += [(Sentence("", turn, attribute), []) for turn, attribute in exhausted]
    return sorted((each for each in said if each[0].turn >= shelf.turn), key=lambda each: each[0].turn)


def _explain(cards: Cards, sentence: Sentence, *, opening: bool) -> Cards | None:
    """The cards whose shopper would have ended the sentence so, if anyone's would, with that told."""
    endings = {tells: _endings(sentence.text, after_colon=tells) for tells in (False, True)}
    if len(cards.rows) > _MANY:
        having = np.zeros(cards.items.size, bool)
        for one in {one for each in endings.values() for one, _ in each}:
            having |= cards.items.ravel() == one
        cards = cards.only(np.flatnonzero(having.view(np.uint32) != 0))  # the four items of a card at once
    for first, second, tells in _sayings(cards, sentence, opening):
        fit = np.zeros(len(cards.rows), bool)
        for one, two in endings[tells]:
            fit |= (first == one) & (second == two)
        if fit.any():
            return (cards.told(first, second) if tells else cards).only(np.flatnonzero(fit))
    return None


def _sayings(cards: Cards, sentence: Sentence, opening: bool) -> Iterator[tuple[Array, Array, bool]]:
    """The two items that each card's shopper may have given here, and whether they then count as told."""
    none = np.zeros(len(cards.rows), np.uint64)
    if opening:
        last = (cards.items != 0).sum(axis=1) - 1
        yield cards.items[np.arange(len(last)), last], none, False
    if opening or sentence.overrides:
        yield cards.items[:, 0], none, True
    elif sentence.answers:
        yield *cards.answers(sentence.answers), True


def _endings(text: str, *, after_colon: bool) -> list[tuple[np.uint64, np.uint64]]:
    """Each way to read the end of a message as one item or two. An item may itself hold a semicolon."""
    _, found, tail = text.partition(": " if after_colon else ". ")
    tail = tail.removesuffix(".") if after_colon else tail
    if not found or len(tail) > 400:
        return []
    pairs = [(digest(tail[: cut.start()]), digest(tail[cut.end() :])) for cut in re.finditer("; ", tail)]
    return [(np.uint64(one), np.uint64(two)) for one, two in [(digest(tail), 0), *pairs]]


__all__ = ["CLASSES", "CardEvidence", "CardModel", "Cards", "benchmark_name", "card", "item_class", "shelf"]
