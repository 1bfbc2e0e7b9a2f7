"""What each phrase of a wish names: an attribute and a value."""

import re
from collections.abc import Iterator
from itertools import groupby

from attrs import evolve, frozen

from shopwalker.language.frame import Clause, Said
from shopwalker.language.labels import PRICES, WANTING, Move, Role, Stance
from shopwalker.language.mentions import Mention, Type
from shopwalker.language.message import Message
from shopwalker.state import Budget
from shopwalker.state.aspects import Label, degree, label_of
from shopwalker.state.quantity import quantities
from shopwalker.state.schema import BRAND, BUDGET, CATEGORY, FEATURE, ON_SALE, OPEN_QUESTION, TEXT
from shopwalker.state.words import key

SIZE, AUDIENCE = "size", "audience"
_LACKING = re.compile(r"non (.+)|(.+) free")
_GROWN_FROM = 13  # years, from which children's sizes no longer fit
_SURE, _SURE_UNLISTED = 0.58, 0.85  # a role less likely than this gives only a soft wish
_LONGEST_TERM = 3  # words. A longer phrase is the shopper's own way to put it, which no listing will repeat


@frozen(eq=False)
class Wish:
    """`value` is empty when the phrase names only the attribute. A `hint` is never a hard wish."""

    clause: Clause
    said: Said
    attribute: str
    value: str
    hint: bool = False

    @property
    def stance(self) -> Stance:
        return self.said.stance

    @property
    def wanted(self) -> bool:
        return self.said.stance in WANTING and bool(self.value)

    @property
    def asks_for_kind(self) -> bool:
        return self.attribute == CATEGORY and self.wanted

    @property
    def quoted(self) -> bool:
        return self.said.mentions[0].type is Type.QUOTE


def wishes_of(clause: Clause, said: Said, message: Message) -> Iterator[Wish]:
    role, first = said.role, said.mentions[0]
    if role is Role.ATTR:
        names = (m.attributes[0] if m.type is Type.NAME else m.cue("name") for m in said.mentions)
        name = next(filter(None, names), message.asked if said.stance is Stance.ANY else None)
        if name and name in (*message.vocabulary.attributes, message.asked, OPEN_QUESTION):
            yield Wish(clause, said, name, "")
    elif _only_sized(said, clause, message):
        rest = evolve(said, mentions=said.mentions[:-1], role=Role.CONTEXT)
        yield from wishes_of(clause, rest, message) if rest.mentions else ()
    elif role in PRICES and not _may_be_a_price(clause, message):
        yield from wishes_of(
            clause, evolve(said, role=Role.SIZE if message.asked == SIZE else Role.MEASURE), message
        )
    elif role in PRICES:
        yield from [_priced(clause, said)] if said.figures else []
    elif role is Role.CONTEXT and _is_in_a_title(said, clause, message):
        yield from wishes_of(clause, evolve(said, role=Role.VALUE), message)
    elif role is Role.WHO:
        yield from _wearer(clause, said, message)
    elif role is Role.KIND and (first.type is Type.QUOTE or not message.quoting or _asks_anew(clause)):
        yield from _kind(clause, said, message)
    elif role is not Role.COUNT:
        parts = _parts(_without(clause, said, message), clause)
        yield from (_valued(clause, part, message) for part in parts if not _is_idle(part, clause, message))


def _only_sized(said: Said, clause: Clause, message: Message) -> bool:
    """After "olive oil", "the biggest bottle" asks for no bottle."""
    last, held = said.mentions[-1], message.state.wanted(CATEGORY)
    if (
        last.key not in message.grammar.lists["holders"]
        or not held
        or (last.sold and clause.cued("request", "also"))
    ):
        return False
    before = [mention.text for mention in clause.around(last) if mention.start < last.start][-2:]
    return before[:-1] in (["the"], ["a"]) and bool(degree(before[-1]))


