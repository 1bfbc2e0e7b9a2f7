"""What a message turns down or takes back, as acts."""

from collections.abc import Iterator

from shopwalker.language.message import Message
from shopwalker.language.senses import Cue, Stance
from shopwalker.language.units import Kind, Unit
from shopwalker.state import Demote, Exclude, Fact, Forget, Lift, Mode, State, Status, Withdraw
from shopwalker.state.acts import ShopperAct
from shopwalker.state.schema import BRAND, CATEGORY, FEATURE, TEXT
from shopwalker.state.words import key

BANNED = (Status.EXCLUDED, Status.CONTRADICTED)


def withdraw(mention: Unit, bound: set[tuple[str, str]], message: Message) -> Iterator[ShopperAct]:
    """`bound` holds the attribute and value of each bind of the same message."""
    state, settings, attribute, value = message.state, message.settings, mention.attribute, mention.text
    fact = state.fact(attribute, value)
    covered = [
        f for f in state.wanted() if _covers(mention, f, message) and (f.attribute, f.value) not in bound
    ]
    renewed = {name for name, _ in bound}
    if mention.stance is Stance.RELAX:
        yield from (Demote(other.attribute, other.value, settings.hedged) for other in covered)
        return
    if mention.stance is Stance.ANY and attribute == CATEGORY:
        return
    if _rules_out(mention, fact, bool(covered), attribute in renewed, message):
        confidence = settings.text if mention.kind is Kind.WORD else settings.ban
        words = message.text[mention.start : mention.end]
        yield from [Withdraw(attribute, value)] * (fact in covered and attribute == CATEGORY)
        yield Exclude(attribute, value, confidence, message.source(mention), words)
    elif (
        fact.status is Status.CONTRADICTED and mention.stance is Stance.DROP and not message.said(Cue.RELENT)
    ):
        yield Forget(attribute, value)
    elif fact.status in BANNED and attribute not in renewed:
        yield Lift(attribute, value)
    elif fact in covered:
        yield (Withdraw if attribute == CATEGORY and CATEGORY not in renewed else Forget)(attribute, value)
    for other in covered:
        yield from [Forget(other.attribute, other.value)] if other != fact else []
        yield from shades(other, state)
        if other.attribute == CATEGORY and CATEGORY not in renewed:
            yield from _leave(other, mention, message)


def _rules_out(mention: Unit, fact: Fact, held: bool, replaced: bool, message: Message) -> bool:
    if mention.stance is Stance.BAN:
        # "Men's, not women's" and "a cap, not a cape" put a slip right.
        return not (held and replaced and (mention.attribute == CATEGORY or message.said(Cue.MEANT)))
    # "Get rid of the pink ones" takes nothing back if pink was never asked for.
    unasked = fact.status is Status.ABSENT and not (held or replaced) and mention.kind is Kind.VALUE
    return (
        unasked
        and mention.attribute != CATEGORY
        and Cue.CHANGE in mention.lead
        and not message.said(Cue.RELENT)
    )


def _covers(mention: Unit, fact: Fact, message: Message) -> bool:
    """Whether withdrawing the mention withdraws this fact: itself, a kind of it, or a phrase with it."""
    if fact.attribute == mention.attribute and (
        fact.value == mention.text or message.vocabulary.narrows(fact.attribute, fact.value, mention.text)
    ):
        return True
    inside = f" {mention.key} " in f" {key(fact.value)} " and not fact.quoted
    return inside and fact.attribute in (FEATURE, TEXT, CATEGORY)


def shades(gone: Fact, state: State) -> Iterator[Forget]:
    """The words that only shaded a value go with it: "bright" with "blue"."""
    for fact in state.wanted():
        unclaimed = fact.attribute in (FEATURE, TEXT) and not fact.quoted
        if unclaimed and fact.words.lower() == f"{fact.value} {gone.value}":
            yield Forget(fact.attribute, fact.value)


def brand_names(message: Message) -> Iterator[Forget]:
    """When the brand stops mattering, so does a word that was probably one: "a Gap hoodie"."""
    for fact in message.state.wanted(FEATURE):
        listed = BRAND in message.lexicon.listed(key(fact.value))
        named = fact.words[:1].isupper() or (listed and fact.value not in message.grammar.words)
        if named and not fact.quoted and not message.lexicon.declared.get(key(fact.value)):
            yield Forget(FEATURE, fact.value)


def _leave(category: Fact, mention: Unit, message: Message) -> Iterator[ShopperAct]:
    """What is left of a category when one of its words is withdrawn."""
    head = category.value.split()[-1]
    if mention.attribute != CATEGORY and key(head) != mention.key:  # "not for hiking" leaves the boots
        yield message.bind(CATEGORY, head, confidence=category.confidence, mode=Mode.NARROW)
