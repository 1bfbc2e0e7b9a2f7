"""Which products a shopper means: by place, by name, by description, or as "it"."""

from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from shopwalker.language.frame import Clause
from shopwalker.language.labels import VALUES, Move, Role
from shopwalker.language.mentions import Mention, Type
from shopwalker.language.message import Listed, Message
from shopwalker.state import Compare
from shopwalker.state.schema import CATEGORY
from shopwalker.state.words import key

_LAST_PLACE = 10
_READ = 40  # mentions of a clause that are searched for a name
_COMPARED = 4  # products at most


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
    elif named or (
        numbers
        and all((m.small or m.number) and m.word not in ("the", "these", "those", "other") for m in mentions)
    ):
        meant = named or numbers
    else:
        return None
    return [place - 1 if place > 0 else length + place for place in meant if abs(place) <= length]


def picked(message: Message) -> str | None:
    """The option of the pending question that the message points at by its place."""
    options = message.state.question.options if message.state.question else ()
    for clause in (clause for clause in message.clauses if clause.move is Move.PICK):
        items = [m for said in clause.having(Role.ITEM) for m in said.mentions] or clause.mentions
        if len(meant := places(items, len(options), message) or []) == 1:
            return options[meant[0]]
    return None


def describing(mentions: Sequence[Mention]) -> list[Mention]:
    """Those that say what a thing is like or is called. A cue word does only in a name: "the Rewind"."""
    plain = (m for m in mentions if m.type is not Type.WORD or not m.cues or "titled" in m.traits)
    return [m for m in plain if m.key and m.type is not Type.NAME]


def _describes(mention: Mention) -> bool:
    return not mention.small and mention.type not in (Type.NAME, Type.NUMBER, Type.MEASURE)


