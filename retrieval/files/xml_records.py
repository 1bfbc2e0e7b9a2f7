"""The items of an RSS or Atom feed."""

from collections.abc import Iterator
from html.entities import html5
from io import BufferedIOBase
from typing import Any
from xml.parsers import expat

from attrs import define, field

from shopwalker.retrieval.files import limits
from shopwalker.retrieval.files.report import CatalogError
from shopwalker.retrieval.files.row import Record

_ITEMS = ("item", "entry", "product")
_PROSE = ("description", "summary")


@define
class _Element:
    tag: str
    name: str
    href: str
    text: list[str] = field(factory=list)
    children: dict[str, list[Any]] = field(factory=dict)

    def value(self) -> Any:
        if self.children:
            # Where an item has both, <g:title> comes last and so wins over <title>.
            tags = sorted(self.children.items(), key=lambda child: ":" in child[0])
            return {tag.rpartition(":")[2]: found[0] if len(found) == 1 else found for tag, found in tags}
        return "".join(self.text).strip() or self.href


def records(file: BufferedIOBase, encoding: str | None) -> Iterator[Record]:
    # Without namespaces, because many feeds use the g: prefix and forget to declare it.
    parser = expat.ParserCreate(encoding)
    # With a DTD that is never loaded, &nbsp; is reported as skipped instead of ending the parse.
    parser.UseForeignDTD(True)
    done: list[Record] = []
    opened: list[_Element] = []
    place, depth, offset = "line 1", 0, 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal place, depth, offset
        depth += 1
        if depth > limits.NESTING:
            raise limits.too_deep(f"line {parser.CurrentLineNumber}")
        name = tag.rpartition(":")[2].lower()
        if not opened:
            place, offset = f"line {parser.CurrentLineNumber}", parser.CurrentByteIndex
        if opened or name in _ITEMS:
            opened.append(_Element(tag, name, attributes.get("href", "")))

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        if not opened:
            return
        element = opened.pop()
        if not opened:
            done.append((place, element.value() if element.children else {}))
        elif any(outer.name in _PROSE for outer in opened):
            # Markup that the feed did not escape goes back into its description.
            opened[-1].text.append(f"<{element.name}>{''.join(element.text)}</{element.name}>")
        elif value := element.value():
            opened[-1].children.setdefault(element.tag, []).append(value)

    def characters(text: str) -> None:
        if opened:
            opened[-1].text.append(text)

    def refuse(name: str, *_: object) -> None:
        raise CatalogError(f"line {parser.CurrentLineNumber}: declares the entity {name!r}; none is expanded")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.EntityDeclHandler = characters, refuse
    parser.SkippedEntityHandler = lambda name, _: characters(html5.get(f"{name};", f"&{name};"))
    size = 0
    try:
        while block := file.read(1 << 16):
            size += len(block)
            parser.Parse(block, False)
            if size - offset > limits.ROW_CHARACTERS:
                raise limits.too_long(place)
            yield from done
            done.clear()
        parser.Parse(b"", True)
    except LookupError as error:
        raise CatalogError(f"line 1: {error}") from None
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise CatalogError(f"line {error.lineno}, column {error.offset + 1}: not XML: {cause}") from None
    yield from done
