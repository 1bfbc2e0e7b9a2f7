"""A graph as SVG or PNG. The one module that knows pygraphviz.

Graphviz aims every arrow at the middle of its box, so those from one side land on one spot. The picture is
therefore laid out first, and drawn once their ends have been moved apart. Points are complex numbers.
"""

import cmath
from collections import defaultdict
from typing import Any

from attrs import frozen

from shopwalker.fst.diagrams.formats import dot
from shopwalker.fst.diagrams.graph import Graph

GAP = 17.0  # points between the ends of two arrows, along a box's border
_INCH = 72
_AWAY = 70  # points from the box at which an arrow's side is judged


@frozen
class _Border:
    """A place on it is the distance anticlockwise from the bottom left corner."""

    corner: complex
    width: float
    height: float

    @property
    def length(self) -> float:
        return 2 * (self.width + self.height)

    def point(self, place: float) -> complex:
        point, place = self.corner, place % self.length
        for way, side in zip((1, 1j, -1, -1j), (self.width, self.height) * 2, strict=True):
            point, place = point + way * min(place, side), max(0.0, place - side)
        return point

    def place(self, point: complex) -> float:
        return min(range(round(self.length)), key=lambda place: abs(self.point(place) - point))


@frozen
class _End:
    """One end of an arrow. Its `points` run outwards in this `order`, and the first few are `moving`."""

    points: list[complex]
    order: range
    moving: int

    def at(self, index: int) -> complex:
        return self.points[self.order[index]]

    def shift(self, by: complex) -> None:
        for index in self.order[: self.moving]:
            self.points[index] += by


def picture(graph: Graph, format: str) -> bytes:
    import pygraphviz  # type: ignore[import-untyped]

    laid = pygraphviz.AGraph(string=dot(graph))
    laid.layout(prog="dot")
    arrows, ends = [], defaultdict(list)
    for edge in laid.edges():
        tip, *curve = (_point(each) for each in edge.attr["pos"].removeprefix("e,").split())
        points = [*curve, tip]
        arrows.append((edge, points))
        ends[edge[0]].append(_End(points, range(len(points)), 2))
        ends[edge[1]].append(_End(points, range(len(points))[::-1], 3))
    for name, meeting in ends.items():
        _spread(_border(laid.get_node(name).attr), meeting)
    for edge, (*curve, tip) in arrows:
        edge.attr["pos"] = "e," + " ".join(f"{point.real:.2f},{point.imag:.2f}" for point in (tip, *curve))
    drawing: bytes = laid.draw(format=format)
    return drawing


def _point(text: str) -> complex:
    return complex(*map(float, text.split(",")))


def _border(node: Any) -> _Border:
    width, height = (float(node[side]) * _INCH for side in ("width", "height"))
    return _Border(_point(node["pos"]) - complex(width, height) / 2, width, height)


def _spread(border: _Border, ends: list[_End]) -> None:
    middle = border.corner + complex(border.width, border.height) / 2

    def side(end: _End) -> float:
        """Of two that land close together, each keeps to the side that it comes from."""
        points = map(end.at, range(len(end.points)))
        far = next((point for point in points if abs(point - end.at(0)) > _AWAY), end.at(-1))
        return border.place(end.at(0)) + 3 * GAP * cmath.phase((far - middle) / (end.at(0) - middle))

    ends.sort(key=side)
    places = sorted(border.place(end.at(0)) for end in ends)
    for _ in range(100 * (len(ends) > 1)):
        for at in range(len(ends)):
            short = max(0.0, GAP - (places[at] - places[at - 1] + border.length * (at == 0))) / 2
            places[at - 1], places[at] = places[at - 1] - short, places[at] + short
    for end, place in zip(ends, places, strict=True):
        end.shift(border.point(place) - border.point(border.place(end.at(0))))
