"""Two vectors for each product, what it is and what it is like, cached beside the index."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from shopwalker.retrieval.arrays import Array, digest
from shopwalker.retrieval.cache import cached, sources_of
from shopwalker.retrieval.index import Index, Progress
from shopwalker.retrieval.product import Product

Embed = Callable[[str], Array]
# From all texts, the places of a sample of them and the sample's vectors, a vector for each text.
Estimate = Callable[[Sequence[str], Sequence[int], Array], Array]
SAMPLE = 5000
_FILE, _PRODUCTS = "vectors.npz", "products.npy"
_CHUNK = 64
_PURPOSE = re.compile(r"\s(?:for|fits|compatible with)(?:\s+[^\s,;:|()]+){1,4}", re.IGNORECASE)


def what_it_is(product: Product) -> str:
    """The title without what the thing is for, and its shelf: a case for a watch is to be no watch."""
    return ". ".join([_cut(_PURPOSE.sub("", product.title), 24), *product.categories[-1:]])


def what_it_is_like(product: Product) -> str:
    """The start of each feature and of the description, after as much of the title as there is room for."""
    features = (_cut(feature, 10) for feature in product.features)
    prose = _cut(". ".join([*features, *product.description]), 30)
    return ". ".join(filter(None, [_cut(product.title, 36 - len(prose.split())), prose]))


def open_vectors(
    index: Index, model: str, embed: Embed, prefix: str, progress: Progress, estimate: Estimate | None = None
) -> Array:
    """An array of products, views and dimensions. `model` is a digest of what `embed` computes.

    With `estimate`, only a sample of the products is embedded.
    """

    def build(folder: Path) -> None:
        ids = index.catalog.ids
        views = [[prefix + view(p) for p in index.catalog] for view in (what_it_is, what_it_is_like)]
        # Chosen by id, so that the next export has nearly the same sample.
        rows = sorted(range(len(ids)), key=lambda row: digest(ids[row]))[:SAMPLE] if estimate else None
        texts = [view[row] for view in views for row in rows or range(len(ids))]
        keys = [digest(text) for text in texts]
        known = dict(_earlier(folder.parent.glob(f"vectors-{model}-*/{_FILE}"), set(keys)))
        new = [(key, text) for key, text in dict(zip(keys, texts, strict=True)).items() if key not in known]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for start in progress(range(0, len(new), _CHUNK), "Embedding"):
                chunk = dict(new[start : start + _CHUNK])
                known.update(zip(chunk, pool.map(embed, chunk.values()), strict=True))
        vectors = np.array([known[key] for key in keys], np.float16)
        np.savez(folder / _FILE, keys=np.array(keys, np.uint64), vectors=vectors)
        by_view = np.split(vectors, len(views))
        if estimate and rows:
            by_view = [estimate(view, rows, own) for view, own in zip(views, by_view, strict=True)]
        np.save(folder / _PRODUCTS, np.stack(by_view, axis=1))

    version = digest(f"{index.folder.name} {prefix} {bool(estimate)} {Path(__file__).read_text('utf-8')}")
    name = f"vectors-{model}-{index.folder.name.partition('-')[0]}"
    return cached(name, f"{version:016x}", build, _load, sources_of(index.folder))


def _load(folder: Path) -> Array:
    return np.asarray(np.load(folder / _PRODUCTS))


def _earlier(files: Iterable[Path], wanted: set[int]) -> Iterator[tuple[int, Array]]:
    """The vectors of texts that were embedded before, so that a change of prices or stock embeds nothing."""
    for file in files:
        with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile), np.load(file) as stored:
            if not wanted.isdisjoint(keys := stored["keys"].tolist()):
                yield from (each for each in zip(keys, stored["vectors"], strict=True) if each[0] in wanted)


def _cut(text: str, count: int) -> str:
    return " ".join(text.split(maxsplit=count)[:count])
