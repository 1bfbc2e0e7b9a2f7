"""Which products a shopper means: by place, by name, by description, or as "it"."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from shopwalker.language.frame import Clause
from shopwalker.language.heads import names
from shopwalker.language.labels import VALUES, Move, Role
from shopwalker.language.mentions import Mention, Type
from shopwalker.language.message import Listed, Message
from shopwalker.state import Compare, NeedStatus
from shopwalker.state.schema import CATEGORY
from shopwalker.state.words import key

_LAST_PLACE = 10
_COUNTING = frozenset({"the", "these", "those", "other"})  # "the two" is no place
_SURE = 0.75
_PLURALS = frozenset({"these", "those", "them", "they"})
_ENDS = {
    "cheaper": -1,
    "sort=cheapest": -1,
    "ordinal=cheapest": -1,
    "dearer": 1,
    "sort=dearest": 1,
}  # of prices
COMPARED = 4  # products at most


def places(mentions: Sequence[Mention], length: int, message: Message) -> list[int] | None:
    """The indexes that some words point at in a list of this length, or None if they name no place."""
    known, words = message.grammar.places, [mention.word for mention in mentions]
    numbers = [int(m.number or 0) for m in mentions if m.number in range(1, _LAST_PLACE + 1)]
    named = [known[word] for word in words if word in known]
    if "top" in words and not (numbers or "one" in words or named[1:]):
        return None  # a garment
    if named and numbers and named[0] in (1, -1):  # "the first three"
        meant = [named[0] * (step + 1) for step in range(numbers[0])][:: named[0]]
    elif named[1:] == [-1] and not {"and", "or"} & {*words}:  # "the second to last"
        meant = [-named[0]]
    elif "middle" in words:
        meant = [(length + 1) // 2]
    elif named or (numbers and all((m.small or m.number) and m.word not in _COUNTING for m in mentions)):
        meant = named or numbers
    else:
        return None
    return [place - 1 if place > 0 else length + place for place in meant if 0 < abs(place) <= length]


def picked(message: Message) -> str | None:
    """The option of the pending question that the message points at by its place."""
    options = message.state.question.options if message.state.question else ()
    for clause in (clause for clause in message.clauses if clause.move is Move.PICK):
        items = clause.of(Role.ITEM) or clause.mentions
        if len(meant := places(items, len(options), message) or []) == 1:
            return options[meant[0]]
    return None


def describing(mentions: Sequence[Mention]) -> list[Mention]:
    """Those that say what a thing is like or is called. A cue word does only in a name: "the Rewind"."""
    plain = (m for m in mentions if m.type is not Type.WORD or not m.cues or "titled" in m.traits)
    return [m for m in plain if m.key and m.type is not Type.NAME]


class References:
    """Follows one message, in which "it" is the product last pointed at."""

    def __init__(self, message: Message) -> None:
        self._message, browsing = message, message.state.browsing
        self.known = {listed.id: listed for listed in (*message.page, *message.earlier)}
        self._cart = [line.product for line in message.state.cart]
        self._page = [listed.id for listed in message.page]
        self._compared = [
            p for act in message.state.queries if isinstance(act, Compare) for p in act.products
        ]
        discussed = [listed.id for listed in self.known.values() if listed.discussed]
        moved_on = message.state.need().status is NeedStatus.IN_FOCUS and self._page
        pointed = filter(None, (browsing.chosen, browsing.liked))
        earlier = (p for p in pointed if p in (self._of_the_kind if moved_on else self.known))
        singled = [*self._compared[:1], *discussed, *earlier]
        self._it, self.singled = next(filter(None, [*singled, *self.known]), None), bool(singled)

    @cached_property
    def _of_the_kind(self) -> list[str]:
        """Worked out when needed, since most messages point at no product."""
        facts, vocabulary = self._message.state.facts, self._message.vocabulary
        return [each.id for each in self._message.page if each.kind and names(facts, each.kind, vocabulary)]

    @property
    def _meant_page(self) -> list[str]:
        """Places count along the whole page, but "the cheaper one" is of the kind wanted."""
        return self._of_the_kind or self._page

    def products(self, clause: Clause) -> list[str]:
        """Those that the clause speaks of. Empty if it points at something that is not there."""
        # In a question on one product, it takes a sure reading to find the name of another.
        least = _SURE if clause.move is Move.ASK and self.singled and clause.topic != "all" else 0
        items = [said.mentions for said in clause.having(Role.ITEM) if said.sure > least]
        if not items and clause.cued("ordinal"):
            items = [tuple(mention for mention in clause.mentions if "ordinal" in mention.cues)]
        elif not items and clause.move is not Move.ASK:
            roles = (Role.KIND,) if clause.move is Move.CHANGE else (Role.KIND, *VALUES)
            named = clause.having(Role.KIND) or clause.move in (Move.SHOW, Move.REMOVE)
            items = (
                [tuple(clause.of(*roles))] if named or any(m.word == "the" for m in clause.mentions) else []
            )
        found = list(dict.fromkeys(p for mentions in items or [()] for p in self._meant(mentions, clause)))
        if clause.move is Move.COMPARE and not items:
            found = (self._compared or self._meant_page)[:COMPARED]
        elif clause.move is Move.COMPARE and len(found) == 1:
            found = list(dict.fromkeys([*found, *filter(None, [self._it]), *self._page]))[:2]
        if found:
            self._it, self.singled = found[-1], True
        return found

    def _meant(self, mentions: Sequence[Mention], clause: Clause) -> list[str]:
        message, words, sought = self._message, {mention.word for mention in mentions}, describing(mentions)
        of_cart = clause.move in (Move.CHANGE, Move.REMOVE) and bool(self._cart)
        row = self._cart if of_cart else self._page
        if coded := [product for mention in mentions for product in mention.products]:
            return coded[:1]
        if (meant := places(mentions, len(row), message)) is not None:
            on_page = places(mentions, len(self._page), message) or ()
            return [row[at] for at in meant] or [self._page[at] for at in on_page]
        row = row if of_cart else self._meant_page
        end = next((end for cue, end in _ENDS.items() if any(cue in m.cues for m in mentions)), None)
        if end and (priced := [p for p in row if p in self.known and self.known[p].price]):
            return [max(priced, key=lambda product: end * (self.known[product].price or 0))]
        holders = message.grammar.lists["holders"]
        two = "both" in words or any(mention.number == 2 for mention in mentions)
        several = two or "all" in words or (clause.move is Move.COMPARE and words & _PLURALS)
        if several and all(m.number or m.type is Type.KIND or m.key in holders for m in sought):
            return row[: 2 if two else COMPARED]
        it = self._cart[-1] if of_cart and self._it not in self._cart else self._it
        at_hand = dict.fromkeys(filter(None, [it, *row, *([] if of_cart else self.known)]))
        nearby = [product for product in at_hand if not (product == it and "other" in words)]
        asks = self.singled and clause.move is Move.ASK and clause.topic not in ("all", "price")
        # Beside a product that was called up by name, "the lid" is its lid, and no other product.
        if not sought or (asks and not message.state.wanted(CATEGORY) and not self._is_a_name(sought)):
            return nearby[:1]
        vague = (self.singled and clause.move is Move.ASK) or words & {"this", "these", "that", "those"}
        return next(self._described(sought[:8], nearby, of_cart), nearby[:1] if vague else [])

    def described(self, sought: Sequence[Mention]) -> list[str]:
        return next(self._described(sought[:8], self._meant_page, of_cart=False), [])

    def _titled(self, mentions: Sequence[Mention]) -> tuple[str, ...]:
        return self._message.lexicon.titled(" ".join(mention.text for mention in mentions))

    def _is_a_name(self, sought: Sequence[Mention]) -> bool:
        rare = any("name" in mention.traits for mention in sought)
        return bool(rare and (sought[1:] or "capital" in sought[0].traits) and self._titled(sought))

    def _described(
        self, sought: Sequence[Mention], nearby: Sequence[str], of_cart: bool
    ) -> Iterator[list[str]]:
        """All the words on a product at hand, then on any in the shop; then likewise with fewer of them."""
        frequency, seen = self._message.vocabulary.frequency, self._message.state.browsing.seen
        unlisted = [m for m in sought if m.type is not Type.VALUE or "of brand" in m.traits]
        own = [m for m in unlisted if m.type is not Type.KIND and frequency(m.key)]
        rarest = sorted(own, key=lambda mention: frequency(mention.key))
        # A word that no listing has names what the shop lacks, so it cannot be left out.
        lacking = not self.known and any(m.type is Type.WORD and not frequency(m.key) for m in sought)
        fewer = () if lacking else (unlisted, own, rarest[:2], rarest[:1], own[:1])
        for mentions in filter(None, (sought, *fewer)):
            most = 2 if unlisted else 1  # "the navy one" is the first that comes in navy
            fits = {p: min(self._fit(mentions, self.known[p]), most) for p in nearby if p in self.known}
            if any(fits.values()):
                yield [max(fits, key=fits.__getitem__)]
            named = () if of_cart else self._titled(mentions)
            if (len(named) == 1 and unlisted) or (named and own):
                yield [next((product for product in named if product in seen), named[0])]

    def _fit(self, mentions: Sequence[Mention], listed: Listed) -> int:
        """2 if the title has all the words, 1 if the rest of what the product is called supplies some."""
        title, rest = ({*key(text).split()} for text in (listed.title, listed.words))
        words = {word for mention in mentions for word in mention.key.split()}
        return (words <= title) + (words <= title | rest)
