"""Two to four products side by side, and a direct answer when one thing is asked of them."""

from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from shopwalker.policy.answers import EVERYTHING, PRICE, Answer, Answerer, Verdict, price_of
from shopwalker.policy.variants import in_order, option_values, variants_of
from shopwalker.policy.wording import clipped, listed, name_of, some, spoken
from shopwalker.retrieval.evidence import Evidence, evidence, measured
from shopwalker.retrieval.index import Index
from shopwalker.retrieval.listing import description, details, lines
from shopwalker.retrieval.materials import Materials
from shopwalker.retrieval.product import Product
from shopwalker.retrieval.subjects import Inquiry, subjects
from shopwalker.state import Act, Compare

MOST = 4
_CELL = 90  # characters
_MOST_ROWS = 12
_PHRASES = {
    "Price": "{1}",
    "Stock": "{1}",
    "Brand": "by {1}",
    "Colour": "in {1}",
    "Material": "{1}",
    "Count": "{1}",
    "Origin": "{1}",
    "Rating": "rated {1}",
    "Description": "\u201c{1}\u201d",
}
_GIST = 3  # the rows that a message puts into words


@frozen
class Contrast:
    """One value for each product; None where its listing doesn't say."""

    name: str
    values: tuple[str | None, ...]


@frozen
class Comparison:
    products: tuple[str, ...]
    titles: tuple[str, ...]
    rows: tuple[Contrast, ...]


@frozen
class Compared:
    comparison: Comparison
    answers: tuple[Answer, ...]
    text: str


def compared(products: Sequence[Product], index: Index, about: str = "", words: str = "") -> Compared:
    table = Comparison(
        tuple(p.id for p in products), tuple(p.title for p in products), tuple(_differences(products, index))
    )
    names = _names(products)
    gists = tuple(_gist(place, name, table) for place, name in enumerate(names))
    gist = " ".join(answer.text for answer in gists) if table.rows else "Their listings say the same."
    asking = _asking(products, index, about, words)
    if any(each.general for each in asking):
        return Compared(table, gists, gist)
    answers = [each.answer() for each in asking]
    silent = [place for place, answer in enumerate(answers) if answer.verdict is Verdict.UNKNOWN]
    if len(silent) == len(products):
        return Compared(table, (*answers, *gists), f"The listings don't say. Here is how they differ. {gist}")
    texts = [answer.text for place, answer in enumerate(answers) if place not in silent]
    if silent:
        texts.append(f"The listing doesn't say for {listed([names[place] for place in silent], 'or')}.")
    answers = [a if a.verdict is Verdict.UNKNOWN else evolve(a, verdict=Verdict.VALUE) for a in answers]
    text = _ranked(asking, names) or " ".join(texts)
    return Compared(table, (*answers, *(gists[place] for place in silent)), text)


def winner_first(act: Act, index: Index) -> Act:
    """After a comparison "it" means the first product, so "which is cheaper?" puts the cheaper first."""
    if not isinstance(act, Compare) or not all(id in index.catalog for id in act.products):
        return act
    ids = act.products[:MOST]
    asking = _asking([index.catalog[id] for id in ids], index, act.about, act.words)
    if not asking or not (end := asking[0].asked.end) or not (figures := _figures(asking)):
        return act
    ranked = sorted(ids, key=lambda id: -end * figures[ids.index(id)][0])
    return evolve(act, products=(*ranked, *act.products[MOST:]))


def _asking(products: Sequence[Product], index: Index, about: str, words: str) -> list[Answerer]:
    titles = " ".join(product.title for product in products)
    return [Answerer(product, index, about, words, beside=titles) for product in products]


def _names(products: Sequence[Product]) -> list[str]:
    """Products of one name are told apart by a variant, or else by their order."""
    names = [name_of(product) for product in products]
    if len(set(names)) == len(names):
        return names
    options = [option_values(variants_of(product)) for product in products]
    for option in options[0]:
        values = [some(each.get(option, [])) for each in options]
        if all(values) and len(set(values)) == len(values):
            return [f"{name} ({value})" for name, value in zip(names, values, strict=True)]
    return [f"{name} ({place})" for place, name in enumerate(names, 1)]


