"""Words for facts, prices and questions."""

from collections.abc import Sequence

from shopwalker.state import Asked, Budget, Fact, State, Status
from shopwalker.state.schema import BUDGET, CATEGORY, OPEN_QUESTION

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


def contradiction_text(facts: Sequence[Fact]) -> str:
    values = listed([fact.value for fact in facts])
    return f"Earlier you ruled out {values}. Shall I include {'it' if len(facts) == 1 else 'them'} now?"
