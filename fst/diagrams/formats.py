"""A graph as Mermaid or DOT."""

import html
import json
import re
import textwrap
from collections import Counter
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
    Look.RESTORED: "#9333ea",
}
_FILL = {
    Look.PLAIN: "#eef2f7",
    Look.START: "#dcf5e3",
    Look.ALARM: "#fde2e2",
    Look.FAINT: "#ffffff",
    Look.MARKED: "#e3eefe",
    Look.FORMER: "#fff7ed",
}
_COLOR = {
    Look.START: "green",
    Look.ALARM: "red",
    Look.FAINT: "dashed gray",
    Look.MARKED: "blue",
    Look.FORMER: "dashed orange",
    Look.RESTORED: "dashed purple",
}
_GREEN = "#15803d"
_TABLE = '<table border="0" cellspacing="0" cellpadding="3">'
# Mermaid's default curve misses the points that its layout kept for labels, which then pile up.
_MERMAID_LAYOUT = {
    "flowchart": {"curve": "monotoneY", "nodeSpacing": 25, "rankSpacing": 25, "wrappingWidth": 700}
}
_DASHED = (Look.FAINT, Look.FORMER, Look.RESTORED)
_BOLD = (Look.ALARM, Look.MARKED, Look.FORMER, Look.RESTORED)
_ROOM = 0.22  # inches of a box's width for each arrow that meets it


def _lines(label: Label, width: int, escape: Callable[[str], str]) -> list[str]:
    """`[note] input / outputs` with the inputs in bold and broken only between names, then the remarks."""
    inputs = (f"[{label.note}] " * bool(label.note) + label.inputs).strip()
    if label.sent:
        text = f"{label.outputs} \u2192 {inputs}"
        start, end = len(text) - len(inputs), len(text)
    else:
        text = (" / " if label.inputs else " ").join(filter(None, (inputs, label.outputs)))
        start, end = 0, len(inputs)
    unbroken = re.sub(r"(?<![,/\]]) (?![(\u2192])", "\0", text)
    lines = []
    for line in textwrap.wrap(unbroken, width, break_long_words=False, break_on_hyphens=False):
        parts = line[:start], line[start:end], line[end:]
        head, bold, tail = (escape(part.replace("\0", " ")) for part in parts)
        lines.append(head + f"<b>{bold}</b>" * bool(bold) + tail)
        start, end = (max(0, at - len(line) - 1) for at in (start, end))
    remarks = (
        line for remark in label.remarks for line in textwrap.wrap(remark, width * 5 // 4, max_lines=6)
    )
    return lines + [f"<i>{escape(line)}</i>" for line in remarks]


def _printable(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text)


def mermaid(graph: Graph) -> str:
    def escape(text: str) -> str:
        # A schema's names are the user's text, and Mermaid would read markup in them.
        return re.sub(r"[^\w ,/()\[\]\u2192]", lambda found: f"#{ord(found[0])};", _printable(text))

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
    reading = (line.replace(", to its right,", "") for line in graph.reading)  # Mermaid writes on the arrow
    key = (f"{_COLOR[look]}: {meaning}" for look, meaning in graph.key.items())
    out.append(f'legend["{"<br>".join([f"<b>Legend. {graph.title}</b>", *reading, *key])}"]')
    out.append("style legend fill:#ffffff,stroke:#cbd5e1,color:#334155")
    for look in dict.fromkeys(node.look for node in graph.nodes):
        border = ",stroke-dasharray:4" * (look in _DASHED) + ",stroke-width:3px" * (look in _BOLD)
        out.append(
            f"classDef {look.name.lower()} fill:{_FILL[look]},stroke:{_INK[look]},color:#0f172a{border}"
        )
    for look in _BOLD:
        if places := [str(at) for at, edge in enumerate(graph.edges) if edge.look is look]:
            out.append(f"linkStyle {','.join(places)} stroke:{_INK[look]},stroke-width:3px")
    return "\n    ".join(out) + "\n"


def dot(graph: Graph) -> str:
    def escape(text: str) -> str:
        return html.escape(_printable(text)).replace("\\", "\\\\")  # Graphviz reads \N as the node's name

    def row(text: str, ink: str) -> str:
        return f'<tr><td align="left"><font color="{ink}">{text}</font></td></tr>'

    def labels(lines: tuple[Label, ...], look: Look, width: int) -> str:
        texts = (
            "".join(f'{line}<br align="left"/>' for line in _lines(each, width, escape)) for each in lines
        )
        inks = (_INK[look if each.look is Look.PLAIN else each.look] for each in lines)
        return "".join(map(row, texts, inks))

    def stroke(look: Look) -> str:
        return f'color="{_INK[look]}" penwidth={2.5 if look in _BOLD else 1}'

    legend = [row(f'<font point-size="15"><b>Legend. {graph.title}</b></font>', "#0f172a")]
    legend += [row(line, _INK[Look.PLAIN]) for line in graph.reading]
    for look, meaning in graph.key.items():
        legend.append(row(f"<b>{_COLOR[look]}</b>: {meaning}", _GREEN if look is Look.START else _INK[look]))
    box = f'<table border="1" color="#cbd5e1" cellborder="0" cellspacing="2">{"".join(legend)}</table>'
    ids = {node.name: f"n{at}" for at, node in enumerate(graph.nodes)}
    out = [
        f"digraph {graph.name} {{",
        'graph [bgcolor=white pad=0.2 nodesep=0.35 ranksep=0.4 fontname="Helvetica" fontsize=12 labeljust=l',
        f'    label=<{_TABLE}<tr><td height="16"></td></tr><tr><td>{box}</td></tr></table>>]',
        'node [shape=box fontname="Helvetica" fontsize=12 margin=0.08]',
        'edge [fontname="Helvetica" fontsize=12]',
    ]
    arrows = Counter(end for edge in graph.edges for end in (edge.source, edge.target))
    for node in graph.nodes:
        title = f'<tr><td><font point-size="18"><b>{escape(node.name)}</b></font></td></tr>'
        style = "rounded,filled" + ",dashed" * (node.look in _DASHED)
        out.append(
            f"{ids[node.name]} [label=<{_TABLE}{title}{labels(node.lines, Look.PLAIN, 2 * _WIDTH)}</table>> "
            f"width={_ROOM * arrows[node.name]:.2f} height={_ROOM * arrows[node.name] / 2:.2f} "
            f'style="{style}" fillcolor="{_FILL[node.look]}" '
            f"{stroke(node.look)}]"
        )
    for edge in graph.edges:
        label = (
            f"label=<{_TABLE}{labels(edge.lines, edge.look, _WIDTH)}</table>> " if edge.lines else "minlen=3 "
        )
        style = "dashed" if edge.look in _DASHED else "solid"
        out.append(f"{ids[edge.source]} -> {ids[edge.target]} [{label}style={style} {stroke(edge.look)}]")
    return "\n    ".join(out) + "\n}\n"
