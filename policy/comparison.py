"""Two to four products side by side, and a direct answer when one thing is asked of them."""

from collections.abc import Iterator, Sequence
from math import isclose

from attrs import evolve, frozen

from shopwalker.policy.answers import EVERYTHING, PRICE, Answer, Answerer, Verdict, price_of
from shopwalker.policy.variants import option_values, sorted_values, variants_of
from shopwalker.policy.wording import clipped, listed, name_of, quoted, some, spoken, superlative
from shopwalker.retrieval.citation import Evidence
from shopwalker.retrieval.degrees import Figure, comparable, in_order
from shopwalker.retrieval.evidence import evidence
from shopwalker.retrieval.figures import measured
from shopwalker.retrieval.index import Index
from shopwalker.retrieval.listing import description, details, titled_lines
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
        if all(answer.source for answer in answers):
            near = " ".join(
                f"{name}: {quoted(a.source or '')}" for name, a in zip(names, answers, strict=True)
            )
            return Compared(table, (*answers, *gists), f"The listings don't say outright. {near}")
        return Compared(table, (*answers, *gists), f"The listings don't say. Here is how they differ. {gist}")
    texts = [answer.text for place, answer in enumerate(answers) if place not in silent]
    if any(borne := [_bears_out(each) for each in asking]):  # a line that only shares a word is no rival
        texts = [a.text for a, own in zip(answers, borne, strict=True) if own or a.text.startswith("No,")]
        silent = [place for place, answer in enumerate(answers) if answer.text not in texts]
    answers = [a if a.verdict is Verdict.UNKNOWN else evolve(a, verdict=Verdict.VALUE) for a in answers]
    text = _ranked(asking, names) or " ".join(texts) + _silent([names[place] for place in silent])
    return Compared(table, (*answers, *(gists[place] for place in silent)), text)


def winner_first(act: Act, index: Index) -> Act:
    """After a comparison "it" means the first product, so the one that the question singles out goes first.

    Of a whole page, only those that come closest to winning are then compared.
    """
    if (
        not isinstance(act, Compare)
        or not act.products
        or not all(id in index.catalog for id in act.products)
    ):
        return act
    asking = _asking([index.catalog[id] for id in act.products], index, act.about, act.words)
    if asking[0].general:
        return act
    if (end := asking[0].asked.end) and any(stated := _figures(asking)):
        order = in_order(stated, end)
    elif not all(borne := [_bears_out(each) for each in asking]) and any(borne):
        order = sorted(range(len(borne)), key=lambda place: not borne[place])
    else:
        return act
    return evolve(act, products=tuple(act.products[place] for place in order[:MOST]))


def _bears_out(asking: Answerer) -> bool:
    found = asking.evidence()
    return bool(found and found.whole and found.focus and not found.denies)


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
    """Which has the most or the least, if two or more listings give figures that can be compared."""
    stated, end = _figures(asking), asking[0].asked.end
    told = [(names[place], figure) for place in in_order(stated, end) if (figure := stated[place])]
    if len(told) < 2:
        return None
    silent = _silent([name for name, figure in zip(names, stated, strict=True) if not figure])
    (name, best), *rest = told
    if all(isclose(figure.amount, best.amount) for _, figure in rest) and not silent:
        return f"They are the same: {best.text} each."
    if not end or isclose(best.amount, rest[0][1].amount):
        return "; ".join(f"{name}: {figure.text}" for name, figure in told) + f".{silent}"
    subject = asking[0].asked.subject
    most = f"has the {'most' if end > 0 else 'least'}"
    wins = superlative(subject, end, len(rest)) if subject and not asking[0].asked.counted else most
    others = listed([f"{figure.text} for {name}" for name, figure in rest])
    return f"{name} {wins}: {best.text}, against {others}.{silent}"


def _silent(names: Sequence[str]) -> str:
    return f" The listing doesn't say for {listed(names, 'or')}." if names else ""


def _figures(asking: Sequence[Answerer]) -> list[Figure | None]:
    products = [each.product for each in asking]
    if asking[0].about == PRICE:
        alike = len({product.currency for product in products}) == 1
        prices = ((p.price, price_of(variants_of(p), p)) for p in products)
        return [
            Figure(price, text) if alike and price is not None and text else None for price, text in prices
        ]
    if asking[0].about == "rating":
        return [Figure(p.rating, f"{p.rating:g} out of 5") if p.rating else None for p in products]
    return comparable([each.evidence() for each in asking])


def _differences(products: Sequence[Product], index: Index) -> list[Contrast]:
    cells = [{name: clipped(v, _CELL) for name, v in _cells(product, index) if v} for product in products]
    rows = [
        Contrast(name, tuple(each.get(name) for each in cells))
        for name in dict.fromkeys(name for each in cells for name in each)
    ]
    differing = [row for row in rows if len({(value or "").casefold() for value in row.values}) > 1]
    return sorted(differing, key=lambda row: None in row.values)[:_MOST_ROWS]


def _cells(product: Product, index: Index) -> Iterator[tuple[str, str | None]]:
    variants, own = variants_of(product), titled_lines(product)
    yield "Price", price_of(variants, product)
    yield "Stock", "in stock" if any(variant.in_stock for variant in variants) else "sold out"
    yield "Brand", product.brand
    materials = Materials(product, index.vocabulary)
    if statement := materials.statement():
        plain = statement.whole and len(statement.line) <= _CELL // 2 and statement.line != product.title
        yield "Material", _value(statement) if plain else ", ".join(materials.held(statement.line))
    told = set()
    for subject in subjects().values():
        found = measured(own, subject) if subject.units and subject.compared else None
        if found and found.measure and (found.line, found.measure) not in told:
            told.add((found.line, found.measure))
            yield subject.name.capitalize(), found.measured
    for name, values in option_values([v for v in variants if v.in_stock] or variants).items():
        yield spoken(name.lower()).capitalize(), ", ".join(sorted_values(values, index.vocabulary))
    yield "Rating", f"{product.rating:g} out of 5" if product.rating else None
    origin = evidence(product, Inquiry(subjects()["origin"]), index.text)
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
