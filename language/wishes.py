"""The wishes of one need as acts, by their stances."""

import re
from collections.abc import Iterator, Sequence

from attrs import evolve

from shopwalker.language import budget
from shopwalker.language.labels import WANTING, Move, Stance
from shopwalker.language.meanings import Wish
from shopwalker.language.mentions import Type
from shopwalker.language.message import Message
from shopwalker.state import (
    Bind,
    Budget,
    Decline,
    Demote,
    Exclude,
    Exhaust,
    Fact,
    Forget,
    Lift,
    Mode,
    Remark,
    Source,
    Status,
    Topic,
    Withdraw,
)
from shopwalker.state.acts import ShopperAct
from shopwalker.state.quantity import quantities
from shopwalker.state.schema import BRAND, BUDGET, CATEGORY, FEATURE, OPEN_QUESTION, TEXT
from shopwalker.state.words import key

_BANNED = (Status.EXCLUDED, Status.CONTRADICTED)
_NO_LONGER = re.compile(r"any ?more|no longer|after all", re.IGNORECASE)
_BRIEF = 6  # words
_DESCRIBES_FROM = 3  # words that lookup does not know


def repeated(fact: Fact, message: Message, must: bool) -> Bind:
    confidence = message.settings.must if must else fact.confidence
    kept = {"source": fact.source, "words": fact.words, "quoted": fact.quoted}
    return message.bind(fact.attribute, fact.value, confidence=confidence, mode=Mode.ADD, must=must, **kept)


