"""The half of an index that needs only the listings' words: postings, measures, codes, lines, spellings.

A second process writes it for a large catalog, while the first finds the facets. That is a plain command
and no `multiprocessing`, which would fork the caller's threads or run the caller's script again.
"""

import gc
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

import numpy as np

from shopwalker.retrieval.arrays import Array, batches, save
from shopwalker.retrieval.catalog import stored_products
from shopwalker.retrieval.codes import CodesWriter
from shopwalker.retrieval.measures import MeasuresWriter
from shopwalker.retrieval.postings import BREAK, PostingsWriter
from shopwalker.retrieval.product import Product
from shopwalker.retrieval.quotes import QuotesWriter
from shopwalker.retrieval.text import writing_phrases

LARGE = 10_000  # products


class _Writer(Protocol):
    def add(self, row: int, product: Product) -> None: ...
    def arrays(self) -> dict[str, Array]: ...


@contextmanager
def writing_lexical(folder: Path, count: int) -> Iterator[None]:
    """When the block ends, this half is in the folder, which must hold the products already."""
    if count <= LARGE:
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
    _write(folder)


def write_stored(path: str) -> None:
    gc.disable()
    _write(Path(path))


def _write(folder: Path) -> None:
    ends = np.load(folder / "product_ends.npy")
    count = len(ends) - 1
    writers: list[_Writer] = [MeasuresWriter(), CodesWriter(), QuotesWriter()]
    with writing_phrases(folder / "text") as keep:
        writers.append(postings := PostingsWriter(keep))
        for batch in batches(stored_products(folder / "products", ends)):
            for writer in writers:
                for row, product in batch:
                    writer.add(row, product)
    least = 1 + (count > LARGE) + count // 100_000
    counted = postings.spellings
    common = sorted(word for word in counted if counted[word] >= least and word.isalpha() and word != BREAK)
    (folder / "spellings.json").write_text(json.dumps({word: counted[word] for word in common}))
    counted.clear()
    while writers:  # each makes room for the next
        save(folder, writers.pop(0).arrays())
