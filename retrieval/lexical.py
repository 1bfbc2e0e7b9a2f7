"""The half of an index that needs only the listings' words: postings, measures, codes and spellings.

A second process writes it for a large catalog, while the first finds the facets. That is a plain command
and no `multiprocessing`, which would fork the caller's threads or run the caller's script again.
"""

import gc
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from shopwalker.retrieval.arrays import save
from shopwalker.retrieval.catalog import Catalog
from shopwalker.retrieval.codes import CodesWriter
from shopwalker.retrieval.measures import MeasuresWriter
from shopwalker.retrieval.postings import BREAK, PostingsWriter
from shopwalker.retrieval.product import Product
from shopwalker.retrieval.text import writing_phrases

LARGE = 10_000  # products


@contextmanager
def writing_lexical(folder: Path, products: Sequence[Product]) -> Iterator[None]:
    """When the block ends, this half is in the folder, which must hold the products already."""
    if len(products) <= LARGE:
        yield
    else:
        code = f"import sys, {__name__} as lexical; lexical.write_stored(sys.argv[1])"
        command = [sys.executable, "-P", "-c", code, str(folder)]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as second:
            try:
                yield
                if second.wait() == 0:
                    return
            finally:
                second.kill()
        # What stopped it will stop us too, with an error that the caller can read.
        shutil.rmtree(folder / "text", ignore_errors=True)
    _write(folder, products)


def write_stored(path: str) -> None:
    gc.disable()
    ends = np.load(Path(path, "product_ends.npy"))
    _write(Path(path), Catalog(Path(path, "products"), ends, [""] * (len(ends) - 1), ""))


def _write(folder: Path, products: Sequence[Product] | Catalog) -> None:
    measures, codes = MeasuresWriter(), CodesWriter()
    with writing_phrases(folder / "text") as keep:
        postings = PostingsWriter(keep)
        for row, product in enumerate(products):
            postings.add(row, product)
            measures.add(product)
            codes.add(row, product)
    least = 1 + (len(products) > LARGE) + len(products) // 100_000
    spellings = sorted(postings.spellings.items())
    common = {word: count for word, count in spellings if count >= least and word.isalpha() and word != BREAK}
    (folder / "spellings.json").write_text(json.dumps(common))
    for arrays in (measures.arrays, codes.arrays, postings.arrays):
        save(folder, arrays())
