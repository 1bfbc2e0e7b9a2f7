"""Words for facts, prices and questions."""

import re
from collections.abc import Sequence

from shopwalker.retrieval.product import Product
from shopwalker.state import Asked, Budget, Fact, State, Status, Vocabulary
from shopwalker.state.needs import Wishes
from shopwalker.state.quantity import quantities
from shopwalker.state.schema import BRAND, BUDGET, CATEGORY, FEATURE, OPEN_QUESTION, TEXT
from shopwalker.state.words import key

_MOST_VALUES = 14
_NAME = 60  # characters
_TITLE_END = re.compile(r", | [-\u2013|] | \(")
_SPOKEN = {BUDGET: "price", "color": "colour", CATEGORY: "kind"}
_UNCOUNTED = ("wear", "ware", "ing", "jewelry", "jewellery", "furniture", "food", "rice", "coffee", "gear")
_SYMBOLS = {None: "$", "USD": "$", "GBP": "£", "EUR": "€"}
_PHRASES = {"size": "size {}", "use_case": "for {}", "audience": "for {}", "brand": "by {}"}
_PLAIN = frozenset({CATEGORY, "color", "material", "style", "feature", "text"})
# Each question has a wording for when the product is known, and one for when it is not.
_QUESTIONS = {
    CATEGORY: ("", "What kind of thing are you after"),
    "audience": ("Who are you buying the {thing} for", "Who is it for"),
    "size": ("What size do you need the {thing} in", "What size do you need"),
    "color": ("Is there a colour you would like for the {thing}", "Is there a colour you would like"),
    "material": ("What should the {thing} be made of", "What should it be made of"),
    "style": ("What style of {thing} do you like", "What style do you like"),
    "use_case": ("What will you use the {thing} for", "What will you use it for"),
    "feature": ("Is there anything the {thing} should have", "Is there anything it should have"),
    "brand": ("Do you have a brand in mind for the {thing}", "Do you have a brand in mind"),
    BUDGET: ("What would you like to spend on the {thing}", "What would you like to spend"),
}
_OPEN = ("What else matters to you?", "Is there anything else I should know?", "What more can you tell me?")


def listed(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def some(values: Sequence[str]) -> str:
    more = len(values) - _MOST_VALUES
    return listed([*values[:_MOST_VALUES], *([f"{more} more"] if more > 0 else [])])


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0].rstrip(" ,;:-") + "…"


def quoted(line: str) -> str:
    """A listing's words, to end a sentence with."""
    return f"\u201c{line}\u201d" if line.endswith((".", "!", "…")) else f"\u201c{line}\u201d."


def name_of(product: Product) -> str:
    """A long title is cut where its first phrase ends."""
    first = _TITLE_END.split(product.title)[0]
    return clipped(first if len(product.title) > _NAME and first.count(" ") > 1 else product.title, _NAME)


def spoken(attribute: str) -> str:
    return _SPOKEN.get(attribute, attribute).replace("_", " ")


def plural(noun: str) -> str:
    if (noun.endswith("s") and not noun.endswith("ss")) or noun.endswith(_UNCOUNTED):
        return noun
    if noun.endswith(("ss", "sh", "ch", "x")):
        return f"{noun}es"
    return re.sub(r"(?<=[^aeiou])y$", "ie", noun) + "s"


def money(amount: float, currency: str | None) -> str:
    number = f"{amount:,.2f}".removesuffix(".00")
    return f"{_SYMBOLS[currency]}{number}" if currency in _SYMBOLS else f"{number} {currency}"


def price_range(budget: Budget, currency: str | None) -> str:
    if budget.max is None:
        return f"over {money(budget.min or 0, currency)}"
    high = money(budget.max, currency)
    return f"{money(budget.min, currency)} to {high}" if budget.min else f"under {high}"


def describe(fact: Fact, currency: str | None = None) -> str:
    if fact.attribute == BUDGET:
        phrase = price_range(Budget.parse(fact.value), currency)
    elif fact.attribute in _PLAIN:
        phrase = f"\u201c{fact.value}\u201d" if fact.quoted and fact.attribute != CATEGORY else fact.value
    else:
        phrase = _PHRASES.get(fact.attribute, "{1} {0}").format(fact.value, fact.attribute)
    if fact.status is not Status.EXCLUDED:
        return phrase
    return f"no {phrase}" if fact.attribute in _PLAIN else f"not {phrase}"


def need_name(wishes: Wishes) -> str:
    kinds = [fact.value for fact in wishes.wanted(CATEGORY) if not fact.quoted]
    return f"the {listed(kinds, 'or')}" if kinds else "your other search"


def sought(wishes: Wishes, vocabulary: Vocabulary, currency: str | None) -> str:
    """The firm wishes as one plural phrase: "brown boots for women, with no leather"."""
    firm: dict[str, list[Fact]] = {}
    loose = False
    for fact in wishes.wanted():
        typed = fact.attribute != FEATURE or key(fact.value) in vocabulary.declared.get(FEATURE, ())
        if fact.attribute == TEXT or (fact.status is Status.SOFT and fact.attribute != CATEGORY):
            continue
        if fact.quoted or not (typed or quantities(fact.value)):
            loose = True
        else:
            firm.setdefault(fact.attribute, []).append(fact)

    def told(attribute: str, form: str = "{}", last: str = "or") -> str:
        return (
            form.format(listed(values, last))
            if (values := [f.value for f in firm.pop(attribute, [])])
            else ""
        )

    kind = listed([plural(fact.value) for fact in firm.pop(CATEGORY, [])], "or") or "things"
    features = [fact.value for fact in firm.pop(FEATURE, [])]
    before = [told("color"), told("style", last="and"), told("material"), kind]
    after = [
        told("audience", "for {}"),
        told("use_case", "for {}"),
        told(BRAND, "by {}"),
        told("size", "in size {}"),
    ]
    after += [f"({listed(features)})"] * bool(features)
    rest = [describe(fact, currency) for facts in firm.values() for fact in facts]
    if excluded := [fact for fact in wishes.having(Status.EXCLUDED) if fact.attribute != TEXT]:
        rest.append(listed([describe(fact, currency) for fact in excluded]))
        rest[-1] = f"with {rest[-1]}" if rest[-1].startswith("no ") else rest[-1]
    phrase = " ".join(
        filter(None, [*before, *after, "that fit" * (loose or (kind == "things" and not rest))])
    )
    return ", ".join([phrase, *rest])


def question_text(ask: Asked, state: State) -> str:
    things = [fact.value for fact in state.wanted(CATEGORY) if not fact.quoted][-1:]
    if ask.attribute == OPEN_QUESTION:
        return _OPEN[state.since(0) % len(_OPEN)] if state.wanted() else "What are you looking for?"
    name = ask.attribute.replace("_", " ")
    known, unknown = _QUESTIONS.get(
        ask.attribute, ("Which {name} should the {thing} have", "Which {name} do you need")
    )
    text = (known if things and known else unknown).format(thing="".join(things), name=name)
    return f"{text}: {listed(ask.options, 'or')}?" if ask.options else f"{text}?"


def readings_text(readings: Sequence[str]) -> str:
    quotations = [f"\u201c{reading}\u201d" for reading in readings]
    return f"Did you mean {listed(quotations, 'or')}?"


def contradiction_text(facts: Sequence[Fact]) -> str:
    values = listed([fact.value for fact in facts])
    return f"Earlier you ruled out {values}. Shall I include {'it' if len(facts) == 1 else 'them'} now?"
