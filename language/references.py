"""Which products a shopper means: by place, by name, by description, or as "it"."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, pairwise, takewhile

from shopwalker.language.frame import Clause, Said
from shopwalker.language.heads import names
from shopwalker.language.labels import VALUES, Move, Role
from shopwalker.language.mentions import Mention, Type
from shopwalker.language.message import Listed, Message
from shopwalker.state import Compare, NeedStatus
from shopwalker.state.aspects import degree
from shopwalker.state.schema import CATEGORY, FEATURE
from shopwalker.state.words import key

_LAST_PLACE = 10
_READ = 20  # mentions
_COUNTING = frozenset({"the", "these", "those", "other"})  # "the two" is no place
_SURE = 0.75
_PLAIN, _BESIDE_PLAIN = 0.9, 0.8  # beside a phrase that plainly points at a product, a doubtful one does not
_PLURALS = frozenset({"these", "those", "them", "they"})
_ENDS = {
    "cheaper": -1,
    "sort=cheapest": -1,
    "ordinal=cheapest": -1,
    "dearer": 1,
    "sort=dearest": 1,
}  # of prices
AUXILIARIES = frozenset({"do", "is", "can", "would", "have"})
_NO_NAMES = frozenset({"one", "ones", "other", "same", "rest", "lot", "item", "product", "thing", "#"})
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


def _with_its_noun(item: Said, clause: Clause) -> Sequence[Mention]:
    """ "The" alone points at nothing, and "the X2 battery" is not the X2: the name runs on."""
    after = (mention for mention in clause.around(item) if mention.start >= item.end)
    if [mention.word for mention in item.mentions] != ["the"]:
        named = item.mentions[-1].type in (Type.WORD, Type.VALUE) and not item.mentions[-1].small
        return [*item.mentions, *(m for m in islice(after, 1) if named and m.type is Type.KIND)]
    return [*item.mentions, *islice(takewhile(lambda mention: not mention.small, after), 2)]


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
        self._last = next(iter([*self._compared[:1], *discussed, *earlier]), None)

    @property
    def singled(self) -> bool:
        return self._last is not None

    @property
    def it(self) -> str | None:
        """With none of the kind on the page, it is the one that the reply said was sold out, if any."""
        if self._last:
            return self._last
        kinds = self._message.state.wanted(CATEGORY) if self.strayed else ()
        named = (product for kind in kinds for product in self._message.lexicon.titled(kind.value))
        return next(named, next(iter(self.known), None))

    @property
    def strayed(self) -> bool:
        """Whether the page holds only other things than were asked for, and none has been pointed at."""
        lacking = self._page and not (self.singled or any(each.fits for each in self._message.page))
        sought = self._message.state.wanted(CATEGORY) or self._message.state.wanted(FEATURE)
        return bool(lacking and sought and not self._of_the_kind)

    @cached_property
    def _of_the_kind(self) -> list[str]:
        """Worked out when needed, since most messages point at no product."""
        facts, vocabulary = self._message.state.facts, self._message.vocabulary
        return [each.id for each in self._message.page if each.kind and names(facts, each.kind, vocabulary)]

    @property
    def meant_page(self) -> list[str]:
        """Places count along the whole page, but "the cheaper one" is among those that fit."""
        fitting = [each.id for each in self._message.page if each.fits]
        return fitting if 0 < len(fitting) < len(self._page) else self._of_the_kind or self._page

    def _rivals(self) -> list[str]:
        """Those that "which" and "them" compare."""
        return next(
            (row for row in (self._compared, self.meant_page, self._of_the_kind) if row[1:]), self._page
        )

    def products(self, clause: Clause) -> list[str]:
        """Those that the clause speaks of. Empty if it points at something that is not there."""
        items = self._items(clause)
        if clause.move is Move.COMPARE and not items:
            return self._rivals()
        found = list(dict.fromkeys(p for mentions in items or [()] for p in self._meant(mentions, clause)))
        if clause.move is Move.COMPARE and len(found) == 1:
            found = list(dict.fromkeys([*found, *filter(None, [self.it]), *self._page]))[:2]
        self._last = found[-1] if found else self._last
        return found

    def points_by_degree(self, clause: Clause) -> bool:
        """ "The lighter one", said of two products or of those just compared."""
        words = [mention.word for mention in clause.mentions if mention.key]
        if words[-3::2] != ["the", "one"] or len(words) > 4:
            return False
        rivals = self._rivals()
        two = len(rivals) == 2 and rivals in (self.meant_page, self._of_the_kind)
        return bool((self._compared or two) and self._extreme(clause.mentions, rivals))

    def _items(self, clause: Clause) -> Sequence[Sequence[Mention]]:
        """The phrases that point at products."""
        # In a question on one product, it takes a sure reading to find the name of another.
        least = _SURE if clause.move is Move.ASK and self.singled and clause.topic != "all" else 0
        if clause.move is Move.ASK and any(said.sure > _PLAIN for said in clause.having(Role.ITEM)):
            least = _BESIDE_PLAIN
        if items := [said for said in clause.having(Role.ITEM) if said.sure > least]:
            whole = [_with_its_noun(said, clause) for said in items]
            return (
                [self._of_a_kind(item, whole[:COMPARED]) for item in whole]
                if clause.move is Move.COMPARE
                else whole
            )
        if self.points_by_degree(clause):
            return [clause.mentions]
        if clause.cued("ordinal"):
            return [[mention for mention in clause.mentions if "ordinal" in mention.cues]]
        if clause.move is Move.ASK:
            # In "does the large have a lock?", a word tells one product from its rivals.
            rivals = [self.known[product] for product in self._rivals() if product in self.known]
            named = (
                m
                for the, m in pairwise(clause.mentions[:_READ])
                if the.word == "the" and m.type is not Type.KIND
            )
            telling = (
                m
                for m in named
                if m.key and sum(self._fit([m], each) > 1 for each in rivals) == 1 < len(rivals)
            )
            return [clause.mentions[at - 1 : at + 1] for at in map(clause.mentions.index, telling)][:1]
        roles = (Role.KIND,) if clause.move is Move.CHANGE else (Role.KIND, *VALUES)
        kind = clause.having(Role.KIND) or clause.move in (Move.SHOW, Move.REMOVE)
        pointing = kind or (clause.of(*roles) and any(mention.word == "the" for mention in clause.mentions))
        return [clause.of(*roles)] * bool(pointing)

    def _of_a_kind(self, item: Sequence[Mention], items: Sequence[Sequence[Mention]]) -> Sequence[Mention]:
        """ "The down and the wool duvet" are both duvets, if the shop has such a one."""
        sought = describing(item)
        kinds = (each[-1] for each in map(describing, items) if each[1:] and each[-1].type is Type.KIND)
        fitting = (kind for kind in kinds if sought and kind not in item and self._titled([*sought, kind]))
        return [*item, *islice(fitting, 1)]

    def _meant(self, mentions: Sequence[Mention], clause: Clause) -> list[str]:
        of_cart = clause.move in (Move.CHANGE, Move.REMOVE) and bool(self._cart)
        row = self._cart if of_cart else self._page
        if coded := [product for mention in mentions for product in mention.products]:
            return coded[:1]
        if (meant := places(mentions, len(row), self._message)) is not None:
            on_page = places(mentions, len(self._page), self._message) or ()
            return [row[at] for at in meant] or [self._page[at] for at in on_page]
        if extreme := self._extreme(mentions, row if of_cart else self._rivals()):
            return [extreme]
        several = self._several(mentions, clause, of_cart)
        return self._one(mentions, clause, of_cart) if several is None else several

    def _several(self, mentions: Sequence[Mention], clause: Clause, of_cart: bool) -> list[str] | None:
        """ "Both", "all three", or in a comparison "the kettles". None if one product is meant."""
        message, words, sought = self._message, {m.word for m in mentions}, describing(mentions)
        two = "both" in words or any(mention.number == 2 for mention in mentions)
        plural = bool(words & _PLURALS) or any(m.type is Type.KIND and m.key != m.text for m in mentions[-1:])
        every = "all" in words and not self._name(mentions)
        several = two or every or (clause.move is Move.COMPARE and plural and not clause.said[1:])
        holders = message.grammar.lists["holders"]
        if not (several and all(m.number or m.type is Type.KIND or m.key in holders for m in sought)):
            return None
        kinds = [mention for mention in sought if mention.type is Type.KIND]
        held = all(names(message.state.facts, kind.key, message.vocabulary) for kind in kinds[-1:])
        if of_cart:
            row = self._cart
        elif not held:
            row = list(self._titled(kinds))
        else:
            row = self.meant_page
            if not row[1:] and self._of_the_kind[1:]:
                row = self._of_the_kind
        if two and not (row[1:] or of_cart):  # half of "both" is not what was asked for
            row = self._page * (len(self._page) == 2)
        return row[: 2 if two else COMPARED]

    def _one(self, mentions: Sequence[Mention], clause: Clause, of_cart: bool) -> list[str]:
        words, sought = {m.word for m in mentions}, describing(mentions) or self._name(mentions)
        row = self._cart if of_cart else self.meant_page
        it = self.it
        if of_cart and it not in self._cart:
            it = self._cart[-1]
        at_hand = dict.fromkeys(filter(None, [it, *row, *([] if of_cart else self.known)]))
        nearby = [product for product in at_hand if not (product == it and "other" in words)]
        if "other" in words and not sought:
            return [product for product in self._rivals() if product in nearby][:1] or nearby[:1]
        asks = self.singled and clause.move is Move.ASK
        # Beside a product that was called up by name, "the lid" is its lid, and no other product.
        alone = not (
            self._message.state.wanted(CATEGORY) or self._compared or clause.topic in ("all", "price")
        )
        if not sought or (asks and alone and not self._is_a_name(sought)):
            return nearby[:1]
        kinds = [m for m in sought if m.type is Type.KIND and m.sold and clause.move is Move.TAKE]
        vague = asks or (words & {"this", "these", "that", "those"} and not kinds)  # "those bulbs" is no lamp
        definite = any(mention.word == "the" for mention in (*mentions[:1], *clause.mentions[:3]))
        sized = all("of size" in m.traits or degree(m.text) for m in sought)  # a variant
        sized = sized and (self.singled or not row[1:])
        if sized and not any(self._fit(sought, self.known[p]) for p in nearby if p in self.known):
            return nearby[:1]
        found = self._described(sought[:8], nearby, of_cart, buying=clause.move is Move.TAKE and not definite)
        return next(found, nearby[:1] if vague else [])

    def _name(self, mentions: Sequence[Mention]) -> Sequence[Mention]:
        """A small word is a name if a title or two have it: "the Go", "the all purpose"."""
        words = [mention.word for mention in mentions[:4]]
        named = words[:-1] in (["the"], ["all"], ["the", "all"]) and words[-1] not in _NO_NAMES
        named = named and (mentions[-1].type is not Type.KIND or "all" not in words)
        return mentions[-1:] if named and 0 < len(self._titled(mentions[-1:])) < 3 else ()

    def _extreme(self, mentions: Sequence[Mention], row: Sequence[str]) -> str | None:
        """ "The cheaper one", "the lightest"."""
        end = next((end for cue, end in _ENDS.items() if any(cue in m.cues for m in mentions)), None)
        if end and (priced := [p for p in row if p in self.known and self.known[p].price]):
            return max(priced, key=lambda product: end * (self.known[product].price or 0))
        found = next((found for m in mentions if (found := degree(m.text)) and found.compares), None)
        return found and self._message.vocabulary.extreme(row, found)

    def described(self, sought: Sequence[Mention]) -> list[str]:
        return next(self._described(sought[:8], self.meant_page, of_cart=False), [])

    def _titled(self, mentions: Sequence[Mention]) -> tuple[str, ...]:
        return self._message.lexicon.titled(" ".join(mention.text for mention in mentions))

    def _is_a_name(self, sought: Sequence[Mention]) -> bool:
        rare = any("name" in mention.traits for mention in sought)
        return bool(rare and (sought[1:] or "capital" in sought[0].traits) and self._titled(sought))

    def _described(
        self, sought: Sequence[Mention], nearby: Sequence[str], of_cart: bool, buying: bool = False
    ) -> Iterator[list[str]]:
        """All the words on a product at hand, then on any in the shop; then likewise with fewer of them.

        "A cable" is not bought on a guess between several that have not been shown."""
        frequency, seen = self._message.vocabulary.frequency, self._message.state.browsing.seen
        unlisted = [m for m in sought if m.type is not Type.VALUE or "of brand" in m.traits]
        own = [m for m in unlisted if m.type is not Type.KIND and frequency(m.key)]
        rarest = sorted(own, key=lambda mention: frequency(mention.key))
        # A word that no listing has names what the shop lacks, so it cannot be left out.
        lacking = not self.known and any(m.type is Type.WORD and not frequency(m.key) for m in sought)
        unsized = [m for m in sought if m.type in (Type.WORD, Type.KIND) or "of color" in m.traits]
        fewer = () if lacking else (unsized, unlisted, own, rarest[:2], rarest[:1], own[:1])
        for mentions in filter(None, (sought, *fewer)):
            most = 2 if unlisted else 1  # "the navy one" is the first that comes in navy
            fits = {p: min(self._fit(mentions, self.known[p]), most) for p in nearby if p in self.known}
            if any(fits.values()):
                yield [max(fits, key=fits.__getitem__)]
            named = () if of_cart else self._titled(mentions)
            if buying and named[1:] and seen.isdisjoint(named):
                return
            if (len(named) == 1 and unlisted) or (named and own):
                yield [next((product for product in named if product in seen), named[0])]

    def _fit(self, mentions: Sequence[Mention], listed: Listed) -> int:
        """2 if the title has all the words, 1 if the rest of what the product is called supplies some."""
        words = {word for mention in mentions for word in mention.key.split()}
        return words.issubset(key(listed.title).split()) + (words <= listed.called)
