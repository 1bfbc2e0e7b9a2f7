"""The parts of a title: those that name the thing, and those that say what it comes with or is for."""

import re

# "12 in" is a length, and "for men" does not make an accessory.
_PURPOSE = re.compile(
    r" (?:for|fits|compatible with|compatible) (?!(?:wo)?men|kids|boys|girls|ladies|adults)[^,;:|()]*?"
    r"(?=[,;:|()]| [-\u2013] |$)"
)
_PAUSE = re.compile(r"[,;:|()\[\]]| [-\u2013\u2014]+ ?|[-\u2013\u2014]+ ")
_AFTERTHOUGHT = re.compile(r" (?:with|w/|without|includes?|including|by|for|from)(?: |(?<=/))|(?<!\d) (in) ")


def split_purpose(title: str) -> tuple[str, str]:
    """A title in lower case without what the thing is for, and that: a case for a watch is no watch."""
    title = title.lower()
    purposes = _PURPOSE.findall(title)
    return (_PURPOSE.sub("", title), " ".join(purposes)) if purposes else (title, "")


def naming_phrases(name: str) -> list[str]:
    """The phrases that may end in what the thing is, the likeliest first."""
    phrases: list[str] = []
    late: list[str] = []
    for clause in _PAUSE.split(name):
        phrase, *rest = _AFTERTHOUGHT.split(f" {clause}", 2)
        phrases += [phrase] * bool(phrase.strip())
        if rest and rest[0]:
            late.append(rest[1])  # a "built in oven"
    return phrases + late