class References:
    """Follows one message, in which "it" is the product last pointed at."""

    def __init__(self, message: Message) -> None:
        self._message, browsing = message, message.state.browsing
        self.known = {listed.id: listed for listed in (*message.page, *message.earlier)}
        self._cart = [line.product for line in reversed(message.state.cart)]
        discussed = [listed.id for listed in self.known.values() if listed.discussed]
        singled = [*discussed, *filter(self.known.__contains__, (browsing.chosen, browsing.liked))]
        self._it = next(filter(None, [*singled, *self.known]), None)
        self.singled = bool(singled)

    def products(self, clause: Clause) -> list[str]:
        """Those that the clause speaks of. Empty if it points at something that is not there."""
        items = [said.mentions for said in clause.having(Role.ITEM)]
        if clause.move in (Move.COMPARE, Move.LIKE, Move.REJECT):
            taken = {mention for item in items for mention in item}
            numbers = [
                m
                for m in clause.mentions[:_READ]
                if m.type is Type.NUMBER and (m.number or 0) <= len(self._message.page)
            ]
            items += [(number,) for number in numbers if number not in taken and number.text.isdigit()]
        items += [] if len(items) > (clause.move is Move.COMPARE) else self._spotted(clause, items)
        if not items and (clause.having(Role.KIND) or clause.move in (Move.SHOW, Move.REMOVE, Move.CHANGE)):
            things = tuple(m for said in clause.having(Role.KIND, *VALUES) for m in said.mentions)
            things = (
                things
                if clause.move is not Move.CHANGE
                else tuple(m for m in clause.mentions if m.type is Type.KIND and not m.topics)
            )
            items = [things] * (clause.move is not Move.ASK or not self.known)
        found = list(dict.fromkeys(p for mentions in items or [()] for p in self._meant(mentions, clause)))
        if clause.move is Move.COMPARE and len(found) < 2 and (found or not items):
            page = [listed.id for listed in self._message.page]
            page = [
                p for act in self._message.state.queries if isinstance(act, Compare) for p in act.products
            ] or page
            others = [self._it] if items and self._it and self._it not in found else page
            found = list(dict.fromkeys([*found * bool(items), *others]))[: 2 if items else _COMPARED]
        if found:
            self._it, self.singled = found[-1], True
        return found

    def _spotted(self, clause: Clause, items: Sequence[Sequence[Mention]]) -> list[tuple[Mention, ...]]:
        """Places and names that lookup finds, though the model took them for other words."""
        taken, spotted, led = {mention.start for item in items for mention in item}, [], False
        for (place, words), group in groupby(
            clause.mentions[:_READ], lambda m: ("ordinal" in m.cues, _describes(m))
        ):
            run = tuple(group)
            if words and not place:
                run = self._name_in(run, led, asks=clause.move is Move.ASK)
            if run and (place or words) and taken.isdisjoint(mention.start for mention in run):
                spotted.append(run)
            led = bool(run) and run[-1].word == "the"
        return spotted if clause.move is Move.COMPARE else spotted[:1]

    def _name_in(self, run: tuple[Mention, ...], led: bool, asks: bool) -> tuple[Mention, ...]:
        """The words that name a product. In a question most words are the question's, so it takes more."""
        shown = tuple(takewhile(lambda mention: "shown" in mention.traits, run))
        if led and shown and any(self._fit(shown, listed) for listed in self.known.values()):
            return shown
        whole = self._message.lexicon.titled(" ".join(mention.text for mention in run))
        firm = not asks or (whole and (led or not self.known) and (run[1:] or not self.singled))
        return run if firm and (led or not self.singled) and any("name" in m.traits for m in run) else ()

    def _meant(self, mentions: Sequence[Mention], clause: Clause) -> list[str]:
        message, words = self._message, {mention.word for mention in mentions}
        of_cart = clause.move in (Move.CHANGE, Move.REMOVE) and bool(self._cart)
        page = [listed.id for listed in message.page]
        if coded := [product for mention in mentions for product in mention.products]:
            return coded[:1]
        row = self._cart[::-1] if of_cart else page
        if (meant := places(mentions, len(row), message)) is not None:
            return [row[at] for at in meant] or [
                page[at] for at in places(mentions, len(page), message) or ()
            ]
        it = self._cart[0] if of_cart and self._it not in self._cart else self._it
        cues = {tag for mention in mentions for tag in mention.cues}
        cheap, dear = (
            cues & {"cheaper", "sort=cheapest", "ordinal=cheapest"},
            cues & {"dearer", "sort=dearest"},
        )
        if (cheap or dear) and (priced := [p for p in row if p in self.known and self.known[p].price]):
            return [(min if cheap else max)(priced, key=lambda product: self.known[product].price or 0)]
        sought = describing(mentions)
        several = words & {"both", "all"} or any(m.number == 2 for m in mentions)
        several = several or (clause.move is Move.COMPARE and words & {"these", "those", "them", "they"})
        if several and all(m.number or m.type is Type.KIND for m in sought):
            return row[: 2 if "both" in words or any(m.number for m in sought) else _COMPARED]
        nearby = [
            p
            for p in dict.fromkeys([*[it] * (not of_cart or it in row), *row, *self._cart, *self.known])
            if p
        ]
        if "other" in words:
            nearby = [product for product in nearby if product != it]
        if not sought:
            return nearby[:1]
        vague = words & {"this", "these", "that", "those"} or (self.singled and clause.move is Move.ASK)
        if (
            self.singled
            and clause.move is Move.ASK
            and not message.state.wanted(CATEGORY)
            and not self._names_fully(sought)
        ):
            return nearby[:1]
        return next(self._described(sought, nearby, of_cart), nearby[:1] if vague else [])

    def _names_fully(self, sought: Sequence[Mention]) -> bool:
        """Beside a product that was called up by name, "the lid" is its lid, and no other product."""
        named = any("name" in mention.traits for mention in sought) and (
            sought[1:] or "capital" in sought[0].traits
        )
        return bool(named and self._message.lexicon.titled(" ".join(mention.text for mention in sought)))

    def _described(
        self, sought: Sequence[Mention], nearby: Sequence[str], of_cart: bool
    ) -> Iterator[list[str]]:
        """All the words on a product at hand, then on any in the shop; then likewise with fewer of them."""
        vocabulary, seen = self._message.vocabulary, self._message.state.browsing.seen
        listings = [
            self.known[p] for p in (self._cart if of_cart else nearby) if p in self.known and p in nearby
        ]
        sought = sought[:8]
        unlisted = [m for m in sought if m.type is not Type.VALUE or "of brand" in m.traits]
        names = [m for m in unlisted if m.type is not Type.KIND and vocabulary.frequency(m.key.split()[0])]
        rarest = sorted(names, key=lambda mention: vocabulary.frequency(mention.key.split()[0]))
        # A word that no listing has names what the shop lacks, so it cannot be left out.
        lacking = (
            any(m.type is Type.WORD and not vocabulary.frequency(m.key) for m in sought) and not self.known
        )
        for mentions in filter(
            None, (sought, *(() if lacking else (unlisted, names, rarest[:2], rarest[:1], names[:1])))
        ):
            most = 2 if unlisted else 1  # "the navy one" is the first that comes in navy
            fits = [
                (min(self._fit(mentions, listed), most), -at, listed.id) for at, listed in enumerate(listings)
            ]
            if fits and max(fits)[0]:
                yield [max(fits)[2]]
            named = (
                ()
                if of_cart
                else self._message.lexicon.titled(" ".join(mention.text for mention in mentions))
            )
            if (len(named) == 1 and unlisted) or (named and names):
                yield [next((product for product in named if product in seen), named[0])]

    def _fit(self, mentions: Sequence[Mention], listed: Listed) -> int:
        """2 if the title has all the words, 1 if the rest of what the product is called supplies some."""
        title, rest = ({*key(text).split()} for text in (listed.title, listed.words))
        words = {word for mention in mentions for word in mention.key.split()}
        return (words <= title) + (words <= title | rest)
