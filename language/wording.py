"""Words that no rule claims: gathered into phrases, each a feature of the product or plain search text."""

from itertools import groupby

from shopwalker.language.amounts import SIZE
from shopwalker.language.message import Message
from shopwalker.language.senses import Cue, Stance
from shopwalker.language.units import Clause, Kind, Link, Unit
from shopwalker.state.schema import BRAND, BUDGET, CATEGORY, FEATURE, OPEN_QUESTION, TEXT

_SHORT = 3  # words in a phrase that can be taken for one feature


def gather_words(message: Message) -> None:
    for clause in message.clauses:
        for phrase in clause.phrases():
            _weigh_values(phrase, message)
        for phrase in list(clause.phrases()):
            for (is_word, _), run in groupby(phrase, lambda unit: (unit.kind is Kind.WORD, unit.stance)):
                if is_word:
                    _gather(list(run), phrase, clause, message)


def _weigh_values(phrase: list[Unit], message: Message) -> None:
    """A value or a name inside a longer phrase may describe only a part, or be an ordinary word."""
    whole = any(unit.attribute == CATEGORY for unit in phrase)
    for at, unit in enumerate(phrase):
        following = phrase[at + 1] if at + 1 < len(phrase) else None
        if unit.kind is Kind.NAME:
            if _is_mere_noun(unit, phrase, message):
                unit.become(Kind.WORD)
        elif unit.kind is Kind.VALUE and unit.stance is Stance.OWN and (Cue.FOR in unit.lead or not whole):
            # Their wedding is what it is for, and their size is the size to get.
            if unit.attribute == SIZE and not whole:
                unit.stance = Stance.WANT
            elif message.vocabulary.schema[unit.attribute].multiple or unit.attribute == BRAND:
                unit.become(Kind.WORD)
        elif unit.kind is Kind.VALUE and unit.attribute != CATEGORY:
            noun = following is not None and (following.kind is Kind.WORD or following.attribute == FEATURE)
            named = at > 0 and phrase[at - 1].kind is Kind.NAME
            if unit.key in message.grammar.lists["gradable"] and following and not named:
                if noun or (following.kind is Kind.VALUE and not whole and Cue.FILLER in unit.lead):
                    unit.become(Kind.WORD)
                unit.weak = following.kind is not Kind.NAME
            trim = (
                Cue.WITH in unit.lead
                and not message.corrects
                and not message.vocabulary.schema[unit.attribute].multiple
            )
            unit.part = not whole and (noun or trim) and Cue.PERSON not in phrase[-1].cues


def _is_mere_noun(name: Unit, phrase: list[Unit], message: Message) -> bool:
    """A catalog's column called "Sole" must not take the word out of "a thick sole"."""
    declared = name.attribute in message.vocabulary.schema.attributes
    if name.attribute == OPEN_QUESTION or name.stance is Stance.ANY or Cue.WHICHEVER in name.lead:
        return False
    if any(unit.attribute == name.attribute and unit is not name for unit in phrase):
        return False
    if message.quotes and name.wanted and phrase == [name] and name.key != name.attribute:
        return True  # "a key requirement is: fabric"
    if not declared:
        return name.stance not in (Stance.OKAY, Stance.RELAX, Stance.DROP) and Cue.ANOTHER not in name.lead
    among_words = any(unit.kind is Kind.WORD for unit in phrase) and name.key not in message.grammar.words
    return name.wanted and among_words and name.key != name.attribute and name.attribute != BUDGET


def _gather(run: list[Unit], phrase: list[Unit], clause: Clause, message: Message) -> None:
    """Make one mention of a run of words: its first unit takes in the others."""
    first, person = run[0], Cue.PERSON in run[-1].cues
    known = [unit for unit in run if not unit.key.isalpha() or _is_word(unit, message)]
    # Beside words that are understood, an unknown one is a name and not noise.
    if first.wanted and (known or len(phrase) > len(run)):
        known = run
    for unit in run[1:]:
        unit.become(Kind.CUE)
    denies = first.stance is Stance.DENY or (Cue.NOT in first.lead and Cue.NO not in first.lead)
    lone_number = len(message.clauses) == 1 and run == clause.units and not first.key.strip("0123456789.")
    if not known or lone_number or (denies and Cue.SUBJECT in clause.cues):  # "I'm not a runner"
        first.stance = Stance.SKIP
        return
    first.text = " ".join(unit.text for unit in known)
    first.key = " ".join(unit.key for unit in known)
    first.end = _end(first, phrase[phrase.index(run[-1]) :], message)
    # "No" before a long phrase belongs to its first word: "no drill curtain rod".
    if first.stance in (Stance.OWN, Stance.DENY) or (len(known) >= _SHORT and Cue.NO in first.lead):
        first.stance, first.cued, first.attribute = Stance.WANT, False, TEXT
    else:
        feature = not first.wanted or (not person and _is_feature(first, phrase, clause, message))
        first.attribute = FEATURE if feature and len(known) <= _SHORT else TEXT


def _is_word(unit: Unit, message: Message) -> bool:
    speller = message.speller
    return speller.frequency(unit.key) > 0 or (len(unit.key) > 1 and speller.is_word(unit.text))


def _end(words: Unit, rest: list[Unit], message: Message) -> int:
    """Words that shade a value reach over it, so that they go when it goes: "bright" with "blue"."""
    shades = len(rest) == 2 or words.key in message.grammar.lists["shades"]
    valued = len(rest) > 1 and rest[1].kind is Kind.VALUE and rest[1].attribute != CATEGORY
    return rest[1 if shades and valued else 0].end


def _is_feature(words: Unit, phrase: list[Unit], clause: Clause, message: Message) -> bool:
    if Cue.WITH in words.lead or any(unit.kind is Kind.VALUE for unit in phrase):
        return True
    if words.cued and not words.lead & {Cue.FOR, Cue.PREPOSITION}:
        # "My coat needs replacing" asks for nothing.
        return words.stance is not Stance.WANT or clause.mentions[0].stance is not Stance.OWN
    # A clause that is only a thing or a list of things: "oh and thumb holes".
    chatty = clause.cues & {Cue.SUBJECT, Cue.THANKS} or sum(Cue.FILLER in u.cues for u in clause.units) > 1
    listed = all(mention.link is not Link.NONE for mention in clause.mentions[1:])
    return listed and not chatty and all(map(message.speller.frequency, words.key.split()))
