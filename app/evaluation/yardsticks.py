"""Plain searches of titles, to time a keyword query against. The one module that knows bm25s."""

import gzip
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from shopwalker.extras import needs
from shopwalker.retrieval.text import STOP, Phrases, stems, writing_phrases

_PAGE = 10


def read_queries(path: Path) -> list[str]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as lines:
        rows = [json.loads(line) for line in lines if line.strip()]
    if not rows or not all(isinstance(row, dict) and isinstance(row.get("query"), str) for row in rows):
        raise ValueError(f'{path}: each line must be an object with a text "query"')
    return [row["query"] for row in rows]


@contextmanager
def yardsticks(titles: Sequence[str]) -> Iterator[dict[str, Callable[[str], list[str]]]]:
    """Searches by name. Each gives the best ten titles, and parts and stems words as the engine does."""
    with needs("speed"):
        import bm25s  # type: ignore[import-untyped]

    def terms(text: str) -> list[str]:
        return [stem for stem in stems.__wrapped__(text) if stem not in STOP]

    documents, count = list(map(terms, titles)), min(_PAGE, len(titles))
    sparse = bm25s.BM25()
    sparse.index(documents, show_progress=False)

    def by_bm25s(query: str) -> list[str]:
        rows = sparse.retrieve([terms(query)], k=count, show_progress=False, return_as="documents")[0]
        return [titles[row] for row in rows]

    with TemporaryDirectory() as folder:
        with writing_phrases(Path(folder, "text")) as keep:
            for row, document in enumerate(documents):
                keep(row, " ".join(document))
        tantivy = Phrases(Path(folder, "text"))
        yield {
            "Tantivy alone": lambda query: [titles[row] for row in tantivy.best(terms(query), count)],
            "bm25s": by_bm25s,
        }
