"""How every check of the kit fails: with the law, and the least that it takes to break it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

Case = TypeVar("Case")
Part = TypeVar("Part")


class LawBroken(AssertionError):
    """`place` says where and how, and `conversation` holds the lines that lead there."""

    def __init__(self, law: str, words: str, place: str, conversation: Sequence[str] = ()) -> None:
        super().__init__(law, words, place, tuple(conversation))
        self.law, self.words, self.place, self.conversation = law, words, place, tuple(conversation)
        self.more: list[str] = []

    def __str__(self) -> str:
        told = ["\n  ".join(["The conversation:", *self.conversation])] * bool(self.conversation)
        return "\n".join([f"{self.law}: {self.words}", f"broken in {self.place}", *told, *self.more])


def shrunk(
    case: Case,
    failure: LawBroken,
    cuts: Callable[[Case], Iterable[Case]],
    check: Callable[[Case], object],
    alike: Callable[[LawBroken, LawBroken], bool] = lambda one, other: True,
) -> tuple[Case, LawBroken]:
    """Cut from a case until no cut fails `check` any more, or none in a way that is `alike`."""
    left = iter(cuts(case))
    while (cut := next(left, None)) is not None:
        try:
            check(cut)
        except LawBroken as again:
            if alike(again, failure):
                case, failure, left = cut, again, iter(cuts(cut))
    return case, failure


def less(parts: tuple[Part, ...], *lengths: int) -> Iterator[tuple[Part, ...]]:
    """The parts without each run of each of these lengths."""
    for length in lengths or (1,):
        yield from (parts[:at] + parts[at + length :] for at in range(len(parts) - length + 1))
