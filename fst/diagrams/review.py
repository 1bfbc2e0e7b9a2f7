"""One self-contained page from which a change of the rules can be approved."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from attrs import asdict, frozen

from shopwalker.fst import plain
from shopwalker.fst.changes import ChangedRow, Version, changed_attributes, changed_rows
from shopwalker.fst.diagrams import DIAGRAMS, draw
from shopwalker.fst.diagrams.trace import Path
from shopwalker.fst.laws import LAWS, Law
from shopwalker.fst.machines import MACHINES
from shopwalker.fst.report import STEP_ENDS, Counterexample, Difference, Report, moves, told
from shopwalker.fst.search import Watch
from shopwalker.fst.table import Row, Table, TableError
from shopwalker.fst.tables import Tables
from shopwalker.fst.tables_file import DEPENDENCIES
from shopwalker.fst.verifier import differences, verify
from shopwalker.state import EndOfMessage, Turn

Rehearse = Callable[[Counterexample, Tables], Sequence[str]]


class _Html(str):
    """Markup. Any other text is escaped on its way into a tag."""


def _tag(name: str, *parts: str, kind: str = "") -> _Html:
    inside = "".join(part if isinstance(part, _Html) else escape(part) for part in parts)
    return _Html(
        f"<{name}" + f' class="{kind}"' * bool(kind) + f">{inside}</{name}>" + "\n" * (name in _BLOCKS)
    )


_BLOCKS = ("section", "table", "tr", "p", "li", "details")


def _grid(header: Sequence[str], lines: Iterable[Sequence[str]], kind: str = "") -> _Html:
    rows = (_tag("tr", _tag("th", first), *(_tag("td", cell) for cell in cells)) for first, *cells in lines)
    head = _tag("thead", _tag("tr", *(_tag("th", name) for name in header)))
    return _tag("div", _tag("table", head, _tag("tbody", *rows), kind=kind), kind="wide")


@frozen
class _Verdicts:
    """`report` is of the laws that were left once the `broken` ones were set aside."""

    laws: Mapping[str, str]
    waived: tuple[str, ...]
    broken: Mapping[str, Counterexample]
    report: Report


def review(
    ours: Version,
    former: Version,
    *,
    names: Sequence[str] = DIAGRAMS,
    trace: Path | None = None,
    laws: Sequence[Law] = (),
    waive: Sequence[str] = (),
    quick: bool = True,
    watch: Watch | None = None,
    rehearse: Rehearse = lambda found, tables: (),
) -> str:
    """`rehearse` may give the lines of a real reply to a conversation, under some tables."""
    rows, attributes = (
        changed_rows(ours.tables, former.tables),
        changed_attributes(ours.schema, former.schema),
    )
    changed = {each.machine for each in rows} | ({DEPENDENCIES} if attributes else set())
    marked = changed | {fired.machine for _, fired in trace or () if not fired.idle}
    pictures = {name: _picture(name, ours, former, trace) for name in names}
    verdicts = _verdicts(ours, laws, waive, quick, watch)
    found = differences(ours, former, quick=quick, watch=watch)
    counts = [_count(len(rows), "row"), *[_count(len(attributes), "attribute")] * bool(attributes)]
    sections = {
        "What the shopper notices": [part for each in found for part in _difference(each, rehearse)]
        or [
            _tag(
                "p",
                "No conversation that was searched tells the two apart." if changed else "Nothing changed.",
            )
        ],
        "The changed rows": [_tag("p", _ROWS), *(part for each in rows for part in _row(each, ours, former))]
        * bool(rows),
        "The changed attributes": _attributes(ours, former) * bool(attributes),
        "The laws": list(_laws(verdicts, quick)),
        "The pictures": [
            *(picture for name, picture in pictures.items() if name in marked or not marked),
            *(
                _tag("details", _tag("summary", f"{name} (nothing marked)"), picture)
                for name, picture in pictures.items()
                if marked and name not in marked
            ),
        ],
    }
    body = [
        _tag("h1", "Review of a change to the dialogue's rules"),
        _tag(
            "p", f"Before: {former.name}. After: {ours.name}. Changed: {' and '.join(counts)}.", kind="quiet"
        ),
        *(_tag("p", gist, kind="gist") for each in found for gist in _gist(each)),
        *_summary(verdicts),
        *(_tag("section", _tag("h2", title), *parts) for title, parts in sections.items() if parts),
    ]
    page = files("shopwalker.fst.diagrams").joinpath("pages/review.html").read_text("utf-8")
    return Template(page).substitute(body="".join(body))


_ROWS = (
    "The assistant keeps what it knows in small machines, each of which is in one state at a time. A row "
    "says to which state a machine goes when it gets an input, and what else then happens."
)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _picture(name: str, ours: Version, former: Version, trace: Path | None) -> _Html:
    svg = draw(
        name,
        "svg",
        ours.tables,
        ours.schema,
        trace=trace,
        against=former.tables,
        against_schema=former.schema,
    )
    # Graphviz numbers each picture's parts alike, and titles them with its own names for them.
    svg = re.sub(r"<title>.*?</title>|<!--.*?-->|(?<=<g) id=\"\w+\"", "", svg[svg.index("<svg") :])
    return _tag("figure", _Html(svg.replace("<svg", f'<svg role="img" aria-label="The {name} diagram"', 1)))


def _state(table: Table, state: str, detail: str = "") -> _Html:
    like = table.likes.get(state)
    words = (
        f"the shop's own state, which counts as {like} ({plain.meaning(like)})"
        if like
        else plain.meaning(state)
    )
    return _tag("span", _tag("b", state), f" ({detail})" * bool(detail), _tag("small", words))


def _conversation(found: Counterexample) -> _Html:
    def message(turn: Turn) -> _Html:
        # An end is worth a word only where it is the point, or all that there is.
        point = turn == found.turns[-1] or len(turn.acts) < 2
        return _tag("li", " ".join(plain.gloss(act) for act in turn.acts if point or act != EndOfMessage()))

    acts = _tag(
        "details", _tag("summary", "as acts"), _tag("pre", "\n".join(told(found.turns))), kind="quiet"
    )
    return _tag("div", _tag("ol", *map(message, found.turns)), acts)


def _difference(found: Difference, rehearse: Rehearse) -> Iterator[_Html]:
    yield _tag("p", "This is the shortest conversation that tells the two apart:")
    yield _conversation(found.conversation)
    try:
        before, after = (
            found.theirs.fold(found.former.tables)[0],
            found.conversation.fold(found.ours.tables)[0],
        )
    except TableError as error:
        yield _tag("p", f"One side cannot finish it: {error}", kind="bad")
        return
    lines: list[Sequence[str]] = [
        (
            plain.subject(name),
            _state(found.former.tables[name[0]], was.state, was.detail),
            _state(found.ours.tables[name[0]], now.state, now.detail),
        )
        for name, (was, now) in moves(before, after).items()
    ]
    if not lines:
        was, now = (dict(_flat("state", asdict(state))) for state in (before, after))
        lines = [
            (key, was.get(key, "-"), now.get(key, "-")) for key in was | now if was.get(key) != now.get(key)
        ]
    replies = rehearse(found.theirs, found.former.tables), rehearse(found.conversation, found.ours.tables)
    if replies[0] != replies[1]:
        cells = (_tag("div", *reply[:1], *(_tag("small", line) for line in reply[1:])) for reply in replies)
        lines.append(("the reply, in the demo shop", *cells))
    yield _tag("p", "When it ends, this is where they differ:")
    yield _grid(("", "Before", "After"), lines, "sides")


def _gist(found: Difference) -> Iterator[str]:
    """The first difference in a sentence, if the states have one."""
    with suppress(TableError):
        before, after = (
            found.theirs.fold(found.former.tables)[0],
            found.conversation.fold(found.ours.tables)[0],
        )
        last = plain.gloss(found.conversation.acts[-1]).removesuffix(".")
        for name, (was, now) in list(moves(before, after).items())[:1]:
            former, present = (
                f"{each.state} ({plain.meaning(each.state) or 'a state of the shop itself'})"
                for each in (was, now)
            )
            when = f"When {last[0].lower()}{last[1:]}"
            yield f"{when}, {plain.subject(name)} now ends as {present}, not as {former}."


def _flat(name: str, data: Any) -> Iterator[tuple[str, str]]:
    if isinstance(data, dict | list | tuple):
        for key, part in data.items() if isinstance(data, dict) else enumerate(data, 1):
            yield from _flat(f"{name} {key}", part)
    else:
        yield name, str(data)


def _row(change: ChangedRow, ours: Version, former: Version) -> Iterator[_Html]:
    machine = MACHINES[change.machine]

    def side(row: Row | None, table: Table) -> tuple[str, str, str]:
        if row is None:
            return "There is no such row.", "", ""
        outputs = [
            _tag("div", _tag("b", name), _tag("small", machine.outputs[name].does)) for name in row.emit
        ]
        return _state(table, row.to), _tag("div", *outputs) if outputs else "nothing", row.why

    was, now = side(change.was, former.tables[machine.name]), side(change.now, ours.tables[machine.name])
    yield _tag(
        "h3",
        f'The {machine.name} machine: in the state "{change.cell.state}", on "{change.cell.input}"',
    )
    yield _grid(
        ("", "Before", "After"), zip(("Goes to", "Then also", "Reason"), was, now, strict=True), "sides"
    )


def _attributes(ours: Version, former: Version) -> list[_Html]:
    def said(outline: Any) -> str:
        if outline is None:
            return "There is no such attribute."
        kind, children = outline.cells
        return _tag("span", kind, _tag("small", f"replacing it forgets {children or 'nothing else'}"))

    lines = [
        (each.name, said(each.was), said(each.now)) for each in changed_attributes(ours.schema, former.schema)
    ]
    return [_grid(("Attribute", "Before", "After"), lines, "sides")]


def _verdicts(
    ours: Version, laws: Sequence[Law], waive: Sequence[str], quick: bool, watch: Watch | None
) -> _Verdicts:
    """A search ends at its first fault, so it is repeated without each law that breaks."""
    broken: dict[str, Counterexample] = {}
    while True:
        report = verify(
            ours.tables, ours.schema, laws=laws, waive=[*waive, *broken], quick=quick, watch=watch
        )
        if found := report.counterexample:
            broken |= dict.fromkeys(found.laws, found)
        if not found or STEP_ENDS in broken:
            words = {law.name: law.words for law in (*LAWS, *laws)} | dict(found.laws if found else {})
            return _Verdicts(words, tuple(waive), broken, report)


def _summary(verdicts: _Verdicts) -> Iterator[_Html]:
    report = verdicts.report
    problems = sum(map(len, report.problems.values()))
    faults = [
        *[f"{_count(len(verdicts.broken), 'law')} broken"] * bool(verdicts.broken),
        *[f"{_count(problems, 'fault')} in the tables"] * bool(problems),
    ]
    doubts = [
        *[f"{_count(len(verdicts.waived), 'law')} waived"] * bool(verdicts.waived),
        *[f"{_count(len(report.unchecked), 'row')} unchecked"] * bool(report.unchecked and not faults),
    ]
    verdict = "The check fails" if faults else f"All {len(report.laws)} laws in force hold"
    details = (
        f": {', '.join(faults + doubts)}." if faults else f", with {' and '.join(doubts)}." if doubts else "."
    )
    yield _tag("p", verdict, details, kind="verdict " + ("bad" if faults else "doubt" if doubts else "good"))
    stock = {law.name for law in LAWS}
    promises = {
        "This promise is broken": list(verdicts.broken),
        "This promise is given up": [name for name in verdicts.waived if name in verdicts.laws],
        "This promise is added": [name for name in report.laws if name not in stock],
    }
    items = (
        _tag("li", _tag("b", f"{title}: "), verdicts.laws[name])
        for title in promises
        for name in promises[title]
    )
    yield _tag("ul", *items)


def _laws(verdicts: _Verdicts, quick: bool) -> Iterator[_Html]:
    report, stock = verdicts.report, {law.name for law in LAWS}
    edges, more = sum(each.edges for each in report.searches), " (the quick search)" * quick
    yield _tag(
        "p",
        "A law is a promise that the rules must keep in every conversation. One that is waived was "
        f"set aside on purpose. The rest were tried at {edges:,} steps of made-up conversations{more}.",
    )
    for name, problems in report.problems.items():
        yield from (_tag("p", f"The {name} table: {problem}.", kind="bad") for problem in problems)
    for each in () if verdicts.broken else report.unchecked:
        yield _tag(
            "p", _tag("b", "Unchecked. "), f"{each}. Only your own reading vouches for it.", kind="doubt"
        )

    def line(name: str) -> tuple[str, str, str]:
        found, words = verdicts.broken.get(name), verdicts.laws[name]
        if found:
            return name, _tag("b", "broken", kind="bad"), _tag("div", words, _conversation(found))
        if name in verdicts.waived or report.counterexample:
            return (
                name,
                _tag("b", "waived" if name in verdicts.waived else "not reached", kind="doubt"),
                words,
            )
        return name, _tag("b", "holds" + " (added)" * (name not in stock), kind="good"), words

    header = ("Law", "Verdict", "In words")
    notable = [
        name for name in verdicts.laws if name in (*verdicts.broken, *verdicts.waived) or name not in stock
    ]
    if notable:
        yield _grid(header, map(line, notable))
    rest = [name for name in verdicts.laws if name not in notable]
    verdict = "were not reached" if report.counterexample else "hold"
    summary = _tag("summary", f"{'The other' if notable else 'All'} {len(rest)} laws {verdict}")
    yield _tag("details", summary, _grid(header, map(line, rest)))
