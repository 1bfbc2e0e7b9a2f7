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
    first, at = run[0], phrase.index(run[0])
    known = [unit for unit in run if not unit.key.isalpha() or _is_word(unit, message)]
    if (
        first.wanted
        and (Cue.REQUEST in first.lead or len(phrase) > 1)
        and len(known) + len(phrase) > len(run)
    ):
        known = run  # beside words that are understood, an unknown one is a name, not noise
    person = Cue.PERSON in run[-1].cues
    for unit in run[1:]:
        unit.become(Kind.CUE)
    speaks_of_self = Cue.SUBJECT in clause.cues and (first.stance is Stance.DENY or Cue.NOT in first.lead)
    if not known or (speaks_of_self and Cue.NO not in first.lead):
        first.stance = Stance.SKIP
        first.weak = not known
        return
    first.text = " ".join(unit.text for unit in known)
    first.key = " ".join(unit.key for unit in known)
    first.end = run[-1].end
    # "No" before a long phrase belongs to its first word: "no mic earbud headphones".
    if first.stance in (Stance.OWN, Stance.DENY) or (len(known) >= _SHORT and Cue.NO in first.lead):
        first.stance, first.cued, first.attribute = Stance.WANT, False, TEXT
    elif not first.wanted:
        first.attribute = FEATURE if len(known) <= _SHORT else TEXT
    else:
        described = any(unit.kind is Kind.VALUE for unit in phrase) or Cue.WITH in first.lead
        sought = (first.cued and not first.lead & {Cue.FOR, Cue.PREPOSITION}) or _is_fragment(clause)
        listed = all(message.speller.frequency(word) for word in first.key.split())
        named = (described or sought) and (listed or first.cued or Cue.WITH in first.lead) and not person
        first.attribute = FEATURE if named and len(known) <= _SHORT else TEXT
    if first.attribute == TEXT and first.key.replace(".", "").isdigit() and not message.state.question:
        first.stance = first.stance if len(message.mentions) > 1 else Stance.SKIP
    # A word that shades a value goes when the value goes: "bright" with "blue".
    following = phrase[at + len(run) : at + len(run) + 1]
    if following and following[0].kind is Kind.VALUE and following[0].attribute != CATEGORY:
        shades = following[0] is phrase[-1] or first.key in message.grammar.lists["shades"]
        first.end = following[0].end if shades else first.end


def _is_word(unit: Unit, message: Message) -> bool:
    return message.speller.frequency(unit.key) > 0 or (
        len(unit.key) > 1 and message.speller.is_word(unit.text)
    )


def _is_fragment(clause: Clause) -> bool:
    """Whether the clause is only a thing or a list of things: "oh and thumb holes"."""
    mentions = clause.mentions
    if sum(Cue.FILLER in unit.cues for unit in clause.units) > 2:
        return False
    return Cue.SUBJECT not in clause.cues and all(mention.link is not Link.NONE for mention in mentions[1:])
