"""What the cue phrases suggest for each mention. The model may overrule them."""

from collections.abc import Sequence

from shopwalker.language.grammar import english
from shopwalker.language.mentions import Mention, Type

_STANCES = (
    "ban",
    "must",
    "drop",
    "relax",
    "any",
    "okay",
    "maybe",
    "own",
    "skip",
    "deny",
    "want",
)  # by precedence
_LINKS = frozenset({"and", "or", "article", "example"})
_PAUSES = frozenset({"stop", "question", "comma", "split"})
_BOUNDS = {"at_most": "max", "or_less": "max", "at_least": "min", "or_more": "min", "about": "about"}
_TURNED = {"max": "min", "min": "max"}
_REACH = 8


def _stance(mention: Mention, side: str) -> str:
    return next((name for name in _STANCES if f"{side}:{name}" in mention.cues), "") if mention.cues else ""


def _is_thing(mention: Mention) -> bool:
    cued = _stance(mention, "before") or _stance(mention, "after")
    return not (cued or "or_less" in mention.cues) and (
        mention.type is not Type.WORD or not (mention.small or mention.cues)
    )


def stance_hints(mentions: Sequence[Mention]) -> list[str]:
    """After "without" comes `ban`, then `ban inner` in its phrase. Before "is awful" is `ban after`."""
    negated, hints = english().negated, [""] * len(mentions)
    pending = active = ""
    linked = negator = wide = paused = False
    things: list[int] = []
    for at, mention in enumerate(mentions):
        if _is_thing(mention):
            if pending or not linked:
                active, things = pending or (active if wide else ""), []
            inner = bool(things) and things[-1] == at - 1
            hints[at] = (
                active
                + " inner" * bool(active and inner)
                + " and" * bool(things and "and" in mentions[at - 1].cues)
            )
            things.append(at)
            pending, linked, negator, paused = "", True, False, False
            continue
        fresh = not at or mention.cues != mentions[at - 1].cues
        before, after = (_stance(mention, side) * fresh for side in ("before", "after"))
        if after and things and not (before and any(map(_is_thing, mentions[at + 1 : at + 4]))):
            stance = negated.get(after, after) if negator or active == "deny" else after
            _mark(hints, things, f"{stance} {'beyond' if paused else 'after'}")
            pending, things = "", []
        elif before and negator and "not" not in mention.cues:
            pending = "must" if "except" in mention.cues else negated.get(before, pending)
            negator = False
        elif before and not (pending not in ("", "deny", "want") and before in ("want", "own")):
            pending = "must" if "except" in mention.cues and pending == "ban" else before
            negator, wide = "not" in mention.cues and "no" not in mention.cues, "wide" in mention.cues
        listing = mention.word == "," and _goes_on(mentions, at)
        linked = linked and (listing or not mention.cues.isdisjoint(_LINKS))
        if at + 1 == len(mentions) or (not listing and mention.cues & _PAUSES):
            _mark(hints, things * (pending in _STANCES[:7]), f"{pending} dangling")  # "Satin? No."
            pending, negator, wide, paused = "", False, False, True
    return hints


def _mark(hints: list[str], things: Sequence[int], hint: str) -> None:
    for at in things[-_REACH:]:
        hints[at] = f"{hint} {hints[at].split(' ')[0]}".strip()


def _goes_on(mentions: Sequence[Mention], comma: int) -> bool:
    """Whether a comma is in a list: "no nylon, rayon or wool", but not "no wool, red or navy"."""
    ahead = mentions[comma + 1 : comma + 2 * _REACH]
    own = ahead[
        : next(
            (at for at, m in enumerate(ahead) if not (_is_thing(m) or m.cues & {"comma", *_LINKS})),
            len(ahead),
        )
    ]
    first, second = (next(iter(m.attributes), "") for m in (mentions[comma - 1], (own or mentions)[0]))
    closed = any(_stance(mention, "after") for mention in ahead[len(own) : len(own) + 1])
    return (
        any(m.cues & {"and", "or"} for m in own)
        and not closed
        and (first == second or not (first and second))
    )


def bound_hint(mentions: Sequence[Mention], at: int) -> str:
    """Which end of a range the cues beside a number make it."""
    before, after = mentions[max(at - _REACH, 0) : at][::-1], mentions[at + 1 : at + _REACH]
    for near, hint in ((after, "min"), (before, "max")):
        link, other, *_ = [*(m for m in near[:4] if "currency" not in m.cues), None, None]
        if link and other and link.cues & {"to", "and"} and other.type is Type.NUMBER:
            return f"{hint} of two"
    found = []
    for near, tags in ((before, ("at_most", "at_least", "about")), (after, ("or_less", "or_more", "about"))):
        own = near[
            : next(
                (
                    n
                    for n, m in enumerate(near)
                    if (_is_thing(m) and m.type is not Type.NAME) or m.cues & _PAUSES
                ),
                _REACH,
            )
        ]
        bound = next((_BOUNDS[tag] for mention in own for tag in tags if tag in mention.cues), "")
        denied = any(_stance(mention, side) in ("ban", "deny") for mention in own for side in ("before",))
        denied = denied or (
            near is before and any(_stance(mention, "after") == "ban" for mention in after[:3])
        )
        found.append(_TURNED.get(bound, bound) if denied and near is before else bound)
    return next((bound for bound in found if bound in _TURNED), found[0] or found[1])
