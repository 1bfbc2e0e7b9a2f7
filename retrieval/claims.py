"""A listing's running text, parted into what it says of the product and what it says the product is not for.

Each pattern starts with plain letters, which are quick to find, and looks behind for the rest of its word.
"""

import re
from typing import NamedTuple

_SIBLINGS = re.compile(r"lso (?:available|comes|sold) in[^.]*")
_PAIRED = re.compile(r"air(?:ing(?<=for pairing)| it| them|s well)(?: well)? with an? [\w-]+")
_BOTH = re.compile(r"o(?<=\b[Nn]o)(t \w+| (?!matter)(?:\w+ )?\w+) or (?=\w)")
_QUALIFIED = re.compile(r"ot (?<=[Nn]ot )(?:(?:have|contain) (?!to )(?:an? |any )?|(?:an?|real|genuine) )")
_BOTH_SAFE = re.compile(r"\b(?<![Nn]ot )(\w{1,20}),? and (?=\w{1,20}[ -]safe\b)")
_ABSENT = re.compile(r" (?:(?<=\b[Nn]ot )(?:included|supplied)|(?<=sold )separately)")
_ABSENCES = ("ot included", "ot supplied", "sold separately")  # quicker still
_SUITED = r"suitable|suited|recommended|intended|designed|meant|rated|safe|compatible|used?|work|\w+ enough"
_ENDS = r"and|but|as|so|because|since|due|unless|if|when|while|you|we|please|without|under|over|with"
_SCOPE = rf"(?:(?!(?:{_ENDS})\b)\w[\w'-]*(?:\.\d+)?(?: |\b)){{1,6}}"
_LIMIT = re.compile(
    r"t (?:(?<=[Nn]ot )|(?<=n['\u2019]t ))"
    rf"(?:(?:(?:be )?(?:{_SUITED}) (?:for|with|on|in)|for|fit|support|remove) (?:use (?:on|in|with) )?"
    r"|(?<=Cannot )|(?<=it cannot )|(?<=but cannot )|(?=\w+[ -](?:compatible|safe|proof|approved)\b))"
    rf"((?:under |over )?{_SCOPE})(under|over|with)?"
)
_BOUNDARIES = (". ", ", ", "! ", "; ", "(", "\n", " with ", " but ")
_DASHES = ("- ", "\u2013", "\u2014", ": ")  # which end nothing in "battery - not included"
_SUBJECT = 40  # characters


class Claims(NamedTuple):
    """In `told`, a denial stands just before all that it denies. `limits` are what the product is not for."""

    told: str
    limits: list[str]


def claims(text: str) -> Claims:
    """Words on other products, such as those that are sold separately, are left out."""
    limits: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        if not found[2]:  # "not for children under 3" is for most children
            limits.append(found[1])
        return "t, "

    text = _LIMIT.sub(set_aside, _less_extras(_PAIRED.sub("", _SIBLINGS.sub("", text))))
    text = _BOTH_SAFE.sub(r"\1 safe, ", text) if "safe" in text else text  # "oven and freezer safe"
    return Claims(_BOTH.sub(r"o\1, not ", _QUALIFIED.sub("ot ", text)), limits)


def _less_extras(text: str) -> str:
    kept, done = [], 0
    for found in _ABSENT.finditer(text) if any(word in text for word in _ABSENCES) else ():
        least = max(done, found.start() - _SUBJECT)
        start = max(text.rfind(mark, least, found.start()) for mark in _BOUNDARIES)
        start = max(start, *(text.rfind(mark, least, max(least, found.start() - 7)) for mark in _DASHES))
        kept.append(text[done : start + 1 if start >= 0 else least if least == done else found.start()])
        done = found.end()
    return " ".join([*kept, text[done:]]) if kept else text
