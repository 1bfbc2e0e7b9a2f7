"""Scope: which mentions each stance applies to."""

from attrs import define, field

from shopwalker.language.senses import NEGATED, WANTING, Cue, Sense, Stance
from shopwalker.language.units import Clause, Kind, Link, Unit
from shopwalker.state import Schema
from shopwalker.state.schema import CATEGORY

_WIDE = frozenset({Stance.WANT, Stance.MAYBE, Stance.OKAY, Stance.DENY})
_AGAINST = frozenset({Stance.BAN, Stance.DROP})
_HOLDS_OVER_OWN = frozenset({Stance.DROP, Stance.SKIP, Stance.ANY, Stance.RELAX})
_REACHES_BACK = _AGAINST | {Stance.MUST, Stance.MAYBE, Stance.OKAY, Stance.RELAX, Stance.ANY, Stance.OWN}
_ABOUT_THE_PAGE = frozenset({Cue.THOSE, Cue.THIS, Cue.ORDINAL, Cue.MORE})


def assign(clauses: list[Clause], schema: Schema) -> None:
    """Give every mention its stance."""
    carried: Unit | None = None
    for at, clause in enumerate(clauses):
        unused, carried = _Walk(clause, schema, carried).run(), None
        following = clauses[at + 1] if at + 1 < len(clauses) else None
        earlier = next((other for other in reversed(clauses[max(at - 2, 0) : at]) if other.mentions), None)
        if earlier and _wants_after_all(clause, earlier):
            _apply(Stance.WANT, _backward(earlier.mentions), schema)
            clause.cues.discard(Cue.TAKE)
            continue
        for cue in unused:
            stance = cue.sense.after or cue.sense.before
            assert stance
            near = (
                earlier is not None and earlier.sentence == clause.sentence and Cue.FRAME not in clause.cues
            )
            leads = following and following.sentence == clause.sentence and not near and not clause.mentions
            # "She can't stand it when I wear green"
            if following and following.units[0].key == "when" and cue.sense.before is Stance.BAN:
                carried = cue
                continue
            if leads and cue.sense.before in (Stance.MUST, Stance.MAYBE):
                carried = cue
            elif leads and Cue.FRAME in clause.cues:
                continue
            elif not (earlier and _reach_back(cue, stance, clause, earlier, schema)):
                clause.loose.append(stance)


def _wants_after_all(clause: Clause, earlier: Clause) -> bool:
    """ "I know I said no lace, but I want it"."""
    wants = any(unit.sense.before is Stance.WANT or Cue.TAKE in unit.cues for unit in clause.units)
    last = earlier.mentions[-1]
    return (
        wants and not clause.mentions and last.stance is Stance.DROP and Cue.RELENT in last.lead | clause.cues
    )


