"""Cells as clean text, and HTML as lines."""

import re
import unicodedata
from functools import lru_cache
from html import unescape
from html.parser import HTMLParser

_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b\ufeff]")
_ENTITY = re.compile(r"&#?\w{1,30};")
_NO_TAG = re.compile(r"<(?!!--|[!?][^<>\[]*>|/?[A-Za-z][\w:-]*(?:[\s/][^<>]*)?>)")
# CDATA marks and the conditions that Word leaves, on some of which the parser raises.
_MARKED = re.compile(r"<!\[CDATA\[|\]\]>|<!\[[^<>]*\]>")
_BULLET = re.compile(r"[-*] |[•·▪●✓✔] ?")
_UNSEEN = {"script", "style", "template", "title", "svg", "iframe", "noscript"}
_BLOCKS = {
    "p",
    "div",
    "br",
    "hr",
    "ul",
    "ol",
    "li",
    "dl",
    "dt",
    "table",
    "tr",
    "caption",
    "blockquote",
    "pre",
}
_BLOCKS |= {"section", "article", "center", "summary", "details", "h1", "h2", "h3", "h4", "h5", "h6"}


def clean(text: str) -> str:
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    return " ".join(unicodedata.normalize("NFC", _TERMINAL_CODES.sub("", text)).split())


def inline(text: str) -> str:
    """A title or a value on one line. Only closed entities count, so that "R&not" stays as it is."""
    if "</" in text or "<br" in text:
        return " ".join(line for line, _ in _lines(text))
    return clean(_ENTITY.sub(lambda entity: unescape(entity[0]), text) if "&" in text else text)


def prose(*texts: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The paragraphs and the list items of HTML or of plain text."""
    paragraphs: list[str] = []
    items: list[str] = []
    for text in texts:
        # Some exporters escape the markup once more than they should.
        for line, listed in _lines(unescape(text) if "&lt;/" in text and "<" not in text else text):
            if bullet := _BULLET.match(line):
                items.append(line[bullet.end() :])
            else:
                (items if listed else paragraphs).append(line)
    return tuple(paragraphs), tuple(filter(None, items))


@lru_cache(maxsize=4096)
def normal(name: str) -> str:
    """A column's name without case, spaces or punctuation: "In stock?" and in_stock are one."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold().removeprefix("g:")))


def name_words(name: str) -> list[str]:
    """The words of a column's name, in small letters and without accents: "coûtUnit_2" is cout, unit, 2."""
    bare = "".join(sign for sign in unicodedata.normalize("NFKD", name) if not unicodedata.combining(sign))
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z]|\d+$)", " ", bare).casefold())


def _lines(text: str) -> list[tuple[str, bool]]:
    if "<" not in text and "&" not in text:
        return [(line, False) for line in map(clean, text.splitlines()) if line]
    # Once there are paragraph tags, a line break in the source is only a space.
    page = _HtmlLines(breaks=not re.search(r"<(?:p|li|div)[\s>]", text, re.IGNORECASE))
    # A last tag flushes the text. `close` would too, but takes quadratic time on broken markup.
    page.feed(_NO_TAG.sub("&lt;", _MARKED.sub("", text)) + "<br>")
    return page.lines


class _HtmlLines(HTMLParser):
    def __init__(self, breaks: bool) -> None:
        super().__init__()
        self.lines: list[tuple[str, bool]] = []
        self._breaks = breaks
        self._parts: list[str] = []
        self._listed = False
        self._unseen: str | None = None

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in _UNSEEN:
            self._unseen = self._unseen or tag
        elif tag in _BLOCKS:
            self._end_line()
            self._listed |= tag == "li"
        elif tag in ("td", "th", "dd"):
            self._parts.append(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag == self._unseen:
            self._unseen = None
        elif tag in _BLOCKS:
            self._end_line()
            self._listed &= tag not in ("li", "ul", "ol")

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self._parts.append(data)

    def _end_line(self) -> None:
        text = "".join(self._parts)
        self._parts.clear()
        lines = map(clean, text.splitlines() if self._breaks else [text])
        self.lines.extend((line, self._listed) for line in lines if line)
