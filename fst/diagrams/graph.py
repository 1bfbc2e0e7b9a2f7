"""What a diagram shows, whatever its format."""

from collections.abc import Mapping
from enum import Enum, auto

from attrs import frozen


class Look(Enum):
    PLAIN = auto()
    START = auto()
    ALARM = auto()  # contradiction
    FAINT = auto()  # stands for several things
    MARKED = auto()  # taken by a conversation, or changed
    FORMER = auto()  # of the rules that are compared against
    RESTORED = auto()  # by an undo


@frozen
class Label:
    """Inputs that share their outputs. `note` says when a conversation took them, or that they changed, and
    `remarks` what moved and why. With `sent`, the outputs come first and become the inputs."""

    inputs: str
    outputs: str = ""
    note: str = ""
    remarks: tuple[str, ...] = ()
    look: Look = Look.PLAIN
    sent: bool = False


@frozen
class Node:
    name: str
    look: Look = Look.PLAIN
    lines: tuple[Label, ...] = ()


@frozen
class Edge:
    source: str
    target: str
    look: Look = Look.PLAIN
    lines: tuple[Label, ...] = ()


@frozen
class Graph:
    """The legend is the `reading` of its arrows and boxes, then the `meanings` of those looks that occur."""

    name: str
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    title: str
    reading: tuple[str, ...]
    meanings: Mapping[Look, str]

    @property
    def key(self) -> dict[Look, str]:
        parts: tuple[Node | Edge, ...] = (*self.nodes, *self.edges)
        used = {part.look for part in parts} | {line.look for part in parts for line in part.lines}
        return {look: meaning for look, meaning in self.meanings.items() if look in used}
