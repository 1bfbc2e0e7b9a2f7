"""The parts of a title: those that name the thing, and those that say what it comes with or is for."""

import re

# "12 in" is a length, and "for men" does not make an accessory.
_PURPOSE = re.compile(
    r" (?:for|fits|compatible with|compatible) (?!(?:wo)?men|kids|boys|girls|ladies|adults)[^,;:|()]*?"
    r"(?=[,;:|()]| [-\u2013] |$)"
)
_PAUSE = re.compile(r"[,;:|()\[\]]| [-\u2013\u2014]+ ?|[-\u2013\u2014][-\u2013\u2014]* ")
# "In" starts an afterthought, except as inches and in names such as "built in oven".
_BOUND = "".join(
    f"(?<!{word} in )" for word in (r"\d", " all", "built", "drop", "leave", "plug", "slide", "walk")
)
_AFTERTHOUGHT = re.compile(rf" (?:(?:with|without|includes?|including|by|for|from) |w/|in {_BOUND})")


def split_purpose(title: str) -> tuple[str, str]:
    """A title in lower case without what the thing is for, and that: a case for a watch is no watch."""
    title = title.lower()
    purposes = _PURPOSE.findall(title)
    return (_PURPOSE.sub("", title), " ".join(purposes)) if purposes else (title, "")


def naming_phrases(name: str) -> list[str]:
    """The phrases that may end in what the thing is, the likeliest first."""
    phrases = (_AFTERTHOUGHT.split(f" {clause}", 1)[0] for clause in _PAUSE.split(name))
    return [phrase for phrase in phrases if phrase.strip()]
