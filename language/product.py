"""Which of the things that a message names is the product, and who it is for."""

from shopwalker.language.message import Message
from shopwalker.language.senses import Cue, Stance
from shopwalker.language.units import Clause, Kind, Link, Unit
from shopwalker.state.schema import CATEGORY
from shopwalker.state.words import key

_OBLIQUE = frozenset({Cue.WITH, Cue.FOR, Cue.TO, Cue.BY, Cue.PREPOSITION})
_ADJECTIVE_ENDINGS = ("y", "ed", "ing", "ble", "ful", "less", "ish", "ive", "ous", "al", "ic", "est", "proof")
_GROWN_FROM = 13  # years, from which children's sizes no longer fit


def find_product(message: Message) -> None:
    """Leave as wanted categories only those being asked for. "Jeans" in "a belt for jeans" is a word."""
    for clause in message.clauses:
        for phrase in clause.phrases():
            _find_head(phrase, message)
    named = [(c, m) for c in message.clauses for m in c.mentions if m.attribute == CATEGORY]
    wanted = [(clause, mention) for clause, mention in named if mention.wanted][: message.settings.most_facts]
    chosen = _choose([each for each in wanted if _could_be_asked_for(*each, message)], message)
    for clause, mention in wanted:
        late = any(m.kind is Kind.WORD for m in clause.mentions[:2]) and Cue.FILLER in mention.lead
        told = (late or Cue.SUBJECT in clause.cues) and not (mention.cued or Cue.REQUEST in clause.cues)
        mention.weak = mention.weak or (told and not message.corrects)
    chosen = chosen or _guess(message) or _owned(named, message)
    for _, mention in named:
        served = mention.stance is Stance.OWN and Cue.FOR in mention.lead  # "a case for my watch"
        if mention not in chosen and (mention.wanted or mention.stance is Stance.DENY or served):
            known = any(_same(mention, fact.value, message) for fact in message.state.wanted(CATEGORY))
            mention.become(Kind.WORD)
            mention.stance = Stance.SKIP if known else mention.stance


def _same(mention: Unit, value: str, message: Message) -> bool:
    canonical = message.vocabulary.canonical
    return canonical(CATEGORY, mention.text) == canonical(CATEGORY, value)


def _akin(one: str, other: str, message: Message) -> bool:
    narrows = message.vocabulary.narrows
    return key(one) == key(other) or narrows(CATEGORY, one, other) or narrows(CATEGORY, other, one)


def _is_noun(unit: Unit, message: Message) -> bool:
    plain = unit.kind is Kind.WORD and unit.key.replace(" ", "").isalpha() and Cue.PERSON not in unit.cues
    quality = unit.key in message.grammar.lists["qualities"] or unit.text.endswith(_ADJECTIVE_ENDINGS)
    if unit.text != unit.key and CATEGORY in unit.rivals and message.lexicon.is_curated(CATEGORY):
        return plain  # "lights"
    return plain and (
        not quality or (CATEGORY in unit.rivals and message.lexicon.is_distinctive(unit.key, CATEGORY))
    )


def _find_head(phrase: list[Unit], message: Message) -> None:
    """The last noun of a compound is the thing: a "sweater dress" is no sweater, a "shoe rack" no shoe."""
    named = [unit for unit in phrase if unit.attribute == CATEGORY and unit.kind is Kind.VALUE]
    for modifier in named[:-1]:
        modifier.become(Kind.WORD)
    if named and (after := phrase[phrase.index(head := named[-1]) + 1 :]):
        noun = after[0]
        if (
            head.text == head.key
            and head.stance is not Stance.OWN
            and _is_noun(noun, message)
            and message.speller.frequency(noun.key)
        ):
            head.text, head.key, head.end = f"{head.text} {noun.text}", f"{head.key} {noun.key}", noun.end
            head.stance, head.weak = noun.stance, True
            noun.become(Kind.CUE)


