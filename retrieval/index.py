"""The index of some catalog files: built once, cached on disk, and shared read-only."""

import hashlib
import json
import time
from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from shopwalker import state
from shopwalker.retrieval.arrays import Lists, save
from shopwalker.retrieval.cache import cached, sources_of
from shopwalker.retrieval.card import CardModel, card_arrays, shelf
from shopwalker.retrieval.catalog import Catalog, write_products
from shopwalker.retrieval.codes import Codes
from shopwalker.retrieval.degrees import figures, in_order
from shopwalker.retrieval.facets import Facets, facet_arrays
from shopwalker.retrieval.files import CatalogError, FileReport, FileSettings, read_catalogs
from shopwalker.retrieval.garbage import uncollected
from shopwalker.retrieval.grades import Grade, Grader
from shopwalker.retrieval.kinds import ProductKinds
from shopwalker.retrieval.listing import boilerplate
from shopwalker.retrieval.measures import Measures
from shopwalker.retrieval.prices import moments, product_at
from shopwalker.retrieval.product import Product
from shopwalker.retrieval.quotes import Quotes
from shopwalker.retrieval.text import STOP, Phrases, stems
from shopwalker.retrieval.words import Words
from shopwalker.state import Fact, Schema, Vocabulary
from shopwalker.state.aspects import Degree
from shopwalker.state.codec import structure, unstructure
from shopwalker.state.schema import CATEGORY
from shopwalker.state.words import key

# Yields the items again, and may show under a label how far it is.
Progress = Callable[[Sequence[Any], str], Iterable[Any]]
# The code that decides what an index holds is its format: a release that changes it builds anew.
_FORMAT = (
    "arrays", "card", "catalog", "claims", "codes", "enrich", "facets", "index", "kinds", "lexical",
    "measures", "naming", "postings", "prices", "product", "prose", "quotes", "text", "titles", "files/*",
)  # fmt: skip
_WORDS = (
    "aspects.py", "kinds.py", "kinds.toml", "quantity.py", "subjects.toml", "units.py", "units.toml",
    "vocabulary.py", "words.py",
)  # fmt: skip
_NAMED = 6  # products that one name may bring up


class Index:
    def __init__(self, folder: Path, schema: Schema) -> None:
        data = json.loads((folder / "index.json").read_bytes())
        spellings = json.loads((folder / "spellings.json").read_bytes())
        arrays = {path.stem: np.asarray(np.load(path, mmap_mode="r")) for path in folder.glob("*.npy")}
        self.folder, self._reports = folder, data["reports"]
        # When prices change, and how many of those moments had passed at the build.
        self.moments, self.passed, self.content = data["moments"], data["passed"], data["content"]
        self.catalog = Catalog(folder / "products", arrays["product_ends"], data["ids"], data["digest"])
        self.ratings, self.popularity = arrays["ratings"], np.log1p(arrays["rating_counts"], dtype=np.float32)
        self.facets, self._codes = Facets(arrays, data), Codes(arrays)
        self.text = Words(arrays, Phrases(folder / "text"), spellings, len(self.catalog))
        shelved = Lists(arrays["shelf_starts"], arrays["shelf_rows"])
        self.shelves = {name: shelved[number] for number, name in enumerate(data["shelves"])}
        self.cards = CardModel(arrays, self.shelves)
        self.quotes = Quotes(arrays, self.shelves, self._nearest, self._declared)
        self.vocabulary = Vocabulary(
            schema,
            self.facets.counts,
            frequency=lru_cache(maxsize=1 << 13)(self._frequency),
            spellings=spellings,
            find_quotes=self.quotes.find,
            sold=lru_cache(maxsize=1 << 13)(self._sold),
            coded=self._coded,
            named=self._named,
            extreme=self._extreme,
            may_be=self._may_be,
            has_quote=lambda text: bool(self.quotes.exact(text)),
            together=lambda one, other: bool(len(self.text.holders(stems(f"{one} {other}")))),
        )
        self.kinds: ProductKinds = ProductKinds(arrays, data, self.vocabulary.kinds)
        self.grader = Grader(
            self.vocabulary, self.facets, self.kinds, self.text, Measures(arrays), self._codes, self.quotes
        )

    @property
    def reports(self) -> list[FileReport]:
        return [structure(report, FileReport) for report in self._reports]

    @cached_property
    def boilerplate(self) -> frozenset[str]:
        return boilerplate(self.catalog)

    def _frequency(self, word: str) -> int:
        def least(said: Sequence[str]) -> int:
            return min(map(self.text.frequency, said), default=0)

        return least(stems(word)) or max(map(least, self.text.respellings(word)), default=0)

    def _sold(self, phrase: str) -> int:
        return self.kinds.count(phrase)

    def _coded(self, text: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.catalog.ids[row] for row, _ in self._codes.holders(text)))

    def _named(self, phrase: str) -> tuple[str, ...]:
        """Where the name ends in a kind, the things of that kind come before those that are only for it."""
        for said in (stems(phrase), *self.text.respellings(phrase)):
            if len(rows := self.text.named([stem for stem in said if stem not in STOP], _NAMED * _NAMED)):
                own = (
                    rows[np.isin(rows, self.kinds.holders(phrase.rpartition(" ")[2]))]
                    if rows[1:].size
                    else rows
                )
                rows = (own if len(own) else rows)[:_NAMED]
                if phrase.isalnum() and not (phrase.isdecimal() or self.vocabulary.kinds.senses(phrase)):
                    # A model's name alone means the thing, which costs more than the spares that bear it.
                    rows = np.array(sorted(rows, key=lambda row: -(self.catalog.at(row).price or 0)))
                return tuple(self.catalog.ids[row] for row in rows)
        return ()

    def _may_be(self, id: str, phrase: str) -> bool:
        offers = self.facets.offers_of(np.array(self.catalog.rows([id]), np.intp))[0]
        return bool((self.grader.wanted(Fact(CATEGORY, phrase)).grades[offers] >= Grade.NEAR).any())

    def _extreme(self, ids: Sequence[str], degree: Degree) -> str | None:
        products = [self.catalog.at(row) for row in self.catalog.rows(ids)]
        stated = figures(products, degree)
        return products[in_order(stated, degree.end)[0]].id if any(stated) else None

    def _declared(self, phrase: str) -> bool:
        return bool(self.vocabulary.kinds.senses(phrase)) or any(
            key(phrase) in phrases for phrases in self.vocabulary.declared.values()
        )

    def _nearest(self, said: Sequence[str]) -> Iterable[Product]:
        return map(self.catalog.at, self.text.nearest(" ".join(said), 3))


