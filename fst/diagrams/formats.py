"""A graph as Mermaid, DOT or SVG. The one module that knows pygraphviz."""

import html
import re
import textwrap

from shopwalker.fst.diagrams.graph import Graph, Label, Look

_WIDTH = 30  # characters in a line of a label
_INK = {
    Look.PLAIN: "#334155",
    Look.START: "#334155",
    Look.ALARM: "#c81e1e",
    Look.FAINT: "#64748b",
    Look.MARKED: "#0b63e5",
    Look.FORMER: "#b45309",
}
_FILL = {Look.PLAIN: "#eef2f7", Look.START: "#dcf5e3", Look.ALARM: "#fde2e2", Look.FAINT: "#ffffff"}
_DASHED = (Look.FAINT, Look.FORMER)
_BOLD = (Look.ALARM, Look.MARKED)


def _wrapped(label: Label) -> list[str]:
    """`[note] input / outputs`, broken only between names."""
    text = f"[{label.note}] " * bool(label.note) + label.inputs + f" / {label.outputs}" * bool(label.outputs)
    unbroken = re.sub(r"(?<![,/\]]) ", "\0", text)
    lines = textwrap.wrap(unbroken, _WIDTH, subsequent_indent="\xa0\xa0", break_long_words=False)
    return [line.replace("\0", " ") for line in lines]


def mermaid(graph: Graph) -> str:
    def text(lines: list[str]) -> str:
        # A schema's names are the user's text, and Mermaid would read markup in them.
        plain = (re.sub(r"[^\w ,/()\[\]]", lambda c: f"#{ord(c[0])};", line.strip()) for line in lines)
        return "<br>".join(plain)

    def labels(lines: tuple[Label, ...]) -> list[str]:
        return [part for label in lines for part in _wrapped(label)]

    ids = {node.name: f"n{at}" for at, node in enumerate(graph.nodes)}
    out = [f"flowchart {_direction(graph)}"]
    for node in graph.nodes:
        body = "<br>".join([f"<b>{text([node.name])}</b>", *filter(None, [text(labels(node.lines))])])
        out.append(f'{ids[node.name]}("{body}"):::{node.look.name.lower()}')
    for edge in graph.edges:
        arrow = "-.->" if edge.look in _DASHED else "-->"
        label = f'|"{text(labels(edge.lines))}"|' if edge.lines else ""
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
    def labels(lines: tuple[Label, ...], look: Look) -> str:
        out = ""
        for label in lines:
            noted = label.note and look is not Look.FORMER
            ink = _INK[Look.MARKED if noted else Look.PLAIN if look is Look.MARKED else look]
            parts = "".join(f'{html.escape(part)}<br align="left"/>' for part in _wrapped(label))
            out += f'<font color="{ink}">{parts}</font>'
        return out

    def stroke(look: Look) -> str:
        return f'color="{_INK[look]}" penwidth={2.5 if look in _BOLD else 1}'

    ids = {node.name: f"n{at}" for at, node in enumerate(graph.nodes)}
    out = [
        f"digraph {graph.name} {{",
        f'graph [rankdir={_direction(graph)} bgcolor=white pad=0.2 nodesep=0.3 ranksep=0.35 tooltip="{graph.name}"]',
        'node [shape=box fontname="Helvetica" fontsize=12 margin="0.2,0.1"]',
        'edge [fontname="Helvetica" fontsize=12]',
    ]
    for node in graph.nodes:
        title = f'<font point-size="17"><b>{html.escape(node.name)}</b></font><br/>'
        style = "rounded,filled" + ",dashed" * (node.look in _DASHED)
        out.append(
            f"{ids[node.name]} [label=<{title}{labels(node.lines, Look.PLAIN)}> "
            f'style="{style}" fillcolor="{_FILL[node.look]}" {stroke(node.look)}]'
        )
    for edge in graph.edges:
        label = f"label=<{labels(edge.lines, edge.look)}> " if edge.lines else ""
        style = "dashed" if edge.look in _DASHED else "solid"
        out.append(f"{ids[edge.source]} -> {ids[edge.target]} [{label}style={style} {stroke(edge.look)}]")
    return "\n    ".join(out) + "\n}\n"


def svg(graph: Graph) -> str:
    import pygraphviz

    drawing: bytes = pygraphviz.AGraph(string=dot(graph)).draw(format="svg", prog="dot")
    return drawing.decode()


def _direction(graph: Graph) -> str:
    return "TB" if any(edge.lines for edge in graph.edges) else "LR"
