"""Words for facts, prices and questions."""

import re
from collections.abc import Callable, Sequence
from itertools import permutations
from string import capwords

from shopwalker.retrieval.index import Index
from shopwalker.retrieval.product import Product
from shopwalker.retrieval.subjects import Subject
from shopwalker.state import Asked, Budget, Fact, State, Status, Vocabulary
from shopwalker.state.needs import Sought
from shopwalker.state.quantity import quantities
from shopwalker.state.schema import BRAND, BUDGET, CATEGORY, FEATURE, OPEN_QUESTION, TEXT
from shopwalker.state.words import key

_MOST_VALUES = 14
_NAME = 60  # characters
_TITLE_END = re.compile(r", | [-\u2013|] | \(")
_DANGLING = re.compile(r"(?:[ ,.&+-]| (?:and|with|for|in|of|by|the|to))+$", re.IGNORECASE)
_SPOKEN = {BUDGET: "price", "color": "colour", CATEGORY: "kind"}
_UNCOUNTED = (
    "wear",
    "ware",
    "ing",
    "jewelry",
    "jewellery",
    "furniture",
    "food",
    "rice",
    "coffee",
    "gear",
    "music",
    "luggage",
    "equipment",
    "stationery",
    "cutlery",
    "storage",
)
_COUNTED = ("lens", "ring", "earring", "keyring", "string", "spring", "swing", "sling", "stylus")
_SYMBOLS = {None: "$", "USD": "$", "GBP": "£", "EUR": "€"}
_PHRASES = {"size": "size {}", "use_case": "for {}", "audience": "for {}", "brand": "by {}"}
_AUDIENCES = {"men": "men", "women": "women", "kid": "kids"}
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
    """A long title is cut where a phrase ends, or else at a word that can end a name."""
    title = product.title
    if len(title) <= _NAME:
        return title.rstrip(".")
    ends = (end.start() for end in _TITLE_END.finditer(title, _NAME // 2, _NAME + 1))
    return _DANGLING.sub("", title[: next(ends, None) or title.rfind(" ", 1, _NAME + 1) % len(title)][:_NAME])


def spoken(attribute: str) -> str:
    return _SPOKEN.get(attribute, attribute).replace("_", " ")


def plural(noun: str) -> str:
    if noun.rpartition(" ")[2] in _COUNTED:
        return noun + ("es" if noun.endswith("s") else "s")
    if (noun.endswith("s") and not noun.endswith("ss")) or noun.endswith(_UNCOUNTED):
        return noun
    if noun.rpartition(" ")[2] == "mouse":
        return noun.removesuffix("mouse") + "mice"
    if noun.endswith(("arf", "elf", "knife")):
        return noun.rpartition("f")[0] + "ves"
    if noun.endswith(("ss", "sh", "ch", "x")):
        return f"{noun}es"
    return re.sub(r"(?<=[^aeiou])y$", "ie", noun) + "s"


def superlative(subject: Subject, end: int, rivals: int) -> str:
    """ "Is the lighter", or where English has no such word, "has the highest power"."""
    ways = subject.more if end > 0 else subject.less
    words = [word for word in ways if word.endswith("er" if rivals == 1 else "est") and word.isalpha()]
    return f"is the {words[0]}" if words else f"has the {'highest' if end > 0 else 'lowest'} {subject.name}"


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


def need_name(wishes: Sought) -> str:
    kinds = [fact.value for fact in wishes.wanted(CATEGORY) if not fact.quoted]
    return f"the {listed(kinds, 'or')}" if kinds else "your other search"


def brand_name(value: str, index: Index) -> str:
    """A brand in the shop's own capitals."""
    offers = index.facets.holders(BRAND, index.vocabulary.canonical(BRAND, value))[:1]
    own = (index.catalog.at(int(index.facets.rows[offer])).brand or "" for offer in offers)
    return next((brand for brand in own if key(brand) == key(value)), capwords(value))


def is_typed(fact: Fact, vocabulary: Vocabulary) -> bool:
    """Whether a wish has a known meaning. Loose words are not read back: they would only echo the shopper."""
    if fact.quoted or fact.attribute != FEATURE:
        return not fact.quoted and fact.attribute != TEXT
    return key(fact.value) in vocabulary.declared.get(FEATURE, ()) or bool(quantities(fact.value))


def is_firm(fact: Fact) -> bool:
    """Whether a product must bear out the wish to count as fitting."""
    return fact.status is Status.HARD and fact.attribute not in (TEXT, "style", "use_case")


def sought(wishes: Sought, index: Index, currency: str | None) -> str:
    """The firm wishes as one plural phrase: "brown boots for women, with no leather"."""
    firm = [fact for fact in wishes.wanted() if is_firm(fact) or fact.attribute == CATEGORY]
    vocabulary, kinds = index.vocabulary, wishes.wanted(CATEGORY)
    pairs = permutations(kinds, 2)
    broad = {kind for other, kind in pairs if vocabulary.narrows(CATEGORY, other.value, kind.value)}
    if 0 < len(broad) < len(kinds):
        firm = [fact for fact in firm if fact not in broad]
    typed = [fact for fact in firm if is_typed(fact, vocabulary)]
    bans = [fact for fact in wishes.having(Status.EXCLUDED) if fact.attribute != TEXT]
    banned = [describe(fact, currency) for fact in bans if fact.attribute not in (FEATURE, CATEGORY)]
    # These may be of any part of speech, and "with no inflatable" is no English.
    others_out = [f"\u201c{fact.value}\u201d" for fact in bans if fact.attribute in (FEATURE, CATEGORY)]
    if not firm and not bans:
        return ""
    attributes = {fact.attribute for fact in typed}

    def told(attribute: str, form: str, written: Callable[[str], str] = str) -> str:
        if attribute not in attributes:
            return ""
        values = [written(fact.value) for fact in typed if fact.attribute == attribute]
        return form.format(listed(values, "and" if attribute == FEATURE else "or"))

    parts = {
        "color": told("color", "{}"),
        "material": told("material", "{}"),
        CATEGORY: told(CATEGORY, "{}", plural) or "products",
        "audience": told(
            "audience", "for {}", lambda who: _AUDIENCES.get(vocabulary.canonical("audience", who), who)
        ),
        BRAND: told(BRAND, "by {}", lambda brand: brand_name(brand, index)),
        "size": told("size", "in size {}", lambda size: size.upper() if len(size) < 4 else size),
        FEATURE: told(FEATURE, "({})"),
    }
    others = (fact for fact in typed if fact.attribute not in parts)
    rest = [
        describe(f, currency) if f.attribute == BUDGET else f"({spoken(f.attribute)}: {f.value})"
        for f in others
    ]
    rest += ["with " * banned[0].startswith("no ") + listed(banned)] if banned else []
    said = [*parts.values(), ", ".join(rest), "as you described" * (len(typed) < len(firm))]
    return " ".join(filter(None, said)) + f", leaving out {listed(others_out)}" * bool(others_out)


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