@uncollected()
def open_index(paths: Sequence[Path], settings: FileSettings, schema: Schema, progress: Progress) -> Index:
    content = _content(paths)

    def build(folder: Path) -> None:
        now = time.time()
        products, reports = read_catalogs(paths, settings, now)
        if _content(paths) != content:
            raise CatalogError(f"{', '.join(map(str, paths))}: changed while it was being read; try again")
        _write(folder, products, schema, progress, _origin(content, reports, products, now))

    here = Path(__file__).parent
    code = [path for name in _FORMAT for path in sorted(here.glob(f"{name}.py"))]
    code += [Path(state.__file__).with_name(name) for name in _WORDS]
    name = _short(repr(([str(path.absolute()) for path in paths], settings, schema)))
    index = cached(name, _short(content + _content(code)), build, lambda folder: Index(folder, schema), paths)
    return current(index, progress)


def current(index: Index, progress: Progress) -> Index:
    """The index, or a new one if a sale has begun or ended. That reads no file, as it may have changed."""
    now, schema = time.time(), index.vocabulary.schema
    if (passed := bisect(index.moments, now)) == index.passed:
        return index

    @uncollected()
    def build(folder: Path) -> None:
        products = [product_at(product, now) for product in index.catalog]
        _write(folder, products, schema, progress, _origin(index.content, index.reports, products, now))

    name, _, version = index.folder.name.partition("-")
    version = _short(f"{version} {passed}")
    return cached(name, version, build, lambda folder: Index(folder, schema), sources_of(index.folder))


def _origin(content: str, reports: list[FileReport], products: list[Product], now: float) -> dict[str, Any]:
    changes = moments(variant for product in products for variant in product.variants)
    passed = bisect(changes, now)
    digest = hashlib.sha256(f"{content} {changes[passed - 1]}".encode()).hexdigest() if passed else content
    origin = {"content": content, "digest": digest, "reports": unstructure(reports)}
    return origin | {"moments": changes, "passed": passed}


def _short(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def _content(paths: Sequence[Path]) -> str:
    digests = []
    for path in paths:
        try:
            with path.open("rb") as file:
                digests.append(hashlib.file_digest(file, "sha256").hexdigest())
        except OSError as error:
            raise CatalogError(f"{path}: {error.strerror}") from error
    return digests[0] if len(digests) == 1 else hashlib.sha256("".join(digests).encode()).hexdigest()


def _write(
    folder: Path, products: list[Product], schema: Schema, progress: Progress, data: dict[str, Any]
) -> None:
    from shopwalker.retrieval.lexical import writing_lexical  # which a start from the cache does without

    np.save(folder / "product_ends.npy", write_products(folder / "products", products))
    with writing_lexical(folder, len(products)):
        shelves = defaultdict(list)
        for row, product in enumerate(products):
            shelves[shelf(product)].append(row)
        shelved = Lists.of(list(shelves.values()))
        data |= {"ids": [product.id for product in products], "shelves": list(shelves)}
        arrays = {
            "rating_counts": np.array([product.rating_count for product in products], np.float32),
            "ratings": np.array([product.rating or 0 for product in products], np.float32),
            "shelf_starts": shelved.starts,
            "shelf_rows": shelved.items,
        }
        save(folder, arrays | card_arrays(products))
        arrays, facets = facet_arrays(products, Vocabulary(schema), _draining(products, progress))
        save(folder, arrays)
        (folder / "index.json").write_text(json.dumps(data | facets))


def _draining(products: list[Product], progress: Progress) -> Iterator[Product]:
    """Empties the list as it goes, which makes room for the index."""
    products.reverse()
    for _ in progress(range(len(products)), "Indexing"):
        yield products.pop()
