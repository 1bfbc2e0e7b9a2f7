"""What to say when an optional part is used without its extra."""

from collections.abc import Iterator
from contextlib import contextmanager


class MissingExtra(ImportError):
    pass


@contextmanager
def needs(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        command = f'pip install ".[{extra}]"'
        raise MissingExtra(
            f"this needs the extra '{extra}' ({error.name} is missing): in Shopwalker's folder, run {command}"
        ) from error