def _ranked(asking: Sequence[Answerer], names: Sequence[str]) -> str | None:
    """Which has the most or the least, if every listing gives a figure and they can be compared."""
    figures = _figures(asking)
    if not figures:
        return None
    end, shown = asking[0].asked.end, [text for _, text in figures]
    if len({round(amount, 6) for amount, _ in figures}) == 1:
        return f"They are the same: {shown[0]} each."
    order = sorted(range(len(names)), key=lambda place: -end * figures[place][0])
    if not end or figures[order[0]][0] == figures[order[1]][0]:
        return "; ".join(f"{names[place]}: {shown[place]}" for place in order) + "."
    best, *rest = order
    subject = asking[0].asked.subject
    ways = (subject.more if end > 0 else subject.less) if subject else ()
    degree = [word for word in ways if word.endswith("er" if len(rest) == 1 else "est") and word.isalpha()]
    wins = f"has the {'most' if end > 0 else 'least'}"
    if subject and not asking[0].asked.counted:
        wins = (
            f"is the {degree[0]}"
            if degree
            else f"has the {'highest' if end > 0 else 'lowest'} {subject.name}"
        )
    others = listed([f"{shown[place]} for {names[place]}" for place in rest])
    return f"{names[best]} {wins}: {shown[best]}, against {others}."


def _figures(asking: Sequence[Answerer]) -> list[tuple[float, str]] | None:
    products = [each.product for each in asking]
    if asking[0].about == PRICE:
        prices = [(p.price, price_of(variants_of(p), p)) for p in products]
        alike = len({product.currency for product in products}) == 1
        figures = [(price, text) for price, text in prices if alike and price is not None and text]
    elif asking[0].about == "rating":
        figures = [(p.rating, f"{p.rating:g} out of 5") for p in products if p.rating]
    else:
        found = [each.evidence() for each in asking]
        stated = [(f.measure.quantities, f.measured or "") for f in found if f and f.measure]
        unit = stated[0][0][0].unit if stated else ""
        figures = [
            ((low + high) / 2, text)
            for quantities, text in stated
            for each, low, high in quantities[0].ranges()
            if each == unit and len(quantities) == 1
        ]
    return figures if len(figures) == len(asking) else None


def _differences(products: Sequence[Product], index: Index) -> list[Contrast]:
    cells = [{name: clipped(v, _CELL) for name, v in _cells(product, index) if v} for product in products]
    rows = [
        Contrast(name, tuple(each.get(name) for each in cells))
        for name in dict.fromkeys(name for each in cells for name in each)
    ]
    differing = [row for row in rows if len({(value or "").casefold() for value in row.values}) > 1]
    return sorted(differing, key=lambda row: None in row.values)[:_MOST_ROWS]


def _cells(product: Product, index: Index) -> Iterator[tuple[str, str | None]]:
    variants, own = variants_of(product), [*lines(product), product.title]
    yield "Price", price_of(variants, product)
    yield "Stock", "in stock" if any(variant.in_stock for variant in variants) else "sold out"
    yield "Brand", product.brand
    materials = Materials(product, index.vocabulary)
    if statement := materials.statement():
        plain = statement.whole and len(statement.line) <= _CELL // 2 and statement.line != product.title
        yield "Material", _value(statement) if plain else ", ".join(materials.named(statement.line))
    told = set()
    for subject in subjects().values():
        found = measured(own, subject) if subject.units and subject.compared else None
        if found and found.measure and (found.line, found.measure) not in told:
            told.add((found.line, found.measure))
            yield subject.name.capitalize(), found.measured
    for name, values in option_values([v for v in variants if v.in_stock] or variants).items():
        yield spoken(name.lower()).capitalize(), ", ".join(in_order(values, index.vocabulary))
    yield "Rating", f"{product.rating:g} out of 5" if product.rating else None
    origin = evidence(product, Inquiry(subjects()["origin"]), index)
    yield "Origin", _value(origin) if origin and len(origin.line) <= _CELL // 2 else None
    yield from (
        (spoken(name.lower()).capitalize(), value) for name, value in details(product, codes=False).items()
    )
    yield "Description", next((s for s in description(product, index.boilerplate) if s.count(" ") > 3), None)


def _value(found: Evidence) -> str:
    return found.line.rpartition(": ")[2].rstrip(".")


def _gist(place: int, name: str, table: Comparison) -> Answer:
    rows = [row for row in table.rows if row.name != "Description"][:_GIST] or table.rows
    told = [
        _PHRASES.get(row.name, "{0} {1}").format(row.name.lower(), value)
        for row in rows
        if (value := row.values[place])
    ]
    text = f"{name}: {'; '.join(told).rstrip('.') or 'the listing says no more'}."
    return Answer(table.products[place], EVERYTHING, Verdict.VALUE, text)