def _could_be_asked_for(clause: Clause, mention: Unit, message: Message) -> bool:
    """A change of product forgets much, so with one in hand it takes plain words to name another."""
    if mention.kind is Kind.QUOTE:
        return True
    current = message.state.wanted(CATEGORY)
    phrase = next(phrase for phrase in clause.phrases() if mention in phrase)
    vacant = _has_left(message)
    if mention.lead & _OBLIQUE:
        earlier = message.mentions[: message.mentions.index(phrase[0])]
        unnamed = not current and not any(m.attribute == CATEGORY or _is_noun(m, message) for m in earlier)
        paid_for = any(m.kind is Kind.AMOUNT for m in earlier[-1:])  # "$40 to spend on a blouse"
        # With nothing before it that it could go with, the preposition is a verb's: "look at", "deal with".
        stray = not earlier and not any(unit.key in message.grammar.lists["things"] for unit in clause.units)
        unnamed = unnamed or (not current and (paid_for or Cue.THOSE in mention.lead))
        return (unnamed or vacant) and (paid_for or stray or not mention.lead & {Cue.WITH, Cue.PREPOSITION})
    if vacant or not current:
        return True
    after = clause.units[clause.units.index(mention) + 1 :][:1]
    if (
        after
        and after[0].kind is Kind.NAME
        and mention.text == mention.key
        and not mention.lead & {Cue.ARTICLE, Cue.REQUEST}
    ):
        return False  # "shoe size 9"
    opens = phrase[0] in clause.mentions[: 2 if Cue.ARTICLE in mention.lead else 1]
    sought = Cue.REQUEST in mention.lead or mention.cued
    if message.corrects:
        return opens or sought or Cue.ARTICLE in mention.lead or Cue.INSTEAD in clause.cues
    if all(map(message.is_guess, current)) and Cue.THE not in mention.lead and not message.holds(mention):
        return True
    if clause.listed or (message.describes and any(fact.quoted for fact in current)):
        return False
    if message.asked == CATEGORY or any(_akin(mention.text, fact.value, message) for fact in current):
        return True
    if Cue.REQUEST in mention.lead:
        plainly = Cue.THE not in mention.lead and (Cue.SUBJECT in clause.cues or clause.question)
        return plainly or not message.describes
    words = [m for m in message.mentions if m.kind is Kind.WORD and Cue.PERSON not in m.cues]
    if mention.stance is Stance.WANT and Cue.SUBJECT in clause.cues and message.asked:
        return False  # "he loves jeans"
    if mention.cued or Cue.ALSO in clause.cues or phrase[0].link is not Link.NONE:
        return not message.describes
    # Otherwise the message must be little more than the thing's name.
    quoting = any(fact.quoted for fact in current) and bool(words)  # a line such as "Tie closure"
    return opens and not (Cue.THE in mention.lead or quoting or message.describes or mention.weak)


def _has_left(message: Message) -> bool:
    """Whether the message gives up the product in hand."""
    current = message.state.wanted(CATEGORY)
    gone = (m for m in message.mentions if m.attribute == CATEGORY and not m.wanted)
    named = any(
        m.stance is not Stance.SKIP and _akin(m.text, f.value, message) for m in gone for f in current
    )
    return named and (message.corrects or not message.describes)


def _choose(candidates: list[tuple[Clause, Unit]], message: Message) -> list[Unit]:
    if not candidates:
        return []
    turns = [
        u.start for c in message.clauses for u in c.units if u.cues & {Cue.CORRECT, Cue.RETRACT, Cue.SLIP}
    ]
    turns += [clause.units[0].start - 1 for clause, _ in candidates if Cue.INSTEAD in clause.units[-1].cues]
    last = max((start for start in turns if start < candidates[-1][1].start), default=-1)
    for _, mention in candidates:
        if mention.start < last:
            mention.stance = Stance.SKIP
    candidates = [(clause, mention) for clause, mention in candidates if mention.start >= last]
    home, first = next(((c, m) for c, m in candidates if Cue.REQUEST in m.lead or m.cued), candidates[0])
    return [
        mention
        for clause, mention in candidates
        if mention is first
        or (clause is home and mention.start > first.start and _is_listed(clause, mention))
        or _akin(mention.text, first.text, message)
        or (clause.cues & {Cue.ALSO, Cue.OR} or mention.stance is Stance.OKAY)
        or (clause.sentence == home.sentence and len(clause.units) == 1)
    ]


def _is_listed(clause: Clause, mention: Unit) -> bool:
    return next(phrase for phrase in clause.phrases() if mention in phrase)[0].link is not Link.NONE


