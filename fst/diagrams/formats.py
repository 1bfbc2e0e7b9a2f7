"""A graph as Mermaid, DOT or SVG. The one module that knows pygraphviz."""

import html
import json
import re
import textwrap
from collections.abc import Callable

from shopwalker.fst.diagrams.graph import Graph, Label, Look

_WIDTH = 23  # characters in a line of a label
_INK = {
    Look.PLAIN: "#334155",
    Look.START: "#334155",
    Look.ALARM: "#c81e1e",
    Look.FAINT: "#64748b",
    Look.MARKED: "#0b63e5",
    Look.FORMER: "#b45309",
}
_FILL = {Look.PLAIN: "#eef2f7", Look.START: "#dcf5e3", Look.ALARM: "#fde2e2", Look.FAINT: "#ffffff"}
_TABLE = '<table border="0" cellspacing="0" cellpadding="3">'
# Mermaid's default curve misses the points that its layout kept for labels, which then pile up.
_MERMAID_LAYOUT = {
    "flowchart": {"curve": "monotoneY", "nodeSpacing": 25, "rankSpacing": 25, "wrappingWidth": 500}
}
_DASHED = (Look.FAINT, Look.FORMER)
_BOLD = (Look.ALARM, Look.MARKED)


def _lines(label: Label, width: int, escape: Callable[[str], str]) -> list[str]:
    """`[note] input / outputs` with the inputs in bold, broken only between names."""
    inputs = f"[{label.note}] " * bool(label.note) + label.inputs
    text = " / ".join(filter(None, (inputs, label.outputs)))
    unbroken = re.sub(r"(?<![,/\]]) (?!\()", "\0", text)
    lines, bold = [], len(inputs)
    for line in textwrap.wrap(unbroken, width, break_long_words=False, break_on_hyphens=False):
        head, tail = (escape(part.replace("\0", " ")) for part in (line[:bold], line[bold:]))
        lines.append(f"<b>{head}</b>{tail}" if head else tail)
        bold = max(0, bold - len(line) - 1)
    return lines


def mermaid(graph: Graph) -> str:
    def escape(text: str) -> str:
        # A schema's names are the user's text, and Mermaid would read markup in them.
        return re.sub(r"[^\w ,/()\[\]]", lambda found: f"#{ord(found[0])};", text)

    def labels(lines: tuple[Label, ...], width: int) -> list[str]:
        return [line for label in lines for line in _lines(label, width, escape)]

    ids = {node.name: f"n{at}" for at, node in enumerate(graph.nodes)}
    out = ["flowchart TB", f"%%{{init: {json.dumps(_MERMAID_LAYOUT)}}}%%"]
    for node in graph.nodes:
        body = "<br>".join([f"<big><b>{escape(node.name)}</b></big>", *labels(node.lines, 2 * _WIDTH)])
        out.append(f'{ids[node.name]}("{body}"):::{node.look.name.lower()}')
    for edge in graph.edges:
        arrow = "-.->" if edge.look in _DASHED else "-->"
        label = f'|"{"<br>".join(labels(edge.lines, _WIDTH))}"|' if edge.lines else ""
        out.append(f"{ids[edge.source]} {arrow}{label} {ids[edge.target]}")
    for look in dict.fromkeys(node.look for node in graph.nodes):
        border = ",stroke-dasharray:4" * (look in _DASHED) + ",stroke-width:3px" * (look in _BOLD)
        out.append(
            f"classDef {look.name.lower()} fill:{_FILL[look]},stroke:{_INK[look]},color:#0f172a{border}"
        )
    for look in (*_BOLD, Look.FORMER):
        if places := [str(at) for at, edge in enumerate(graph.edges) if edge.look is look]:
            out.append(f"linkStyle {','.join(places)} stroke:{_INK[look]},stroke-width:3px")
    return "\n    ".join(out) + "\n"


def dot(graph: Graph) -> str:
    def labels(lines: tuple[Label, ...], look: Look, width: int) -> str:
        out = ""
        for label in lines:
            noted = label.note and look is not Look.FORMER
            ink = _INK[Look.MARKED if noted else Look.PLAIN if look is Look.MARKED else look]
            parts = "".join(f'{line}<br align="left"/>' for line in _lines(label, width, html.escape))
            out += f'<tr><td align="left"><font color="{ink}">{parts}</font></td></tr>'
        return out

    def stroke(look: Look) -> str:
        return f'color="{_INK[look]}" penwidth={2.5 if look in _BOLD else 1}'

    ids = {node.name: f"n{at}" for at, node in enumerate(graph.nodes)}
    out = [
        f"digraph {graph.name} {{",
        "graph [bgcolor=white pad=0.2 nodesep=0.25 ranksep=0.2]",
        'node [shape=box fontname="Helvetica" fontsize=12 margin=0.08]',
        'edge [fontname="Helvetica" fontsize=12]',
    ]
    for node in graph.nodes:
        title = f'<tr><td><font point-size="18"><b>{html.escape(node.name)}</b></font></td></tr>'
        style = "rounded,filled" + ",dashed" * (node.look in _DASHED)
        out.append(
            f"{ids[node.name]} [label=<{_TABLE}{title}{labels(node.lines, Look.PLAIN, 2 * _WIDTH)}</table>> "
            f'style="{style}" fillcolor="{_FILL[node.look]}" {stroke(node.look)}]'
        )
    for edge in graph.edges:
        label = (
            f"label=<{_TABLE}{labels(edge.lines, edge.look, _WIDTH)}</table>> " if edge.lines else "minlen=4 "
        )
        style = "dashed" if edge.look in _DASHED else "solid"
        out.append(f"{ids[edge.source]} -> {ids[edge.target]} [{label}style={style} {stroke(edge.look)}]")
    return "\n    ".join(out) + "\n}\n"


def svg(graph: Graph) -> str:
    import pygraphviz  # type: ignore[import-untyped]

    drawing: bytes = pygraphviz.AGraph(string=dot(graph)).draw(format="svg", prog="dot")
    return drawing.decode()