@define
class _Walk:
    """One pass over a clause, which applies its stances to its own mentions."""

    clause: Clause
    schema: Schema
    pending: Unit | None  # the cue that waits for a mention
    wide: Stance | None = None  # the stance of later mentions that have none of their own
    venting: bool = False  # a complaint was made, and words after it only enlarge on it
    seen: list[Unit] = field(factory=list)
    unused: list[Unit] = field(factory=list)

    def run(self) -> list[Unit]:
        """Returns the cues that found no mention."""
        for at, unit in enumerate(self.clause.units):
            if unit.kind is Kind.CUE:
                self._cue(unit, at)
            else:
                self._mention(unit, at)
        pending, seen = self.pending, self.seen
        if pending and seen and _stands_alone(pending, self.clause) and not seen[-1].cued:
            _apply(pending.sense.before or Stance.WANT, _backward(seen), self.schema)
        elif pending:
            self.unused.append(pending)
        return self.unused

    def _mention(self, unit: Unit, at: int) -> None:
        pending, self.pending = self.pending, None
        if self.venting and unit.kind is Kind.WORD and not (pending and Cue.NO in pending.cues):
            unit.stance = Stance.SKIP
        elif pending and pending.sense.before is Stance.BAN and self._is_only_named(unit, at):
            unit.stance, self.pending = Stance.OWN, pending
        elif pending and pending.sense.before:
            asks = at == 1 and pending.key == "would not" and unit.kind is Kind.VALUE
            stance = Stance.WANT if asks else pending.sense.before  # "wouldn't black be nice?"
            if Cue.ARTICLE not in pending.cues:
                lasts = (stance in _WIDE or Cue.WIDE in pending.cues) and unit.kind is not Kind.AMOUNT
                self.wide = stance if lasts else None
            _apply(stance, _forward(self.clause.mentions, unit, pending), self.schema)
        elif Cue.THAN in unit.lead and self.seen and _loses(unit, self.seen[-1]):
            _apply(Stance.DROP, _forward(self.clause.mentions, unit, unit), self.schema)
        elif not unit.cued and self.wide and not (self.wide is Stance.DENY and unit.kind is Kind.AMOUNT):
            unit.stance = self.wide
        self.seen.append(unit)

    def _is_only_named(self, unit: Unit, at: int) -> bool:
        """ "I don't want the coat in black" is against black."""
        rest = self.clause.units[at + 1 : at + 4]
        value = next((each for each in rest if each.kind is not Kind.CUE), None)
        linked = bool(rest) and rest[0].key in ("in", "is", "to", "with", "made of", "made from")
        described = linked and value is not None and value.kind is Kind.VALUE and value.attribute != CATEGORY
        return unit.attribute == CATEGORY and described

    def _cue(self, unit: Unit, at: int) -> None:
        sense, units, pending = unit.sense, self.clause.units, self.pending
        if sense.after is Stance.BAN and not sense.before and at and units[at - 1].key == "that":
            return  # "a print that is cheesy" is asked for
        following = next((later for later in units[at + 1 : at + 6] if later.kind is not Kind.CUE), None)
        if sense.after and self.seen and not (sense.before and following and sense.after in WANTING):
            self._look_back(sense.after)
            if sense.before is Stance.BAN and following:  # it names the fault: "medium is too small"
                _apply(Stance.SKIP, [following], self.schema)
        elif unit.key == "have" and at and Cue.PERSON in units[at - 1].cues:
            unit.sense, self.pending = Sense(Stance.OWN), unit
        elif pending and (Cue.AND in unit.cues or Cue.RETRACT in pending.cues):
            self.unused.append(pending)
            self.pending = unit if sense.before else None
        elif sense.before:
            self.pending = pending if pending and _holds(pending, unit) else unit
            self.venting = self.venting and sense.before not in WANTING
        elif sense.after:
            self.unused.append(unit)
            self.venting, self.pending = sense.after in _AGAINST, pending if sense.after in WANTING else None

    def _look_back(self, stance: Stance) -> None:
        if self.seen[-1].stance is Stance.DENY:  # "I don't think leather is for me"
            stance = NEGATED.get(stance, Stance.SKIP)
        settled = (Stance.BAN, Stance.ANY) if stance in WANTING else ()  # "no logo is best"
        scope = [mention for mention in _backward(self.seen) if mention.stance not in settled]
        # "These boots are ugly" is said of the page.
        shown = scope and scope[-1].attribute == CATEGORY and scope[-1].lead & {Cue.THE, Cue.THOSE}
        _apply(Stance.OWN if shown and stance is Stance.BAN else stance, scope, self.schema)
        self.venting, self.wide, self.pending, self.seen = stance in _AGAINST, None, None, []


def _holds(pending: Unit, later: Unit) -> bool:
    """Whether a stance that has not found its mention yet outlasts the next one."""
    if later.sense.before is Stance.OWN:
        return pending.sense.before in _HOLDS_OVER_OWN
    fresh = Cue.NO in pending.cues or pending.sense.before in (Stance.ANY, Stance.WANT, Stance.DENY)
    return later.sense.before is Stance.WANT and not fresh


def _loses(mention: Unit, previous: Unit) -> bool:
    alike = mention.kind is previous.kind is not Kind.AMOUNT and mention.attribute == previous.attribute
    return alike and previous.wanted and (previous.cued or mention.attribute != CATEGORY)


def _stands_alone(cue: Unit, clause: Clause) -> bool:
    """Whether a cue that usually comes first also works last: "leather I hate", "blue ideally"."""
    if Cue.NOT in cue.cues or Cue.INSTEAD in cue.cues:
        return Cue.NO in cue.cues and cue is clause.units[-1] and clause.units[-2].kind is Kind.VALUE
    return (
        cue.sense.before in _REACHES_BACK
        and cue in clause.units[-3:]
        and Cue.THOSE not in clause.units[-1].cues
    )


def _forward(mentions: list[Unit], first: Unit, cue: Unit) -> list[Unit]:
    """The phrase that begins at `first`, and those listed with it."""
    scope = [first]
    for mention in mentions[mentions.index(first) + 1 :]:
        # After a bare "no", "and" as often opens a new wish: "no leather and waterproof".
        unlike = mention.attribute != scope[-1].attribute and mention.kind is not Kind.NAME
        plural = mention.text.endswith("s") and mention.attribute != CATEGORY
        new_wish = unlike and (mention.kind is Kind.AMOUNT or (Cue.NOT in cue.cues and not plural))
        if mention.link is Link.NONE or (mention.link is Link.AND and new_wish):
            break
        scope.append(mention)
    return scope