def _is_in_a_title(said: Said, clause: Clause, message: Message) -> bool:
    """ "Tank to bowl" and "body pillow" state no purpose, if titles say them."""
    if clause.bare and any(mention.word == "to" for mention in clause.before(said, 1)):
        return bool(message.lexicon.titled(message.text))
    kinds = (
        m.text
        for m in clause.after(said)
        if m.sold and m in clause.of(Role.KIND) and said.sure < _SURE_UNLISTED
    )
    # Where the model is in two minds, it is enough that some listing has both: "cooperative games".
    torn = said.sure < _SURE and not (said.mentions[1:] or "opinions" in said.mentions[0].traits)
    return any(
        message.lexicon.titled(f"{said.text} {kind}")
        or (torn and message.vocabulary.together(said.text, kind))
        for kind in kinds
    )


def _may_be_a_price(clause: Clause, message: Message) -> bool:
    """A number is none among keywords ("r 15 insulation"), as a size, or if it corrects a measure."""
    held = message.state.wanted()
    plain = clause.move is Move.FIX and not clause.cued("currency", "at_most", "at_least", "or_less", "spend")
    if plain and any(quantities(f.value) for f in held) and all(f.attribute != BUDGET for f in held):
        return False
    return not clause.bare or (message.asked != SIZE if message.state.facts else not clause.said[1:])


def _is_idle(said: Said, clause: Clause, message: Message) -> bool:
    """It only says what is measured or how the thing comes: "3 metres long", "a bag of rice"."""
    lists, beside = message.grammar.lists, clause.beside(said)
    labels = (
        _label(mention, clause, message) for mention in clause.around(said) if mention.type is Type.MEASURE
    )
    if any(label and label.start <= said.start and said.end <= label.end for label in labels):
        return True
    if said.mentions[0].type is Type.WORD and any(m.products for m in clause.after(said)):
        return not said.mentions[0].products  # "sku 48812"
    if message.lexicon.kind(said.text) and message.state.facts and [m.key for m in beside[:1]] == [SIZE]:
        return beside[0].start > said.start  # "shoe size"
    if said.text in ("stock", "in stock"):  # nothing else is shown
        return any(mention.word == "in" for mention in (*beside[-2:], *said.mentions))
    if "complaints" in said.mentions[0].traits and not said.mentions[1:] and said.sure < _SURE:
        return True
    if said.text in lists["extents"] or [mention.type for mention in said.mentions] == [Type.NAME]:
        return any(mention.type is Type.MEASURE for mention in (*beside, *clause.mentions[:20]))
    return said.mentions[-1].key in lists["holders"] and any(mention.word == "of" for mention in beside[:1])


def _label(measure: Mention, clause: Clause, message: Message) -> Label | None:
    """What a measure is said to be of. The "memory" of a "64gb memory card" belongs to the card."""
    if len(sides := quantities(measure.text)) != 1:
        return None
    ends = (m.end for m in clause.around(measure) if m.type is Type.MEASURE and m.end <= measure.start)
    floor = max(ends, default=clause.mentions[0].start)
    label = label_of(message.lowered, measure.start, measure.end, sides[0].unit, floor=floor, wished=True)
    near = (
        said
        for said in clause.having(Role.KIND)
        if label and said.start < label.end and label.start < said.end
    )
    return None if any(near) else label


def _kind(clause: Clause, said: Said, message: Message) -> Iterator[Wish]:
    """The words before the name of a kind are wishes of their own."""
    mentions, things = said.mentions, message.grammar.lists["things"]
    tails = ((at, " ".join(m.key for m in mentions[at:])) for at in range(min(len(mentions), 6)))
    named = (
        at
        for at, tail in tails
        if (kind := message.lexicon.kind(tail)) and (kind.general or kind.products > 1)
    )
    if (cut := next(named, 0)) and (said.stance in WANTING or not message.state.wanted(CATEGORY)):
        stance = Stance.WANT if said.stance in WANTING else said.stance
        modifiers = Said(mentions[:cut], Role.VALUE, 1.0, {stance: 1.0})
        yield from wishes_of(clause, modifiers, message)
        said = evolve(said, mentions=mentions[cut:])
    if said.text and not all(m.type is Type.WORD and m.key in things for m in said.mentions):
        yield Wish(clause, said, CATEGORY, said.text, hint=said.sure < 0.5 and not clause.bare)


def _asks_anew(clause: Clause) -> bool:
    """It takes plain words to change the product of a shopper who is quoting one."""
    quotes = any(mention.type is Type.QUOTE for mention in clause.mentions)
    return not quotes and (
        clause.move is Move.FIX or (clause.cued("request") and not clause.cued("with", "this"))
    )