def _guess(message: Message) -> list[Unit]:
    """Take the noun of a request as its category, though the schema has no such word."""
    vacant = not message.state.wanted(CATEGORY) or _has_left(message) or message.said(Cue.RETRACT)
    for clause in message.clauses:
        for phrase in clause.phrases():
            listed = [unit for unit in phrase if unit.kind is Kind.WORD and not unit.key[:1].isdigit()][-1:]
            head = listed[0] if listed and vacant and CATEGORY in listed[0].rivals else phrase[-1]
            if clause.listed or not (head.wanted and _is_noun(head, message)) or head.lead & _OBLIQUE:
                continue
            after = clause.units[clause.units.index(head) + 1 :][:1]
            if after and after[0].key == "of":
                continue  # "a bundle of"
            countable = Cue.ARTICLE in head.lead or head.text != head.key
            requested = Cue.REQUEST in head.lead or (Cue.ARTICLE in head.lead and _has_left(message))
            stocked = Cue.ARTICLE in head.lead and message.lexicon.is_curated(CATEGORY)  # "a good drill"
            opens = phrase[0] is message.mentions[0] and (stocked or Cue.FILLER not in head.lead)
            if CATEGORY not in head.rivals:
                fits = (
                    vacant
                    and countable
                    and requested
                    and Cue.THE not in head.lead
                    and message.speller.is_word(head.text)
                )
            elif vacant:
                fits = requested or opens
            else:
                fits = countable and not message.describes and (requested or [head] == message.mentions)
            if fits:
                head.become(Kind.VALUE, CATEGORY)
                sure = message.lexicon.is_curated(CATEGORY) or message.lexicon.is_distinctive(
                    head.key, CATEGORY
                )
                head.weak = not (sure and CATEGORY in head.rivals)
                return [head]
    return []


def _owned(named: list[tuple[Clause, Unit]], message: Message) -> list[Unit]:
    """With nothing else asked for, they want another of what they have: "my gloves fell apart"."""
    another = message.said(Cue.ANOTHER)
    owned = [m for _, m in named if m.stance is Stance.OWN and (another or not m.lead & _OBLIQUE)]
    if not owned or (message.state.wanted(CATEGORY) and not (another and message.said(Cue.REQUEST))):
        return []
    mention = owned[0]
    if not another and any(_is_noun(m, message) for m in message.mentions if m.start < mention.start):
        mention.stance = Stance.WANT  # "a rack for my ties" has its own noun
        mention.become(Kind.WORD)
        return []
    mention.stance, mention.weak = Stance.WANT, not another
    return [mention]


def _modifies(unit: Unit, clause: Clause) -> bool:
    return any(unit in phrase[:-1] and phrase[-1].attribute == CATEGORY for phrase in clause.phrases())


def find_wearer(message: Message) -> None:
    """A relative suggests an audience, unless they only give advice: "for my wife", "my wife says"."""
    stated = {m.attribute for m in message.mentions if m.kind is Kind.VALUE and m.wanted}
    said = {word for clause in message.clauses for unit in clause.units for word in unit.key.split()}
    treats = not said.isdisjoint(message.grammar.lists["treats"])
    for clause in message.clauses:
        for at, unit in enumerate(clause.units):
            group = unit.kind is Kind.VALUE and Cue.THE in unit.lead and not _modifies(unit, clause)
            if not (Cue.PERSON in unit.cues or (group and unit.key in message.grammar.lists["people"])):
                continue
            meanings = [m for m in message.vocabulary.meanings(unit.sense.about or unit.text) if m.declared]
            attribute = meanings[0].attribute if meanings and (unit.number or 0) < _GROWN_FROM else ""
            advises = any(Cue.HEARSAY in later.cues for later in clause.units[at + 1 : at + 4])
            known = bool(attribute and message.state.wanted(attribute)) and not message.corrects
            early = unit in clause.mentions[:2] and not unit.lead & {Cue.PREPOSITION, Cue.WITH}
            answers = early and bool(attribute) and message.asked == attribute and not advises
            addressed = answers or Cue.FOR in unit.lead or (early and Cue.REQUEST in clause.cues)
            # "My dad loves fishing", "my mum is retiring and I want to get her something"
            wishes = any(later.sense.before is Stance.WANT for later in clause.units[at + 1 : at + 3])
            opening = early and (wishes or treats) and not (advises or message.state.wanted(CATEGORY))
            if unit.stance in (Stance.BAN, Stance.DROP, Stance.SKIP) or not (addressed or opening):
                unit.stance = Stance.SKIP
            elif group:
                unit.stance, unit.weak = Stance.WANT, True
            else:
                unit.stance = Stance.SKIP if unit.key in message.grammar.lists["unlisted"] else Stance.WANT
                if attribute and attribute not in stated and not (known and Cue.FOR not in unit.lead):
                    stated.add(attribute)
                    who = unit.sense.about
                    wearer = Unit(
                        Kind.VALUE, who, unit.start, unit.end, key(who), attribute=attribute, weak=True
                    )
                    clause.units.append(wearer)