def _backward(mentions: list[Unit]) -> list[Unit]:
    """The last phrase, and those listed with it that have no stance of their own."""
    at = len(mentions) - 1
    while at and mentions[at].link is not Link.NONE:
        before, mention = mentions[at - 1], mentions[at]
        unlike = before.attribute != mention.attribute and CATEGORY in (before.attribute, mention.attribute)
        if mention.link is Link.AND and (before.cued or unlike):
            break
        at -= 1
    return mentions[at:]


def _reach_back(cue: Unit, stance: Stance, clause: Clause, earlier: Clause, schema: Schema) -> bool:
    """Let a stance with nothing to apply to take the clause before: "Lace? Never"."""
    mentions = earlier.mentions
    echoed = earlier.question and not earlier.cues & {Cue.REQUEST}
    of_page = clause.cues & _ABOUT_THE_PAGE and mentions[-1].wanted and earlier.sentence != clause.sentence
    if (of_page and not echoed) or stance not in _REACHES_BACK:
        return False
    if Cue.NOT in cue.cues and not echoed:
        return False
    scope = _backward(mentions)
    if stance is Stance.ANY and scope[-1].kind is Kind.VALUE and scope[-1].wanted:
        if scope[-1].link is Link.OR:
            return True
        scope = [m for m in scope if m.attribute != CATEGORY and earlier.sentence == clause.sentence]
        stance = Stance.MAYBE  # "green, but I'm not fussy"
    elif stance is Stance.ANY:
        scope = [mention for mention in scope if mention.kind is Kind.NAME]
    elif stance in _AGAINST:
        if any(mention.stance is Stance.BAN for mention in mentions):
            return True
        values = [m for m in mentions if m.kind is Kind.VALUE and m.attribute != CATEGORY]
        if not any(mention.kind in (Kind.VALUE, Kind.AMOUNT) for mention in scope) and values:
            scope = values[-1:]
        elif all(mention.kind is Kind.WORD for mention in scope) and len(mentions) > len(scope):
            return False
        # A complaint after a request is about something else: "I need wool socks, mine are itchy".
        head = any(m.attribute == CATEGORY for m in mentions) and len(mentions) > 1
        requested = scope[0].wanted and (scope[0].cued or head) and not echoed
        if requested and (stance is Stance.BAN or Cue.RETRACT not in cue.cues):
            return False
    elif stance is Stance.OWN:
        scope = [
            m for m in scope if not (m.cued and m.stance is not Stance.WANT) and Cue.REQUEST not in m.lead
        ]
    elif stance is Stance.RELAX:
        scope = [mention for mention in scope if mention.stance is not Stance.BAN]
        stance = Stance.RELAX if not scope or not scope[0].wanted else Stance.MAYBE
    elif any(mention.stance is not Stance.DROP and not mention.wanted for mention in scope):
        return True  # "no wool, that's a must" is still a ban
    _apply(stance, scope, schema)
    return bool(scope)


def _apply(stance: Stance, scope: list[Unit], schema: Schema) -> None:
    for mention in scope:
        # That their own boots hurt is no reason to rule boots out.
        kept = stance is Stance.BAN and mention.stance is Stance.OWN and mention.attribute in (CATEGORY, "")
        mention.stance, mention.cued = Stance.OWN if kept else stance, True
    if scope and (stance in _AGAINST or stance is Stance.RELAX):
        starts = [at for at, mention in enumerate(scope) if not at or mention.link is not Link.PHRASE]
        for start, end in zip(starts, [*starts[1:], None], strict=True):
            _focus(scope[start:end], schema)


def _focus(phrase: list[Unit], schema: Schema) -> None:
    """Turning a phrase down turns down one thing in it: "no leather boots" is not against boots."""
    things = [mention for mention in phrase if mention.kind is not Kind.NAME]
    values = [m for m in things if m.kind is not Kind.WORD and m.attribute != CATEGORY]
    focus = values[:1] or [mention for mention in things if mention.kind is Kind.WORD] or things
    if not focus:
        return
    stance, order = focus[0].stance, list(schema.attributes)
    for mention in phrase:
        if mention in focus:
            continue
        if mention.attribute == CATEGORY:
            mention.stance = Stance.DROP if stance is Stance.DROP else Stance.OWN
        elif mention not in values:
            mention.stance = Stance.SKIP
        elif stance is Stance.BAN:
            # Two values in the order of adjectives are one thing ("black leather"). Else a new wish began.
            ranks = [order.index(m.attribute) if m.attribute in order else 0 for m in values]
            one = len(values) == 2 and ranks[0] < ranks[1] and not schema[values[0].attribute].multiple
            mention.stance, mention.cued = (Stance.SKIP, True) if one else (Stance.WANT, False)