def _priced(clause: Clause, said: Said) -> Wish:
    """A limit after the name of an attribute is that attribute's: "duration under 5"."""
    before = [mention for mention in clause.before(said, 8) if "currency" not in mention.cues]
    names = [mention.attributes[0] for mention in before[-2:] if mention.type is Type.NAME][::-1]
    if said.role is Role.ABOUT and clause.having(Role.MIN):
        said = evolve(said, role=Role.MAX)
    if before and "at_most" in before[-1].cues and not clause.cued("not", "before:ban", "after:ban"):
        said = evolve(said, role=Role.MAX if said.role is Role.MIN else said.role)
    if not names or names[0] == BUDGET or said.role not in (Role.MAX, Role.MIN) or clause.cued("currency"):
        return Wish(clause, said, BUDGET, said.text)
    end = said.figures[-1]
    return Wish(clause, said, names[0], (Budget(end) if said.role is Role.MIN else Budget(None, end)).value)


def _valued(clause: Clause, said: Said, message: Message) -> Wish:
    first, attribute = said.mentions[0], _attribute(said, clause, message)
    value = f"{first.number:.15g}" if first.number is not None and not said.mentions[1:] else said.text
    # An option's name may stand on either side of its value: "iphone 6", "fine nib".
    for name, others in ((first, said.mentions[1:]), (said.mentions[-1], said.mentions[:-1])):
        rest = " ".join(mention.key for mention in others)
        if name.type is Type.NAME and name.attributes[0] in message.lexicon.listed(rest):
            attribute, value = name.attributes[0], rest
    if attribute == FEATURE and first.type is Type.MEASURE and (label := _label(first, clause, message)):
        word = message.lowered[label.start : label.end]
        value = f"{word} " * (label.end <= said.start) + value + f" {word}" * (label.start >= said.end)
    raised = " ".join([*(m.word for m in clause.before(said, 1) if m.word in ("more", "most")), value])
    if (found := degree(raised)) and found.compares and said.stance in WANTING and not clause.listed:
        attribute, value = TEXT, raised  # "lighter" is borne out by no listing, but orders them
    if first.key in message.grammar.lists["bargains"] and len(clause.said) < 3:
        attribute, value = FEATURE, ON_SALE
    if attribute == FEATURE and all("opinions" in m.traits for m in said.mentions) and said.stance in WANTING:
        attribute = TEXT
    # To demand a word that no listing has empties the page, so the model must be surer of it.
    sure = _SURE if message.vocabulary.frequency(first.key) or "-" in first.text else _SURE_UNLISTED
    plain = clause.bare or (
        said.sure > 0.5 and "-" in first.text and any(m.type is Type.KIND for m in clause.after(said))
    )
    guess = said.sure < sure and first.type is Type.WORD and not plain and said.stance in WANTING
    own_words = len(said.mentions) > _LONGEST_TERM and said.role is Role.VALUE
    # "With a rubber sole" does not take back "leather".
    of_a_part = attribute == "material" and message.state.wanted(attribute) and clause.cued("with")
    shade = "qualities" in first.traits and any("of color" in m.traits for m in clause.beside(said)[:1])
    hint = said.role is Role.CONTEXT or own_words or guess or shade or bool(of_a_part)
    return Wish(clause, said, attribute, value, hint=hint and not clause.listed)


def _without(clause: Clause, said: Said, message: Message) -> Said:
    """ "Leather-free" rules a material out, while "sugar free" is a thing to want."""
    found = _LACKING.fullmatch(" ".join(mention.key for mention in said.mentions))
    if not found or clause.listed or said.stance not in (*WANTING, Stance.NOT):
        return said
    if "material" not in message.lexicon.declared(value := found[1] or found[2]):
        return evolve(said, stances={Stance.WANT: 1.0}) if said.stance is Stance.NOT else said
    lacking = evolve(
        said.mentions[0], type=Type.VALUE, text=value, key=value, attributes=("material",), end=said.end
    )
    return evolve(said, mentions=(lacking,), stances={Stance.NOT: 1.0})


