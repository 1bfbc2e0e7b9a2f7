"""Acts on the cart."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from attrs import evolve

from shopwalker.language.frame import Clause, Said
from shopwalker.language.labels import VALUES, WANTING, Move, Role
from shopwalker.language.mentions import Mention, Type
from shopwalker.language.message import Message
from shopwalker.language.needs import set_aside
from shopwalker.language.numbers import spelled_number
from shopwalker.language.references import References, describing, places
from shopwalker.state import Accept, AddToCart, ChangeCart, FocusNeed, Inquire, RemoveFromCart, Unclear
from shopwalker.state.acts import ShopperAct
from shopwalker.state.aspects import degree
from shopwalker.state.schema import BUDGET, CATEGORY
from shopwalker.state.words import singular
from shopwalker.state.words import words as split

_NUMBER = re.compile(r"[0-9]{1,9}")
_VARYING = frozenset({"of color", "of size"})
_OPTIONS = ("color", "size", "stock", BUDGET)  # what a question may name a variant for
_MORE = frozenset({"more", "another", "extra"})
_AGAIN = frozenset({"too", "also", "again", "well"})
_READ = 30  # mentions
_FEW = 4  # a number up to this is a count, whatever the sizes are


def on_cart(clause: Clause, message: Message, references: References) -> Iterator[ShopperAct]:
    if answer := _answer(clause, message, references):
        yield answer
        return
    vague = clause.move is Move.TAKE and not (
        describing(clause.of(Role.ITEM, Role.KIND)) or clause.cued("ordinal")
    )
    held = message.state.wanted(CATEGORY)
    if vague and references.strayed and not (held and message.lexicon.titled(held[0].value)):
        yield Unclear([f"Add the {message.page[0].title}"])  # "it" is not what was asked for
        return
    if swapped := _swapped(clause, message, references):
        yield from swapped
        return
    parts = [clause] if clause.move is Move.CHANGE else _lines(clause)
    for part in parts:
        if not (products := references.products(part)) and parts[1:]:
            yield Inquire(None)  # the reply then says that it cannot tell which
        for product in products:
            kinds = (m.key for m in part.of(Role.ITEM, Role.KIND) if clause.move is Move.TAKE and m.key)
            needs = (set_aside(message.state, kind, message.vocabulary) for kind in kinds)
            yield from [FocusNeed(need) for need in needs if need is not None][-1:]
            yield from _on_line(product, part, message)


def _lines(clause: Clause) -> list[Clause]:
    """ "Two of the red and one of the blue" is a line for each, and so is "the red one and a spare lid"."""
    starts, named = [0], False
    for at, said in enumerate(clause.said):
        if said.role is Role.COUNT and at and _follows_and(clause, said):
            starts.append(at)
        elif said.role in (Role.ITEM, Role.KIND):
            # The words that lead up to a product go with it, from the "and" on.
            joints = (n for n in range(at, starts[-1], -1) if _follows_and(clause, clause.said[n]))
            counted = at - (clause.said[at - 1].role is Role.COUNT)
            start = next(joints, counted * (named and said.role is Role.ITEM))
            starts += [start] * (start > starts[-1])
            named = True
    return [evolve(clause, said=clause.said[start:end]) for start, end in pairwise([*starts, None])]


def _follows_and(clause: Clause, said: Said) -> bool:
    before = (mention.word for mention in reversed(clause.before(said, 3)) if "article" not in mention.cues)
    return next(before, "") in ("and", "plus")


def _swapped(clause: Clause, message: Message, references: References) -> list[ShopperAct]:
    """ "Swap it for the Dual" names another product, and no variant of the one in the cart."""
    if clause.move is not Move.CHANGE or not message.state.cart:
        return []
    items = clause.having(Role.ITEM)
    line = evolve(clause, said=tuple(items[:1]))
    wanted = [*items[1:], *clause.having(Role.VALUE, Role.BRAND, Role.KIND)]
    sought = describing([mention for said in wanted if said.stance in WANTING for mention in said.mentions])
    for old in (references.known[p] for p in references.products(line) if p in references.known):
        own = old.called
        foreign = [m.text for m in sought if not own.issuperset(m.key.split()) and not _VARYING & {*m.traits}]
        named = message.lexicon.titled(" ".join(foreign)) if any(map(str.isalpha, foreign)) else ()
        for new in [p for p in references.described(sought) if p in named] or named[: len(named) == 1]:
            held = message.state.lines(old.id)
            count = _count(clause, message) or sum(each.quantity for each in held)
            if held and new != old.id:
                return [Accept(new), AddToCart(new, _variant(wanted), count), RemoveFromCart(old.id)]
        if named[1:] and items[1:]:
            return [Inquire(None)]
    return []


def chosen_variant(pending: AddToCart | ChangeCart, words: str) -> ShopperAct:
    return evolve(pending, to=words) if isinstance(pending, ChangeCart) else evolve(pending, variant=words)


def _answer(clause: Clause, message: Message, references: References) -> ShopperAct | None:
    """To the question which variant, unless the clause is about another product."""
    if (
        not (pending := message.state.asking.variant)
        or clause.move is Move.REMOVE
        or clause.having(Role.KIND)
    ):
        return None
    named = any("name" in m.traits or m.type is Type.KIND for m in clause.of(Role.ITEM))
    if named and references.products(clause) != [pending.product]:
        return None
    clause = _with_sizes(clause, pending.choices)
    picked = places([m for m in clause.mentions if "ordinal" in m.cues], len(pending.choices), message)
    words, count = pending.choices[picked[0]] if picked else _variant(clause.said), _count(clause, message)
    pending = evolve(pending, quantity=count) if count else pending
    return chosen_variant(pending, words) if words else pending if count else None


def _on_line(product: str, clause: Clause, message: Message) -> Iterator[ShopperAct]:
    lines, move = message.state.lines(product), clause.move
    clause = _with_sizes(clause, [line.variant or "" for line in lines if move is Move.CHANGE])
    count = _count(clause, message)
    variant = _variant([said for said in clause.said if not packs(said.mentions, message)])
    if move is Move.TAKE and not (variant or count):
        # A measure names a variant, whatever the frame made of it.
        measures = (m.text for m in clause.mentions[:_READ] if m.type is Type.MEASURE and m.attributes)
        variant = next(measures, None)
    recounts = count and not variant and not clause.cued("topic:adding", "also")  # "I need four of those"
    words = {mention.word for mention in clause.mentions[:_READ]}
    if (
        lines
        and move is not Move.REMOVE
        and words & ({"more"} if variant else _MORE)
        and not words & {"no", "not", "instead"}
    ):
        yield AddToCart(product, variant or lines[-1].variant, count or 1)
    elif move is Move.REMOVE and count and len(lines) == 1 and count < lines[0].quantity:
        yield ChangeCart(product, lines[0].variant, lines[0].quantity - count)
    elif move is Move.REMOVE or count == 0:
        yield RemoveFromCart(product, variant)
    elif lines and move is Move.TAKE and not (count or variant or words & _AGAIN):
        yield Accept(product)  # it is in the cart already, and saying so again buys no second one
    elif not lines or not (move is Move.CHANGE or recounts):
        asked = (
            a.value
            for a in message.state.queries
            if isinstance(a, Inquire) and a.product == product and a.about in _OPTIONS
        )
        yield from (Accept(product), AddToCart(product, variant or next(asked, None) or None, count or 1))
    elif (to := _variant(clause.having(*VALUES))) or count:
        named = _variant(clause.having(Role.ITEM)) if len(lines) > 1 else None
        yield ChangeCart(product, _variant(clause.said, wanted=False) or named, count, to)


def _with_sizes(clause: Clause, variants: Sequence[str]) -> Clause:
    """ "Change it to 39" is a size where the variants have sizes like it, and else a count."""
    sizes = [float(number) for variant in variants for number in _NUMBER.findall(variant)]
    counts = any(mention.word in ("quantity", "qty", "of") for mention in clause.mentions[:_READ])
    called = any(mention.type is Type.NAME for mention in clause.mentions[:_READ])

    def role(said: Said) -> Role:
        number = said.mentions[0].number or 0
        if not counts and number > _FEW and any(0.75 * size < number < 1.3 * size for size in sizes):
            return Role.SIZE
        return Role.COUNT if number and variants and not (sizes or called or said.mentions[1:]) else said.role

    return evolve(clause, said=tuple(evolve(said, role=role(said)) for said in clause.said))


def _count(clause: Clause, message: Message) -> int | None:
    known = message.grammar.counts
    counts = [said for said in clause.having(Role.COUNT) if said.stance in WANTING]
    found = (said.figures or [known[w] for w in said.text.split() if w in known] for said in reversed(counts))
    one = clause.move is Move.REMOVE and [mention.word for mention in clause.of(Role.ITEM)][:1] == ["one"]
    return next(
        (int(numbers[0]) for numbers in found if numbers),
        packs(clause.mentions, message) or (1 if one else None),
    )


def packs(mentions: Sequence[Mention], message: Message) -> int | None:
    """ "Two packs" says how many to buy, where "two pack" says what."""
    for first, second in pairwise(split(" ".join(mention.text for mention in mentions[:_READ]))):
        if singular(second) != second and singular(second) in message.grammar.lists["holders"]:
            number = int(first) if _NUMBER.fullmatch(first) else spelled_number([first])[1]
            if number:
                return int(number)
    return None


def _variant(phrases: Sequence[Said], wanted: bool = True) -> str | None:
    """The words that may name a variant: the values, and those among the words for the product itself."""
    words = [
        m.text if m.number is None else f"{m.number:.15g}"
        for said in phrases
        for m in said.mentions
        if (said.stance in WANTING) == wanted and said.role in (*VALUES, Role.ITEM)
        if said.role in VALUES
        or m.type is Type.MEASURE
        or (m.attributes and m.type is not Type.KIND and not m.small)
        or degree(m.text)
    ]
    return " ".join(words) or None
