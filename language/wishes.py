"""The wishes of one need as acts, by their stances."""

from collections.abc import Iterator, Sequence

from attrs import evolve

from shopwalker.language import budget
from shopwalker.language.labels import WANTING, Move, Stance
from shopwalker.language.meanings import SIZE, Wish
from shopwalker.language.mentions import Type
from shopwalker.language.message import Message
from shopwalker.state import Fact, Mode, Source, Status, Topic, acts
from shopwalker.state.acts import ShopperAct
from shopwalker.state.quantity import quantities
from shopwalker.state.schema import BRAND, BUDGET, CATEGORY, FEATURE, OPEN_QUESTION, TEXT
from shopwalker.state.words import key

_BANNED = (Status.EXCLUDED, Status.CONTRADICTED)
_PHRASED = (FEATURE, TEXT, CATEGORY)  # the attributes whose values may be whole phrases
_DESCRIBES_FROM = 3  # words that lookup does not know


class Wishes:
    """`facts` are those that the need has so far."""

    def __init__(self, message: Message, facts: Sequence[Fact], wishes: Sequence[Wish]) -> None:
        self._message, self._vocabulary, self._settings = message, message.vocabulary, message.settings
        self._facts, self._held = facts, [fact for fact in facts if fact.wanted]
        self._prices = [wish for wish in wishes if wish.attribute == BUDGET and wish.value]
        self._wishes = self._last_word([self._as_held(wish) for wish in wishes if wish not in self._prices])
        self._bound = {wish.attribute for wish in (*self._wishes, *self._prices) if wish.wanted}
        unknown = sum(m.unknown for wish in wishes for m in wish.said.mentions)
        # It fills in the picture of one product, so nothing in it is a change of mind unless it says so.
        self._describes = message.quoting or (bool(message.asked) and unknown >= _DESCRIBES_FROM)

    def read(self) -> Iterator[ShopperAct]:
        said = [act for wish in self._wishes for act in self._of(wish)]
        bound = {(act.attribute, act.value) for act in said if isinstance(act, acts.Bind)}
        ending = acts.Forget | acts.Withdraw
        yield from (a for a in said if not (isinstance(a, ending) and (a.attribute, a.value) in bound))
        yield from budget.stated(self._prices, self._held, self._message)

    def _of(self, wish: Wish) -> Iterator[ShopperAct]:
        if wish.value:
            yield from self._want(wish) if wish.wanted else self._withdraw(wish)
        elif wish.attribute not in self._bound:
            yield from self._on_attribute(wish)

    def _same(self, attribute: str, one: str, other: str) -> bool:
        return self._vocabulary.canonical(attribute, one) == self._vocabulary.canonical(attribute, other)

    def _fact(self, wish: Wish) -> Fact:
        found = (f for f in self._facts if f.attribute == wish.attribute and f.value == wish.value)
        return next(found, None) or Fact(wish.attribute, wish.value)

    def _as_held(self, wish: Wish) -> Wish:
        """The same words may have been taken for another attribute's value before.

        A bare number takes the unit of a measure that it corrects: "24 volts", then "18 will do".
        """
        number, named = (
            wish.said.mentions[0].number,
            any(m.type is Type.NAME for m in wish.clause.mentions[:9]),
        )
        if number and wish.wanted and not (named or wish.said.mentions[1:] or self._message.asked == SIZE):
            for fact in self._held:
                for old in quantities(fact.value)[:1]:
                    if old.amount / 2 < number < old.amount * 2:
                        return evolve(wish, attribute=fact.attribute, value=str(evolve(old, amount=number)))
        for fact in sorted(self._facts, key=lambda fact: fact.attribute != wish.attribute):
            refines = fact.wanted and fact.attribute == FEATURE  # a plain word turns out to be a value
            crosses = not (refines or {fact.attribute, wish.attribute} & {CATEGORY, TEXT}) or not wish.wanted
            same = self._same(fact.attribute, fact.value, wish.value)
            if same and (fact.attribute == wish.attribute or crosses):
                return evolve(wish, attribute=fact.attribute, value=fact.value)
        return wish

    def _last_word(self, wishes: Sequence[Wish]) -> list[Wish]:
        """One wish for each value, less those that the same message goes on to correct."""
        kept: list[Wish] = []
        turns = [c.mentions[0].start for c in self._message.clauses if c.move is Move.FIX]
        turns += [m.start for c in self._message.clauses for m in c.mentions if m.cues & {"correct", "slip"}]
        for wish in wishes:
            turn = max((start for start in turns if start < wish.said.start), default=0) * wish.wanted
            outdone = [
                old
                for old in kept
                if (old.attribute == wish.attribute and self._same(old.attribute, old.value, wish.value))
                or (old.wanted and old.said.start < turn and self._rivals(wish, old.attribute, old.value))
            ]
            repeats = outdone and wish.stance is Stance.WANT and outdone[0].stance is Stance.MUST
            # Short of a correction, nobody asks for a kind and gives it up in one breath.
            if not (repeats or (outdone and outdone[0].asks_for_kind and not (wish.wanted or turns))):
                kept = [*(old for old in kept if old not in outdone), wish]
        return kept

    def _rivals(self, wish: Wish, attribute: str, value: str) -> bool:
        """Whether correcting to `wish` leaves no room for this value."""
        vocabulary = self._vocabulary
        if quantities(wish.value) and quantities(value):
            return vocabulary.rivals(FEATURE, wish.value, value)
        if attribute != wish.attribute:  # "gold" is a colour, and also a material
            declared = self._message.lexicon.declared(key(value))
            return CATEGORY not in (attribute, wish.attribute) and wish.attribute in declared
        return not vocabulary.schema[attribute].multiple or vocabulary.rivals(attribute, wish.value, value)

    def _want(self, wish: Wish) -> Iterator[ShopperAct]:
        message, attribute, value, fact = self._message, wish.attribute, wish.value, self._fact(wish)
        if fact.status is Status.HARD and wish.stance is Stance.MAYBE and attribute != CATEGORY:
            yield from [] if message.quoting else [acts.Demote(attribute, value, self._settings.hedged)]
            return
        if (fact.status in _BANNED and wish.hint) or self._adds_nothing(wish):
            return
        okay = wish.stance is Stance.OK or any("after:okay" in m.cues for m in wish.clause.after(wish.said))
        if fact.status in _BANNED and (okay or message.cued("relent")):
            yield acts.Lift(attribute, value)
            if fact.status is Status.EXCLUDED and okay and wish.clause.cued("also"):
                return  # "brown is fine too" asks for no brown
            allowed = okay and not wish.clause.cued("request", "relent")
            wish = evolve(wish, hint=allowed and fact.status is Status.EXCLUDED)
        corrects = wish.clause.move is Move.FIX and wish.stance is not Stance.OK
        others = [f for f in self._held if f is not fact and f.source is not Source.PROFILE]
        own = [other for other in others if other.attribute == attribute]
        mode, superseded = self._mode(wish, own, corrects)
        if corrects or (quantities(value) and wish.stance is not Stance.OK and not message.quoting):
            rivals = (f for f in others if not f.quoted and (mode is Mode.ADD or f.attribute != attribute))
            superseded += [old for old in rivals if self._rivals(wish, old.attribute, old.value)]
            superseded += self._displaced(wish, others) if corrects else []
        yield self._bind(wish, mode)
        yield from (acts.Forget(old.attribute, old.value) for old in superseded)

    def _displaced(self, wish: Wish, others: Sequence[Fact]) -> list[Fact]:
        """The schema knows no rivals of a plain word. It corrects the last such word, if the shopper says
        "instead", or if no listing has both."""
        plain = [f for f in others if f.attribute in (FEATURE, BRAND) and not f.quoted]
        if (
            not plain
            or wish.attribute not in (FEATURE, BRAND, CATEGORY, "material")
            or quantities(wish.value)
        ):
            return []
        last, vocabulary = max(reversed(plain), key=lambda fact: fact.turn), self._vocabulary
        alone = len(plain) == len(self._wishes) == 1 and wish.attribute != CATEGORY
        instead = alone and self._message.cued("instead", "meant")
        apart = (
            wish.attribute != "material"
            and vocabulary.frequency(wish.value)
            and not vocabulary.together(wish.value, last.value)
        )
        return [last] * bool(instead or apart)

    def _adds_nothing(self, wish: Wish) -> bool:
        """Whether it only restates the kind: "the shoes should be red" does not widen "running shoes"."""
        kinds = [fact.value for fact in self._held if fact.attribute == CATEGORY]
        if wish.attribute != CATEGORY:
            loose = wish.attribute in (FEATURE, TEXT) and not wish.quoted and CATEGORY not in self._bound
            return loose and any(self._same(CATEGORY, kind, wish.value) for kind in kinds)
        alone = wish.quoted or not (self._wishes[1:] or self._prices or wish.stance is Stance.BACK)
        widens = alone or wish.clause.move is Move.FIX or not all(other.wanted for other in self._wishes)
        kinds = kinds * (not widens) + [other.value for other in self._wishes if other.asks_for_kind]
        return any(self._vocabulary.narrows(CATEGORY, kind, wish.value) for kind in kinds)

    def _mode(self, wish: Wish, others: list[Fact], corrects: bool) -> tuple[Mode, list[Fact]]:
        """The bind's mode, and the facts that it supersedes without being a change of product."""
        attribute, value, message = wish.attribute, wish.value, self._message
        narrows = self._vocabulary.narrows
        if self._vocabulary.schema[attribute].multiple or wish.stance is Stance.OK:
            return Mode.ADD, []
        unrelated = [fact for fact in others if not narrows(attribute, wish.value, fact.value)]
        if attribute == CATEGORY:
            head = key(wish.value).split()[-1:]
            akin = (key(f.value).split()[-1:] == head or narrows(CATEGORY, f.value, value) for f in unrelated)
            guessed = (fact.confidence <= self._settings.text and not fact.quoted for fact in others)
            return (Mode.NARROW, unrelated) if others and (all(akin) or all(guessed)) else (Mode.REPLACE, [])
        listed = wish.clause.listed or wish.quoted or (message.quoting and message.makes(Move.OVERRIDE))
        adds = self._describes or wish.hint or wish.clause.cued("also")
        if listed or (adds and unrelated and not corrects):
            return Mode.ADD, []
        return Mode.NARROW if others and not unrelated and not corrects else Mode.REPLACE, []

    def _bind(self, wish: Wish, mode: Mode) -> acts.Bind:
        settings, must = self._settings, wish.stance is Stance.MUST and wish.attribute != TEXT
        # In a long description, what a product is like in passing is only a hint.
        passing = self._describes and mode is Mode.ADD and wish.clause.move is not Move.FIX and not must
        soft = wish.hint or passing or wish.stance is Stance.MAYBE
        if wish.attribute == TEXT or (wish.attribute == CATEGORY and wish.hint):
            confidence = settings.text
        elif soft and wish.attribute != CATEGORY and not (wish.quoted or wish.clause.listed):
            confidence = settings.hedged
        else:
            confidence = settings.must if must else settings.stated
        return self._message.bind(
            wish.attribute,
            wish.value,
            confidence=confidence,
            mode=mode,
            source=self._message.source(wish.attribute, wish.clause),
            words=self._message.text[wish.said.start : wish.said.end],
            must=must and not wish.hint,
            quoted=wish.quoted,
        )

    def _withdraw(self, wish: Wish) -> Iterator[ShopperAct]:
        attribute, value, fact, message = wish.attribute, wish.value, self._fact(wish), self._message
        covered = [other for other in self._held if self._covers(wish, other)]
        replaced, words = attribute in self._bound, message.text[wish.said.start : wish.said.end]
        if wish.stance is Stance.RELAX:
            yield from (acts.Demote(other.attribute, other.value, self._settings.hedged) for other in covered)
            return
        # "Men's, not women's" and "a cap, not a cape" put a slip right.
        slip = covered and replaced and (attribute == CATEGORY or message.cued("meant"))
        denied = any(mention.word in ("no", "not") for mention in wish.clause.before(wish.said, 1))
        bans = wish.stance is Stance.NOT or (denied and not (covered or replaced or fact.status in _BANNED))
        if bans and not slip:
            # Where no robot is sold, "not a robot" speaks of a robot vacuum.
            unsold = attribute == CATEGORY and message.page and not (covered or message.lexicon.sold(value))
            named = FEATURE if attribute == TEXT or unsold else attribute
            known = wish.said.mentions[0].type is not Type.WORD and not wish.hint
            confidence = self._settings.ban if known else self._settings.text
            yield acts.Exclude(named, value, confidence, message.source(named, wish.clause), words)
            covered = [other for other in covered if other != fact or named != attribute]
        elif fact.status is Status.CONTRADICTED and not message.cued("relent"):
            yield acts.Forget(attribute, value)
        elif fact.status in _BANNED and not replaced:
            yield acts.Lift(attribute, value)
        for other in covered:
            head = key(other.value).split()[-1:] == key(value).split()[-1:] or self._vocabulary.narrows(
                CATEGORY, other.value, value
            )
            if (
                other.attribute == CATEGORY
                and CATEGORY not in self._bound
                and not (head and attribute == CATEGORY)
            ):
                yield message.bind(CATEGORY, other.value.split()[-1], mode=Mode.NARROW)  # "not for hiking"
            yield acts.Withdraw(other.attribute, other.value)

    def _covers(self, wish: Wish, fact: Fact) -> bool:
        """Whether withdrawing the wish withdraws this fact: itself, a kind of it, or a phrase with it."""
        under = fact.value == wish.value or self._vocabulary.narrows(fact.attribute, fact.value, wish.value)
        inside = f" {key(wish.value)} " in f" {key(fact.value)} " and not fact.quoted
        return (under and fact.attribute == wish.attribute) or (inside and fact.attribute in _PHRASED)

    def _on_attribute(self, wish: Wish) -> Iterator[ShopperAct]:
        """An attribute is named without a value: "any colour", "the fabric is a must"."""
        attribute, stance, message = wish.attribute, wish.stance, self._message
        held = [fact for fact in self._held if fact.attribute == attribute != BUDGET]
        if wish.clause.cued("exhaust"):
            yield acts.Exhaust(attribute)
        elif stance is Stance.NOT and held:
            yield from (acts.Exclude(attribute, fact.value, self._settings.ban) for fact in held)
        elif stance is Stance.DROP and (wish.clause.cued("another") or attribute == CATEGORY):
            yield acts.Forget(attribute)
        elif stance in (Stance.MAYBE, Stance.RELAX) and held:
            yield from (acts.Demote(attribute, fact.value, self._settings.hedged) for fact in held)
        elif stance in WANTING - {Stance.MAYBE}:
            must = stance is Stance.MUST
            kept = message.state.wanted(attribute) if must or wish.clause.cued("same") else ()
            yield from (message.repeat(fact, must) for fact in kept)
        elif attribute == OPEN_QUESTION:
            yield acts.Remark(Topic.DEFLECTION)
        else:
            # Declining clears the slot, and no one who is shopping for boots means that of the boots.
            yield acts.Exhaust(attribute) if attribute == CATEGORY and held else acts.Decline(attribute)
