"""Tables and progress bars. The one module that knows rich."""

import re
import sys
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain(text: object) -> str:
    """A shopper's or a listing's text, with nothing in it that a terminal would obey."""
    return _CONTROL.sub("", str(text))


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """The items again, with a bar on standard error if that is a terminal."""
    if not (sys.stderr and sys.stderr.isatty()):
        return items
    from rich.console import Console
    from rich.progress import track

    return track(items, label, total=total, console=Console(stderr=True), transient=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], title: str | None = None) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in header:
        table.add_column(plain(name), overflow="fold")
    for row in rows:
        table.add_row(*map(plain, row))
    console = Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 160)
    if title:
        console.print(plain(title), style="bold")
    console.print(table)
    console.print()