def _parts(said: Said, clause: Clause) -> Iterator[Said]:
    """A known value is a wish of its own, unless a hyphen or "free" makes it half of another.

    Small words alone name nothing.
    """
    mentions, known = said.mentions, (Type.VALUE, Type.MEASURE)
    whole = any(m.joined or "affix" in m.cues for m in mentions[1:]) or "not" in mentions[0].cues
    whole = whole or said.stance not in WANTING or said.role not in (Role.VALUE, Role.MEASURE)

    def apart(mention: Mention) -> bool:
        return not whole and (mention.type in known or "opinions" in mention.traits)

    def trails(mention: Mention) -> bool:
        return not whole and mention.small and mention.type is Type.WORD

    for _, run in groupby(mentions, lambda mention: mention.start if apart(mention) else None):
        part = tuple(run)
        while not clause.listed and part[1:] and ("complaints" in part[-1].traits or trails(part[-1])):
            part = part[:-1]
        telling = any(m.key and (m.type is not Type.WORD or not m.small) for m in part)
        telling = telling and not (mentions[1:] and [m.type for m in part] == [Type.NAME])  # "travel size"
        if telling or (len(part) == len(mentions) and said.text and (clause.listed or said.sure > 0.9)):
            yield said if len(part) == len(mentions) else evolve(said, mentions=part)


def _attribute(said: Said, clause: Clause, message: Message) -> str:
    first, whole = said.mentions[0], not said.mentions[1:]
    if first.type is Type.QUOTE:
        return first.attributes[0]
    own = first.attributes if whole and first.type is not Type.NAME else ()
    known = [
        n for n in own or message.lexicon.listed(" ".join(m.key for m in said.mentions)) if n != CATEGORY
    ]
    if said.role is Role.CONTEXT:  # a use or a style that the schema knows stays one
        uses = (name for name in known if message.vocabulary.schema[name].multiple or said.sure < _SURE)
        return next(uses, TEXT) if whole and first.type is Type.VALUE else TEXT
    if (
        whole
        and BRAND in message.lexicon.listed(first.key)
        and any("by" in m.cues for m in clause.before(said, 1))
    ):
        return BRAND
    if known == [BRAND] and clause.having(Role.KIND) and [m.word for m in clause.before(said, 1)] == ["for"]:
        return FEATURE  # "a flash for Nikon" may be by anyone
    if first.type is Type.MEASURE and whole:
        return known[0] if len(known) == 1 else FEATURE
    beside = [m.attributes[0] for m in clause.beside(said) if m.type is Type.NAME]
    called = {Role.BRAND: BRAND, Role.SIZE: SIZE}.get(said.role)
    if beside[:1] == ["color"] and "material" in known:
        return "color"  # "the copper colour"
    for name in (*beside, called, message.asked if len(clause.said) == 1 else None):
        if name in known:
            return name
    if first.type is Type.VALUE and whole and known:
        # Lime is a colour, unless this shop has it only as a scent.
        options = message.lexicon.listed(first.key)
        held = (
            name for name in options if name not in message.vocabulary.declared and message.state.wanted(name)
        )
        unused = known[0] not in options and "color" in options
        return next(held, "color" if unused else known[0])
    if called == BRAND and whole and not message.vocabulary.frequency(first.key):
        return BRAND  # one that the shop lacks, which "any brand" then takes back
    return SIZE if called == SIZE and SIZE in message.vocabulary.attributes else FEATURE


def _wearer(clause: Clause, said: Said, message: Message) -> Iterator[Wish]:
    """A relative suggests an audience."""
    called = [word for m in reversed(said.mentions) for word in (m.key, m.cue("person")) if word]
    called += ["kids"] * bool(said.figures)
    audience = next((word for word in called if AUDIENCE in message.lexicon.declared(key(word))), None)
    if audience and max(said.figures, default=0) < _GROWN_FROM * (12 if "month" in said.text else 1):
        guess = audience not in said.text or len(clause.said) > 1
        yield Wish(clause, said, AUDIENCE, "kids" if audience == "kid" else audience, hint=guess)
    person = said.mentions[-1]
    named = person.cue("person") or not (audience or person.small)
    if named and person.key.isalpha() and person.key not in message.grammar.lists["unlisted"]:
        yield Wish(clause, said, TEXT, person.text, hint=True)
