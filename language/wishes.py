"""What a message wants, as acts, each addressed to the fact that the state already holds."""

from collections.abc import Iterator

from shopwalker.language.amounts import budget_after
from shopwalker.language.message import Message
from shopwalker.language.senses import Cue, Stance
from shopwalker.language.units import Clause, Kind, Link, Unit
from shopwalker.language.withdrawals import BANNED, shades, withdraw
from shopwalker.state import Bind, Demote, Fact, Forget, Lift, Mode, Source, Status
from shopwalker.state.acts import ShopperAct
from shopwalker.state.schema import BUDGET, CATEGORY, FEATURE, TEXT
from shopwalker.state.words import key

_IGNORED = (Stance.SKIP, Stance.OWN, Stance.DENY)
_TURNS = frozenset({Cue.CORRECT, Cue.SLIP, Cue.RETRACT})


class Wishes:
    def __init__(self, message: Message) -> None:
        self._message = message
        self._state = message.state
        self._vocabulary = message.vocabulary
        self._said = self._final_say()

    def acts(self) -> list[ShopperAct]:
        """The category first, so that its cascade finds the old facts, and withdrawals last."""
        wanted = sorted((s for s in self._said if s[1].wanted), key=lambda s: s[1].attribute != CATEGORY)
        acts = [act for clause, mention in wanted for act in self._want(clause, mention)]
        acts += self._budget()
        bound = {(act.attribute, act.value) for act in acts if isinstance(act, Bind)}
        for _, mention in self._said:
            if not mention.wanted:
                acts += withdraw(mention, bound, self._message)
        spared = (
            act for act in acts if not (isinstance(act, Forget) and (act.attribute, act.value) in bound)
        )
        return list(dict.fromkeys(spared))

    def _canonical(self, attribute: str, value: str) -> str:
        return self._vocabulary.canonical(attribute, value)

    def _final_say(self) -> list[tuple[Clause, Unit]]:
        """One mention of each value, less those that the same message goes on to correct."""
        said: dict[tuple[str, str], tuple[Clause, Unit]] = {}
        turn = -1
        for clause in self._message.clauses:
            for unit in clause.units:
                turn = unit.start if unit.cues & _TURNS else turn
                if unit.kind not in (Kind.VALUE, Kind.QUOTE, Kind.WORD) or unit.stance in _IGNORED:
                    continue
                if fact := self._held(unit):
                    unit.attribute, unit.text = fact.attribute, fact.value
                if turn >= 0 and unit.wanted and not unit.part and not self._adds(clause, unit):
                    for name, (_, old) in list(said.items()):
                        if old.start < turn and old.wanted and self._rival(unit, old.attribute, old.text):
                            del said[name]
                name = unit.attribute, self._canonical(unit.attribute, unit.text)
                old = said[name][1] if name in said else unit
                mere_repeat = unit.stance is Stance.WANT and (old.wanted or not unit.cued) and old is not unit
                # Chatter must not use up the room for the values that come after it.
                room = self._message.settings.most_facts // (2 if unit.kind is Kind.WORD else 1)
                if not mere_repeat and (name in said or len(said) < room):
                    said[name] = clause, unit
        return [(clause, unit) for clause, unit in said.values() if not self._outgoing(clause, unit, said)]

    def _outgoing(self, clause: Clause, old: Unit, said: dict[tuple[str, str], tuple[Clause, Unit]]) -> bool:
        """A held value that comes up beside a new one is being explained away: "black shows dirt, so tan"."""
        if old.cued or not old.wanted or not self._state.fact(old.attribute, old.text).wanted:
            return False
        if self._message.said(Cue.ALSO, Cue.BOTH) or (len(clause.units) == 1 and not self._message.corrects):
            return False
        return any(
            home is not clause
            and new.wanted
            and new.attribute == old.attribute
            and not self._vocabulary.schema[new.attribute].multiple
            and not self._state.fact(new.attribute, new.text).wanted
            and not (new.part or self._adds(home, new))
            and (new.cued or self._message.corrects or len(home.mentions) == 1)
            for home, new in said.values()
        )

    def _held(self, mention: Unit) -> Fact | None:
        """The fact that the state has for the same thing, by whatever word."""
        loose = (FEATURE, TEXT) if mention.kind is Kind.WORD or mention.attribute == FEATURE else ()
        for attribute in (mention.attribute, *mention.rivals, *loose):
            same = self._canonical(attribute, mention.text)
            if attribute != TEXT or mention.attribute == TEXT or not mention.wanted:
                for fact in self._state.facts:
                    if fact.attribute == attribute and self._canonical(attribute, fact.value) == same:
                        return fact
        return None

    def _rival(self, mention: Unit, attribute: str, value: str) -> bool:
        """Whether correcting to `mention` leaves no room for this value."""
        if attribute != mention.attribute:
            others = (meaning.attribute for meaning in self._vocabulary.meanings(value) if meaning.declared)
            return CATEGORY not in (attribute, mention.attribute) and (
                attribute in mention.rivals or mention.attribute in others
            )
        if not self._vocabulary.schema[attribute].multiple:
            return attribute != CATEGORY
        ours, theirs = (
            self._vocabulary.family(attribute, self._canonical(attribute, v)) for v in (mention.text, value)
        )
        return ours[0] != theirs[0] and not set(ours[1:]).isdisjoint(theirs[1:])

    def _adds(self, clause: Clause, mention: Unit) -> bool:
        overrides = self._message.quotes and self._message.said(Cue.OVERRIDE)
        if clause.listed or ((overrides or mention.kind is Kind.QUOTE) and mention.attribute != CATEGORY):
            return True
        sentence = [other for other in self._message.clauses if other.sentence == clause.sentence]
        cued = [unit for unit in clause.units if unit.cues & {Cue.ALSO, Cue.CORRECT}]
        if cued and Cue.ALSO in min(cued, key=lambda cue: abs(cue.start - mention.start)).cues:
            return True
        if self._message.clauses[0].units[1:] == [mention] and Cue.AND in clause.units[0].cues:
            return True
        if self._message.corrects or self._message.said(Cue.INSTEAD):
            return False
        return mention.stance is Stance.OKAY or any(
            Cue.ALSO in other.cues and not any(m.wanted for m in other.mentions) for other in sentence
        )

    def _want(self, clause: Clause, mention: Unit) -> Iterator[ShopperAct]:
        message, attribute, value = self._message, mention.attribute, mention.text
        fact = self._state.fact(attribute, value)
        if fact.status is Status.HARD and mention.stance is Stance.MAYBE and attribute != CATEGORY:
            if mention.cued and not clause.listed:
                yield Demote(attribute, value, message.settings.hedged)
            return
        if fact.status in BANNED and (mention.stance is Stance.OKAY or message.said(Cue.RELENT)):
            yield Lift(attribute, value)
        others = [f for f in self._state.wanted(attribute) if f.value != value]
        if attribute == CATEGORY and self._mentions_kind_of(mention, others):
            return
        mode, superseded = self._mode(clause, mention, others)
        yield self._bind(clause, mention, mode)
        if mode is Mode.REPLACE:
            yield from (act for other in others for act in shades(other, self._state))
        if (message.corrects or message.said(Cue.INSTEAD)) and not self._adds(clause, mention):
            superseded += self._corrected(mention)
        yield from (Forget(old.attribute, old.value) for old in superseded)

    def _mentions_kind_of(self, mention: Unit, others: list[Fact]) -> bool:
        """ "The shoes should be red" does not widen a search for running shoes."""
        narrows = self._vocabulary.narrows
        widens = Cue.WHICHEVER in mention.lead or (self._message.corrects and Cue.THE not in mention.lead)
        kinds = [fact.value for fact in others if narrows(CATEGORY, fact.value, mention.text)]
        left = {other.text for _, other in self._said if not other.wanted}
        return bool(kinds) and not widens and left.isdisjoint(kinds) and mention.kind is not Kind.QUOTE

    def _mode(self, clause: Clause, mention: Unit, others: list[Fact]) -> tuple[Mode, list[Fact]]:
        """The bind's mode, and the facts that it supersedes without being a change of product."""
        message, attribute, narrows = self._message, mention.attribute, self._vocabulary.narrows
        if self._vocabulary.schema[attribute].multiple or self._adds(clause, mention):
            return Mode.ADD, []
        others = [fact for fact in others if fact.source is not Source.PROFILE]
        unrelated = [fact for fact in others if not narrows(attribute, mention.text, fact.value)]
        if attribute == CATEGORY:
            head = mention.key.split()[-1:]
            sort = [
                key(f.value).split()[-1:] == head or narrows(CATEGORY, f.value, mention.text)
                for f in unrelated
            ]
            if others and all(sort):  # from ankle boots to chelsea boots
                return Mode.NARROW, unrelated
            # A guess, or a first try at naming the thing, is refined, and what was said of it stays true.
            refines = others and not message.corrects and Cue.REQUEST not in mention.lead
            if (refines or (others and message.said(Cue.MEANT))) and all(map(message.is_guess, others)):
                return Mode.NARROW, unrelated
            return (Mode.ADD if refines and message.describes else Mode.REPLACE), []
        if message.corrects:
            return Mode.REPLACE, []
        if others and not unrelated:
            return Mode.NARROW, []
        return (Mode.ADD if message.describes or self._new_part(clause, mention) else Mode.REPLACE), []

    def _new_part(self, clause: Clause, mention: Unit) -> bool:
        """A rubber sole leaves a boot leather, but a steel strap replaces a leather strap."""
        after = [m for m in clause.mentions if m.start > mention.start and m.link is Link.PHRASE][:1]
        return mention.part and not any(self._state.fact(m.attribute, m.text).wanted for m in after)

    def _corrected(self, mention: Unit) -> list[Fact]:
        wanted = [fact for fact in self._state.wanted() if not fact.quoted]
        if mention.kind is Kind.WORD:  # "unicorns instead", when only one such word was said
            unclaimed = [f for f in wanted if f.attribute in (FEATURE, TEXT) and not self._is_declared(f)]
            only = len(unclaimed) == 1 and len(self._said) == 1 and self._message.said(Cue.INSTEAD)
            return unclaimed if only else []
        single = not self._vocabulary.schema[mention.attribute].multiple
        candidates = (fact for fact in wanted if not (single and fact.attribute == mention.attribute))
        return [fact for fact in candidates if self._rival(mention, fact.attribute, fact.value)]

    def _is_declared(self, fact: Fact) -> bool:
        return key(fact.value) in self._vocabulary.declared.get(fact.attribute, ())

    def _bind(self, clause: Clause, mention: Unit, mode: Mode) -> Bind:
        settings = self._message.settings
        must = mention.stance is Stance.MUST
        # In a long description, what a product is for and what its parts are like is only a hint.
        hint = mention.part or (self._message.describes and mode is Mode.ADD and not mention.cued)
        hint = hint or (self._vocabulary.schema[mention.attribute].multiple and Cue.FOR in mention.lead)
        if mention.kind is Kind.WORD:
            firm = must and mention.attribute != TEXT and not self._message.describes
            confidence, must = (
                (settings.stated if firm else settings.text),
                must and (clause.listed or self._message.quotes),
            )
        elif mention.attribute == CATEGORY and mention.weak:
            confidence = settings.text
        elif must:
            confidence = settings.must
        elif mention.kind is not Kind.QUOTE and (mention.stance is Stance.MAYBE or mention.weak or hint):
            confidence = settings.stated if clause.listed else settings.hedged
        else:
            confidence = settings.stated
        return self._message.bind(
            mention.attribute,
            mention.text,
            confidence=confidence,
            mode=mode,
            source=self._message.source(mention, clause.listed),
            words=self._message.text[mention.start : mention.end],
            must=must,
            quoted=mention.kind is Kind.QUOTE,
        )

    def _budget(self) -> Iterator[ShopperAct]:
        message, settings = self._message, self._message.settings
        amounts = [mention for mention in message.mentions if mention.kind is Kind.AMOUNT]
        if amounts and (budget := budget_after(amounts, self._state.budget, settings)):
            words = message.text[amounts[0].start : amounts[-1].end]
            source = message.source(amounts[-1], any(clause.listed for clause in message.clauses))
            must = any(amount.stance is Stance.MUST for amount in amounts)
            yield message.bind(BUDGET, budget.value, mode=Mode.REPLACE, source=source, words=words, must=must)
        elif any(amount.stance in (Stance.DROP, Stance.RELAX, Stance.ANY) for amount in amounts):
            yield Forget(BUDGET)
