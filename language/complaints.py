"""Dislikes that no phrase of the grammar states: a value is talked about, and the talk is bad."""

from shopwalker.language.senses import Cue, Stance
from shopwalker.language.units import Clause, Kind, Link, Unit
from shopwalker.state import State, Status
from shopwalker.state.schema import CATEGORY
from shopwalker.state.words import key

_SOUGHT = frozenset({Cue.REQUEST, Cue.FOR})
_PAGE = frozenset({Cue.THOSE, Cue.THIS, Cue.ORDINAL})
_SEEN = frozenset({"seeing", "showing", "shown"})
_JUDGES = ("find", "finds", "found")


def hear_complaints(clauses: list[Clause], bad_words: frozenset[str]) -> None:
    for at, clause in enumerate(clauses):
        words = [mention for mention in clause.mentions if mention.kind is Kind.WORD]
        bad = [word for word in words if word.text in bad_words and not word.lead & (_SOUGHT | {Cue.WITH})]
        complains = any(word.stance in (Stance.WANT, Stance.OWN) and Cue.NOT not in word.lead for word in bad)
        topic = _topic(clause)
        if at and _only_explains(clause, clauses[at - 1]):
            clause.mute()
        elif judged := _judged(clause, bad):
            judged.stance, judged.cued, bad[-1].stance = Stance.BAN, True, Stance.SKIP
            continue
        if topic and _is_denied(topic, clause):
            complains = not bad  # "linen doesn't last" is a complaint, and "linen doesn't itch" is praise
        elif complains and not topic and at and _refers_back(clause):
            topic = _topic(clauses[at - 1])
        elif complains and topic and topic[0].link is Link.PHRASE:
            continue  # "a sweat wicking mesh"
        if topic and complains:
            # "The zipper on my jacket broke" is no reason to do without zippers.
            part = any(m.attribute == CATEGORY and Cue.PREPOSITION in m.lead for m in clause.mentions)
            for value in topic:
                value.stance, value.cued = Stance.SKIP if part else Stance.BAN, True
            for word in words:
                word.stance = Stance.SKIP
        elif complains and any(m.kind is Kind.VALUE and m.stance is Stance.BAN for m in clause.mentions):
            for word in words:
                word.stance = word.stance if word.stance is Stance.BAN else Stance.SKIP
        elif topic and Cue.SUBJECT in clause.cues and topic[0].stance is Stance.DENY:
            for value in topic:  # "I can't pull off yellow"
                value.stance = Stance.BAN


def extend_bans(clauses: list[Clause], state: State) -> None:
    """A bare value tagged on to a ban is banned too: "I hate red. Orange too"."""
    banned = {fact.attribute for fact in state.having(Status.EXCLUDED) if fact.turn == state.turn}
    banned -= {fact.attribute for fact in state.wanted()}
    for clause in clauses:
        mentions = clause.mentions
        bare = all(not m.cued and m.kind is Kind.VALUE and m.attribute in banned for m in mentions)
        edges = clause.units[0].cues & {Cue.OR, Cue.SAME} or Cue.ALSO in clause.units[-1].cues
        for mention in mentions if bare and edges else ():
            mention.stance, mention.cued = Stance.BAN, True
        banned = {m.attribute for m in mentions[-1:] if m.stance is Stance.BAN} if mentions else banned


def keep_bans(clauses: list[Clause], state: State) -> None:
    """To see a banned value on the page is not to ask for it: "two of these are red"."""
    banned = {(fact.attribute, key(fact.value)) for fact in state.having(Status.EXCLUDED)}
    for clause in clauses:
        said = {unit.key for unit in clause.units}
        seen = (clause.cues & _PAGE and "is" in said) or said & _SEEN or {"there", "is"} <= said
        noticed = [m for m in clause.mentions if not m.cued and (m.attribute, m.key) in banned]
        if seen and noticed and said.isdisjoint(("can", "would", "if")):
            clause.mute()
            for mention in noticed:
                mention.stance, mention.cued = Stance.BAN, True


def _only_explains(clause: Clause, before: Clause) -> bool:
    """Whether the clause says what is wrong with the thing just banned: "no ruffles, they're so twee"."""
    bans = before.mentions and before.mentions[-1].stance is Stance.BAN
    plain = all(m.kind is Kind.WORD and not m.cued and not m.lead & _SOUGHT for m in clause.mentions)
    return bool(bans) and plain and len(clause.units) > 1 and _refers_back(clause)


def _judged(clause: Clause, bad: list[Unit]) -> Unit | None:
    """The thing that a clause ends by calling bad: "she finds beige dreary"."""
    last = clause.units[-3:]
    judges = len(last) == 3 and last[0].key in _JUDGES and last[1].kind is not Kind.CUE and last[2] in bad
    return last[1] if judges else None


def _topic(clause: Clause) -> list[Unit]:
    """The first value that is merely talked about, with those listed beside it."""
    topic: list[Unit] = []
    for phrase in clause.phrases():
        values = [unit for unit in phrase if unit.kind is Kind.VALUE]
        if topic and (phrase[0].link is Link.NONE or not values):
            break
        if any(unit.attribute == CATEGORY for unit in values) and (len(values) == 1 or phrase[0].wanted):
            return []
        passing = (unit for unit in values if not unit.cued or unit.stance in (Stance.OWN, Stance.DENY))
        topic += [unit for unit in passing if unit.stance is not Stance.SKIP and not unit.lead & _SOUGHT][:1]
    return [] if Cue.REQUEST in clause.cues else topic


def _is_denied(topic: list[Unit], clause: Clause) -> bool:
    """Whether the topic is the subject of a negated verb."""
    after = clause.units[clause.units.index(topic[-1]) + 1 :]
    verb = next((at for at, unit in enumerate(after[:3]) if Cue.NOT in unit.cues), None)
    if verb is None or not topic[0].wanted or any(unit.kind is Kind.VALUE for unit in after):
        return False
    return after[0].key == "is" or (verb == 0 and after[0].sense.before is Stance.DENY)


def _refers_back(clause: Clause) -> bool:
    """Whether the clause goes on about the one before: "it always pills", or a bare "ugh"."""
    opening = [unit.key.split()[-1] for unit in clause.units[:2] if unit.key]
    return len(clause.units) == 1 or not {"it", "they", "which"}.isdisjoint(opening)
