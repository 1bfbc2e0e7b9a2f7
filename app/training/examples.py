"""The labelled examples, one a line: `@setting move/topic: words [stance role: mention] | …`."""

import re
from collections.abc import Iterator
from pathlib import Path

from attrs import evolve, frozen

from shopwalker.language.labels import TOPICS, Move, Role, Stance
from shopwalker.language.model import WEIGHTS

FILES = sorted(WEIGHTS.parents[1].glob("examples/*.txt"))
_SETTING = re.compile(r"start|offer|conflict|item|cart|variant|asked-[a-z]+|")


@frozen
class Piece:
    """A placeholder, with the words that it was written around, or else the plain text between two."""

    text: str
    role: Role = Role.NONE
    stance: Stance = Stance.WANT


@frozen
class Segment:
    move: Move
    topic: str
    pieces: tuple[Piece, ...]


@frozen
class Example:
    setting: str
    segments: tuple[Segment, ...]
    file: str = ""


def parse(line: str) -> Example:
    setting, _, rest = line[1:].partition(" ") if line.startswith("@") else ("", "", line)
    if not _SETTING.fullmatch(setting):
        raise ValueError(f"{setting!r} is not a setting")
    return Example(setting, tuple(map(_segment, rest.split(" | "))))


def _segment(written: str) -> Segment:
    label, _, text = written.partition(": ")
    name, _, topic = label.partition("/")
    if topic not in TOPICS.get(Move(name), ("",)):
        raise ValueError(f"{topic!r} is not a topic of {name}")
    parts = re.split(r"\[([^\[\]]+)\]", text)
    if not text or any("[" in part or "]" in part for part in parts):
        raise ValueError("there are no words, or a bracket has no partner")
    pieces = (_placeholder(part) if at % 2 else Piece(part) for at, part in enumerate(parts) if part)
    return Segment(Move(name), topic, tuple(pieces))


def _placeholder(written: str) -> Piece:
    labels, _, text = written.partition(": ") if ": " in written else ("", "", written)
    stance, role = Stance.WANT, Role.VALUE
    for label in labels.split():
        if label in list(Stance):
            stance = Stance(label)
        else:
            role = Role(label)
    return Piece(text, role, stance)


def load(path: Path) -> Iterator[Example]:
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        try:
            if line.strip() and not line.startswith("#"):
                yield evolve(parse(line.strip()), file=path.stem)
        except ValueError as error:
            raise ValueError(f"{path}, line {number}: {error}") from None