class Wishes:
    """`facts` are those that the need has so far."""

    def __init__(self, message: Message, facts: Sequence[Fact], wishes: Sequence[Wish]) -> None:
        self._message, self._vocabulary, self._settings = message, message.vocabulary, message.settings
        self._facts, self._held = facts, [fact for fact in facts if fact.wanted]
        self._wishes = self._last_word([self._as_held(wish) for wish in wishes])
        self._bound = {wish.attribute for wish in self._wishes if wish.wanted}
        unknown = sum(m.type is Type.WORD and not m.small for wish in wishes for m in wish.said.mentions)
        # It fills in the picture of one product, so nothing in it is a change of mind unless it says so.
        self._describes = message.quoting or (bool(message.asked) and unknown >= _DESCRIBES_FROM)

    def acts(self) -> Iterator[ShopperAct]:
        acts = [act for wish in self._wishes for act in self._of(wish)]
        bound = {(act.attribute, act.value) for act in acts if isinstance(act, Bind)}
        yield from (
            a for a in acts if not (isinstance(a, Forget | Withdraw) and (a.attribute, a.value) in bound)
        )
        yield from self._budget([wish for wish in self._wishes if wish.attribute == BUDGET and wish.value])

    def _of(self, wish: Wish) -> Iterator[ShopperAct]:
        if not wish.value:
            yield from self._on_attribute(wish) if wish.attribute not in self._bound else ()
        elif wish.attribute != BUDGET:
            yield from self._want(wish) if wish.wanted else self._withdraw(wish)

    def _same(self, attribute: str, one: str, other: str) -> bool:
        return self._vocabulary.canonical(attribute, one) == self._vocabulary.canonical(attribute, other)

    def _fact(self, wish: Wish) -> Fact:
        found = (f for f in self._facts if f.attribute == wish.attribute and f.value == wish.value)
        return next(found, Fact(wish.attribute, wish.value))

    def _as_held(self, wish: Wish) -> Wish:
        """The same words may have been taken for another attribute's value before."""
        for fact in sorted(
            self._facts if wish.attribute != BUDGET else (), key=lambda fact: fact.attribute != wish.attribute
        ):
            refines = fact.wanted and fact.attribute == FEATURE  # a plain word turns out to be a value
            crosses = not wish.wanted or (
                not refines and {fact.attribute, wish.attribute}.isdisjoint((CATEGORY, TEXT))
            )
            if (fact.attribute == wish.attribute or crosses) and self._same(
                fact.attribute, fact.value, wish.value
            ):
                return evolve(wish, attribute=fact.attribute, value=fact.value)
        return wish

    def _last_word(self, wishes: Sequence[Wish]) -> list[Wish]:
        """One wish for each value, less those that the same message goes on to correct."""
        kept: list[Wish] = []
        turns = [c.mentions[0].start for c in self._message.clauses if c.move is Move.FIX]
        turns += [m.start for c in self._message.clauses for m in c.mentions if m.cues & {"correct", "slip"}]
        for wish in wishes:
            same = [
                w
                for w in kept
                if w.attribute == wish.attribute and self._same(w.attribute, w.value, wish.value)
            ]
            turn = max((start for start in turns if start < wish.said.start), default=0) * wish.wanted
            earlier = (
                old for old in kept if old.wanted and old.said.start < turn and old.attribute != BUDGET
            )
            same += [old for old in earlier if self._rivals(wish, old.attribute, old.value)]
            if not (same and wish.stance is Stance.WANT and same[0].stance is Stance.MUST):
                kept = [*(old for old in kept if old not in same or old.attribute == BUDGET), wish]
        return kept

    def _rivals(self, wish: Wish, attribute: str, value: str) -> bool:
        """Whether correcting to `wish` leaves no room for this value."""
        if quantities(wish.value) and quantities(value):
            return self._vocabulary.rivals(FEATURE, wish.value, value)
        if attribute != wish.attribute:  # "gold" is a colour, and also a material
            others = (meaning.attribute for meaning in self._vocabulary.meanings(value) if meaning.declared)
            return CATEGORY not in (attribute, wish.attribute) and wish.attribute in others
        single = not self._vocabulary.schema[attribute].multiple
        return single or self._vocabulary.rivals(attribute, wish.value, value)

    def _want(self, wish: Wish) -> Iterator[ShopperAct]:
        message, attribute, value, fact = self._message, wish.attribute, wish.value, self._fact(wish)
        if fact.status is Status.HARD and wish.stance is Stance.MAYBE and attribute != CATEGORY:
            yield from [] if message.quoting else [Demote(attribute, value, self._settings.hedged)]
            return
        noticed = (wish.clause.cued("those") and not wish.clause.cued("question")) or any(
            m.word in ("seeing", "showing") for m in wish.clause.mentions
        )
        if (
            fact.status is Status.EXCLUDED
            and noticed
            and not wish.clause.cued("before:okay", "after:okay", "request")
        ):
            yield Exclude(
                attribute, value, fact.confidence, fact.source, fact.words
            )  # "two of these are red"
            return
        restates = any(f.attribute == CATEGORY and self._same(CATEGORY, f.value, value) for f in self._held)
        if (fact.status in _BANNED and wish.hint) or (restates and attribute in (FEATURE, TEXT)):
            return
        if fact.status in _BANNED and (wish.stance is Stance.OK or message.cued("relent")):
            yield Lift(attribute, value)
            if fact.status is Status.EXCLUDED and wish.stance is Stance.OK and wish.clause.cued("also"):
                return  # "brown is fine too" asks for no brown
        corrects = wish.clause.move is Move.FIX and wish.stance is not Stance.OK
        others = [f for f in self._held if f != fact and f.source is not Source.PROFILE]
        own = [other for other in others if other.attribute == attribute]
        mine = [w.value for w in self._wishes if w.wanted and w.attribute == attribute == CATEGORY]
        if any(self._vocabulary.narrows(CATEGORY, other, value) for other in mine):
            return  # "earrings, hoops"
        narrower = [
            f for f in own if attribute == CATEGORY and self._vocabulary.narrows(CATEGORY, f.value, value)
        ]
        if narrower and not (
            (corrects and self._facts is message.state.facts)
            or wish.quoted
            or any(not w.wanted for w in self._wishes)
        ):
            return  # "the shoes should be red" does not widen a search for running shoes
        mode, superseded = self._mode(wish, own, corrects)
        if corrects or (quantities(value) and wish.stance is not Stance.OK and not message.quoting):
            rivals = (f for f in others if not f.quoted and (mode is Mode.ADD or f.attribute != attribute))
            superseded += [old for old in rivals if self._rivals(wish, old.attribute, old.value)]
            unknown = [
                f for f in own if attribute in (FEATURE, TEXT) and not self._vocabulary.meanings(f.value)
            ]
            if len(unknown) == len(self._wishes) == 1 and message.cued("instead"):
                superseded += unknown  # "unicorns instead", when only one such word was said
        yield self._bind(wish, mode)
        yield from (Forget(old.attribute, old.value) for old in superseded)

    def _mode(self, wish: Wish, others: list[Fact], corrects: bool) -> tuple[Mode, list[Fact]]:
        """The bind's mode, and the facts that it supersedes without being a change of product."""
        attribute, narrows = wish.attribute, self._vocabulary.narrows
        listed = (
            wish.clause.listed
            or wish.quoted
            or (self._message.quoting and self._message.makes(Move.OVERRIDE))
        )
        if self._vocabulary.schema[attribute].multiple or wish.stance is Stance.OK:
            return Mode.ADD, []
        unrelated = [fact for fact in others if not narrows(attribute, wish.value, fact.value)]
        if attribute == CATEGORY:
            head = key(wish.value).split()[-1:]
            akin = (
                key(f.value).split()[-1:] == head or narrows(CATEGORY, f.value, wish.value) for f in unrelated
            )
            return (
                (Mode.NARROW, unrelated)
                if others and (all(akin) or all(map(self._message.is_guess, others)))
                else (Mode.REPLACE, [])
            )
        if listed or (not corrects and unrelated and (self._describes or wish.hint)):
            return Mode.ADD, []
        return Mode.NARROW if others and not unrelated and not corrects else Mode.REPLACE, []

    def _bind(self, wish: Wish, mode: Mode) -> Bind:
        settings, must = self._settings, wish.stance is Stance.MUST and wish.attribute != TEXT
        # In a long description, what a product is like in passing is only a hint.
        passing = self._describes and mode is Mode.ADD and wish.clause.move is not Move.FIX and not must
        # So is a word that the shop does not know as a value, in all but a brief answer.
        unknown = wish.said.mentions[0].type in (Type.WORD, Type.KIND) and not must and self._held
        passing = passing or bool(unknown and self._message.asked and len(wish.clause.mentions) > _BRIEF)
        if wish.attribute == TEXT or (wish.attribute == CATEGORY and wish.hint):
            confidence = settings.text
        elif wish.attribute != CATEGORY and not (wish.quoted or wish.clause.listed):
            soft = wish.hint or passing or wish.stance is Stance.MAYBE
            confidence = settings.hedged if soft else settings.must if must else settings.stated
        else:
            confidence = settings.must if must else settings.stated
        return self._message.bind(
            wish.attribute,
            wish.value,
            confidence=confidence,
            mode=mode,
            source=self._message.source(wish.attribute, wish.clause),
            words=self._words(wish),
            must=must and not wish.hint,
            quoted=wish.quoted,
        )

    def _words(self, wish: Wish) -> str:
        return self._message.text[wish.said.start : wish.said.end]

    def _withdraw(self, wish: Wish) -> Iterator[ShopperAct]:
        attribute, value, fact, message = wish.attribute, wish.value, self._fact(wish), self._message
        covered = [other for other in self._held if self._covers(wish, other)]
        replaced = attribute in self._bound
        if wish.stance is Stance.RELAX and not _NO_LONGER.search(message.text):
            if (
                fact.status is Status.ABSENT
                and not covered
                and wish.said.start == wish.clause.mentions[0].start
            ):
                yield self._bind(evolve(wish, hint=True), Mode.ADD)  # "blue, though I'm not set on it"
            yield from (Demote(other.attribute, other.value, self._settings.hedged) for other in covered)
            return
        # "Men's, not women's" and "a cap, not a cape" put a slip right.
        slip = covered and replaced and (attribute == CATEGORY or message.cued("meant"))
        # "Get rid of the pink ones" takes nothing back if pink was never asked for.
        unasked = fact.status is Status.ABSENT and not (covered or replaced) and wish.clause.cued("change")
        unasked = unasked and wish.said.mentions[0].type is Type.VALUE and not message.cued("relent")
        if (wish.stance is Stance.NOT and not slip) or (wish.stance is Stance.DROP and unasked):
            named = FEATURE if attribute == TEXT else attribute
            known = wish.said.mentions[0].type is not Type.WORD and not wish.hint
            confidence = self._settings.ban if known else self._settings.text
            yield Exclude(named, value, confidence, message.source(named, wish.clause), self._words(wish))
            covered = [other for other in covered if other != fact or named != attribute]
        elif fact.status is Status.CONTRADICTED and not message.cued("relent"):
            yield Forget(attribute, value)
        elif fact.status in _BANNED and not replaced:
            yield Lift(attribute, value)
        for other in covered:
            head = other.value.split()[-1]
            if other.attribute == CATEGORY and CATEGORY not in self._bound and attribute != CATEGORY:
                yield message.bind(CATEGORY, head, mode=Mode.NARROW)  # "not for hiking" leaves the boots
            yield Withdraw(other.attribute, other.value)

    def _covers(self, wish: Wish, fact: Fact) -> bool:
        """Whether withdrawing the wish withdraws this fact: itself, a kind of it, or a phrase with it."""
        narrows = self._vocabulary.narrows(fact.attribute, fact.value, wish.value)
        if fact.attribute == wish.attribute and (fact.value == wish.value or narrows):
            return True
        inside = f" {key(wish.value)} " in f" {key(fact.value)} " and not fact.quoted
        return inside and fact.attribute in (FEATURE, TEXT, CATEGORY)

    def _on_attribute(self, wish: Wish) -> Iterator[ShopperAct]:
        """An attribute is named without a value: "any colour", "the fabric is a must"."""
        attribute, stance, message = wish.attribute, wish.stance, self._message
        held = [fact for fact in self._held if fact.attribute == attribute]
        if wish.clause.cued("exhaust"):
            yield Exhaust(attribute)
        elif stance is Stance.NOT and held and attribute != BUDGET:
            yield from (Exclude(attribute, fact.value, self._settings.ban) for fact in held)
        elif stance is Stance.DROP and (wish.clause.cued("another") or attribute == CATEGORY):
            yield Forget(attribute)
        elif stance in (Stance.MAYBE, Stance.RELAX) and held and attribute != BUDGET:
            yield from (Demote(attribute, fact.value, self._settings.hedged) for fact in held)
        elif stance in WANTING - {Stance.MAYBE}:
            kept = [
                f
                for f in message.state.wanted(attribute)
                if stance is Stance.MUST or wish.clause.cued("same")
            ]
            yield from (repeated(fact, message, stance is Stance.MUST) for fact in kept)
        elif attribute == OPEN_QUESTION:
            yield Remark(Topic.DEFLECTION)
        else:
            # Declining clears the slot, and no one who is shopping for boots means that of the boots.
            yield Exhaust(attribute) if attribute == CATEGORY and held else Decline(attribute)
            names = (f for f in self._held if attribute == BRAND and f.attribute == FEATURE and not f.quoted)
            yield from (
                Forget(FEATURE, f.value) for f in names if BRAND in message.lexicon.listed(key(f.value))
            )

    def _budget(self, prices: Sequence[Wish]) -> Iterator[ShopperAct]:
        message, wanted = (
            self._message,
            [w for w in prices if w.wanted or (w.stance is Stance.NOT and len(prices) == 1)],
        )
        old = next((Budget.parse(fact.value) for fact in self._held if fact.attribute == BUDGET), Budget())
        if new := budget.stated([wish.said for wish in wanted], old, self._settings.around):
            words = message.text[wanted[0].said.start : wanted[-1].said.end]
            source, must = (
                message.source(BUDGET, wanted[-1].clause),
                any(w.stance is Stance.MUST for w in wanted),
            )
            yield message.bind(BUDGET, new.value, mode=Mode.REPLACE, source=source, words=words, must=must)
        elif prices:
            yield Forget(BUDGET)
