"""What the model sees of a message. A mention appears as its type, so that what is learned suits any shop.

No feature but a clause's looks further than `_REACH` mentions, which keeps reading linear in the length.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, pairwise

from attrs import frozen

from shopwalker.language.hints import bound_hint, stance_hints
from shopwalker.language.labels import Move, Role, Stance
from shopwalker.language.mentions import Mention, Type

_REACH = 10
_EDGE = Mention(Type.WORD, 0, 0, "", "", "|", small=True)
_STOPS = frozenset(".?|")
_PAUSES = _STOPS | {",", "but"}
_COMPLAINT = frozenset({"complaints"})
_TELLING = frozenset(
    {"yes", "no", "not", "ordinal", "question", "request", "correct", "cheaper", "shop", "those"}
)
_OPENERS = frozenset({"split", "subject", "and"})
_PLAIN = frozenset({"filler", "article", "the", "comma", "stop", "subject"})  # cues that say next to nothing


@frozen
class Phrase:
    """Mentions `start` to `end`, which play one role together."""

    start: int
    end: int
    role: Role


class View:
    """One message, in its `setting`: what is pending, and what has been talked about."""

    def __init__(self, mentions: Sequence[Mention], setting: Sequence[str]) -> None:
        self._setting, self._length = setting, len(mentions)
        # With an edge after the end, an index may run off either side.
        self._mentions = padded = [*mentions, *[_EDGE] * _REACH]
        self._forms = [m.word if m.familiar or m.type is Type.WORD else f"<{m.type}>" for m in padded]
        self._shapes = [_shape(m) for m in padded]
        self._hints = stance_hints(mentions)
        tags = [(m.cues - _PLAIN) | _COMPLAINT.intersection(m.traits) for m in padded]
        self._cues = [" ".join(sorted(tag for tag in own if "=" not in tag)) for own in tags]

    def bound(self, at: int) -> str:
        return bound_hint(self._mentions, at)

    def passing(self, at: int) -> bool:
        """Whether the cues say that a mention is only talked about."""
        return self._hints[at].startswith(("own", "skip"))

    def seams(self) -> list[int]:
        """The places where a clause could begin."""
        pairs = enumerate(pairwise(self._mentions[: self._length]), 1)
        return [
            at
            for at, (before, after) in pairs
            if after.word not in ".?,:"
            and (before.word in ".?,:" or (after.cues & _OPENERS and not before.cues & _OPENERS))
        ]

    def of_seam(self, at: int, left: str, right: str, lengths: tuple[int, int]) -> Iterator[str]:
        """`left` and `right` are the moves of the stretches on either side, each read alone."""
        forms, mark = self._forms, self._forms[at - 1] if self._forms[at - 1] in ".?,:" else ""
        short, brief = (min(length, 5) for length in lengths)
        yield from ("", f"mark {mark}", f"same {left == right}", f"same {left == right} {mark}")
        yield from (f"moves {left} {right}", f"left {left} {short}", f"right {right} {brief}")
        yield from (f"left {left} {mark}", f"right {right} {mark}", f"opens {right} {forms[at]}")
        yield from (f"first {forms[at - lengths[0]]} {short}", f"next {mark} {forms[at]}")
        yield from (f"next {forms[at]} {forms[at + 1]}", f"last {forms[at - 2]} {mark}")
        yield from (f"in {name} {left}" for name in self._setting)
        yield from (f"cue {tag}" for tag in self._mentions[at].cues)

    def of_clause(self, start: int, end: int) -> Iterator[str]:
        mentions = self._mentions[start:end]
        said = [at for at in range(start, end) if self._forms[at] not in ".,"]
        forms, shapes = (["^", *(each[at] for at in said), "$"] for each in (self._forms, self._shapes))
        shapes = [shape for before, shape in pairwise(["", *shapes]) if not shape == before == "_"]
        tags = {tag for mention in mentions for tag in mention.cues}
        size = f"size {min(len(said), 4) + (len(said) > 7)}"
        yield from ("", size, f"later {start > 0}", f"whole {' '.join(shapes[:8])}")
        yield from (*forms, *_grams(forms, 2), *_grams(shapes, 2), *_grams(shapes, 3), *_grams(forms[:4], 4))
        yield from (f"early {form}" for form in forms[1:4])
        yield from (f"stem {m.word[:4]}" for m in mentions if m.type is Type.WORD and len(m.word) > 3)
        yield from (f"own {m.key}" for m in mentions if m.type is Type.NAME)
        topics = {topic for mention in mentions for topic in mention.topics}
        telling = sorted(topics | tags & _TELLING | {m.type for m in mentions} - {Type.WORD})[:12]
        yield from (each for tag in tags - _PLAIN | topics for each in _stressed(f"cue {tag}", 2))
        yield from (f"hint {self._hints[at]} {self._mentions[at].type}" for at in said if self._hints[at])
        yield from (f"both {one} {other}" for one, other in combinations(telling, 2))
        yield from (f"opens {forms[1]} {tag}" for tag in telling)
        yield from (f"cue {tag} {size}" for tag in tags - _PLAIN)
        yield from _grams(list(dict.fromkeys(filter(None, self._cues[start:end]))), 2)
        yield from (f"trait {m.type} {trait}" for m in mentions for trait in m.traits)
        for name in self._setting:
            yield from (
                f"in {name}",
                f"in {name} {size}",
                f"in {name} {shapes[1]}",
                f"in {name} {shapes[-2]}",
            )
            yield from (f"in {name} cue {tag}" for tag in tags & _TELLING | topics)

    def of_mention(self, at: int, move: Move, last: Role, roles: Iterable[Role]) -> Iterator[str]:
        """`last` is the role of the mention before, and `roles` those that the clause has so far."""
        mention, forms, shapes = self._mentions[at], self._forms, self._shapes
        shape, doing = shapes[at], Move.WANT if move is Move.FIX else move
        yield from ("", f"is {shape}", f"is {shape} {doing}", f"word {mention.word}", f"in {move}")
        yield from (f"last {last}", f"last {last} {shape}", f"last {last} {doing}")
        yield from (f"last {last} {shape} {shapes[at + 1]}", f"last {last} {shapes[at - 1]} {shape}")
        yield from (f"cue {tag}{way}" for tag in self._tags(at) for way in ("", doing))
        yield from (f"trait {trait} {way}" for trait in mention.traits for way in (mention.type, doing))
        for step in (-2, -1, 1, 2):
            yield f"{step} {forms[at + step]}"
        around = shapes[at - 2], shapes[at - 1], shape, shapes[at + 1], shapes[at + 2]
        yield from (f"{a}:{b} {' '.join(around[a:b])}" for a, b in ((1, 3), (2, 4), (0, 3), (1, 4), (2, 5)))
        if mention.joined or self._mentions[at + 1].joined:
            yield f"hyphen {mention.joined} {last}"
        if mention.small and mention.type is Type.WORD:
            yield from ("small", f"small {doing}", f"small {shapes[at - 1]}", f"small, {shapes[at + 1]}")
            return
        sort = shape if mention.type is not Type.WORD else "_"
        yield from (f"{sort} has {role} {doing}" for role in roles)
        yield from (f"{sort} in {name}" for name in self._setting)
        yield from self._of_run(at, sort)
        yield from _stressed(f"hint {self._hints[at]} {doing} {mention.type is Type.WORD}", 2)
        yield f"hint {self._hints[at].split(' ')[0]} {sort}"
        yield from _stressed(f"known {mention.type} {doing}", 2)
        if mention.number is not None:
            money = any("currency" in self._mentions[at + step].cues for step in (-1, 1))
            yield from _stressed(f"bound {self.bound(at)} {money}", 4)
            yield from (f"digits {len(f'{mention.number:.0f}')}", f"round {not mention.number % 5}")
            yield from (f"# before {self._cues[near]}" for near in self._walk(at - 1, -1, _PAUSES))
            yield from (f"# after {self._cues[near]}" for near in self._walk(at + 1, 1, _PAUSES))
        else:
            word = mention.text
            yield from (
                f"ends {word[-3:]}",
                f"ends {word[-2:]}",
                f"stem {word[:4]}",
                f"alpha {word.isalpha()}",
            )
            yield f"plural {word.endswith('s')} {sort} {self._mentions[at + 1].small}"

    def _of_run(self, at: int, sort: str) -> Iterator[str]:
        """The run of content words that a mention is in, and the small words on either side of that."""
        shapes, forms = self._shapes, self._forms
        before, after = (
            next((n for n in range(at + way, at + way * 7, way) if shapes[n][0] not in "_<"), at + way * 6)
            for way in (-1, 1)
        )
        place = f"{sort} {at == before + 1} {at == after - 1}"
        yield from (f"run {place}", f"run {place} {'<kind>' in shapes[at + 1 : after]}")
        for way in (sort, place, ""):
            yield from (f"led {way} {forms[before]}", f"led {way} {forms[before - 1]} {forms[before]}")
            yield from (f"then {way} {forms[after]}", f"then {way} {forms[after]} {shapes[after + 1]}")
        yield f"led {forms[before - 2]} {forms[before - 1]} {forms[before]}"
        for side, step in (("before", -1), ("after", 1)):
            near = self._walk(at + step, step, _PAUSES)
            cues = self._nearest(near)
            yield from (f"{side} 1 {sort} {cues[0]}", f"{side} 2 {cues[0]}/{cues[1]}")
            yield from (f"{side} {forms[each]}" for each in near)
            yield from (f"{side} {sort} has {shapes[each]}" for each in near if shapes[each] == "<kind>")
            yield from (f"{side} cue {tag}" for each in near for tag in self._mentions[each].cues - _PLAIN)
        yield f"opens {sort} {shapes[self._walk(at, -1, _PAUSES)[-1]]}"

    def of_join(self, at: int, role: Role) -> Iterator[str]:
        """Whether a mention goes on the phrase of the one before it."""
        one, two = self._mentions[at - 1], self._mentions[at]
        yield from ("", role, f"{role} {self._shapes[at - 1]} {self._shapes[at]}", f"hyphen {two.joined}")
        yield from (f"{role} {one.type} {two.type}", f"1 {one.word}", f"2 {two.word}", f"{role} {one.small}")
        yield from (
            f"ends 1 {one.text[-2:]}",
            f"ends 2 {two.text[-2:]}",
            f"{role} then {self._shapes[at + 1]}",
        )

    def of_phrase(self, phrases: Sequence[Phrase], at: int, move: Move, last: Stance | None) -> Iterator[str]:
        """`last` is the stance on the phrase before."""
        forms, phrase = self._forms, phrases[at]
        start, end, role = phrase.start, phrase.end, phrase.role
        sort = role if role in (Role.KIND, Role.ATTR, Role.WHO) else "value"
        others = {
            n: other for other in phrases[max(at - 4, 0) : at + 5] for n in range(other.start, other.end)
        }
        gap = " ".join(forms[phrases[at - 1].end : start][:4]) if at else "^"
        yield from (
            "",
            role,
            f"{sort} {move}",
            f"last {last}",
            f"last {last} {gap}",
            f"last {last} {gap} {sort}",
        )
        yield from (f"{sort} in {name}" for name in self._setting)
        yield from (f"{sort} {trait}" for mention in self._mentions[start:end] for trait in mention.traits)
        if at:
            previous = phrases[at - 1]
            alike = self._mentions[previous.start].attributes[:1] == self._mentions[start].attributes[:1]
            yield from (f"last {last} {gap} {alike}", f"{previous.role} {gap} {role}")
            yield f"{sort} follows {any(other.role is Role.KIND for other in phrases[max(at - 6, 0) : at])}"
        hint = self._hints[start]
        yield from _stressed(f"hint {hint} {sort}", 3)
        yield from _stressed(f"hint {hint}", 6)
        yield from _stressed(f"hint {hint.split(' ')[0]}", 3)
        yield from (f"hint {hint} {last}", f"hint {hint} {move}", f"hint {hint} {forms[end]}")
        sides = []
        for side, first, step in (("before", start - 1, -1), ("after", end, 1)):
            # Modifiers stand between a kind and its cue: "also a small red lock".
            while role is Role.KIND and step < 0 and first in others and others[first].role is not Role.KIND:
                first -= 1
            words = [
                f"<{others[n].role}>" if n in others else forms[n]
                for n in range(first, first + 4 * step, step)
            ]
            sides.append(words[0])
            yield from (f"{side} {way} {' '.join(words[:n])}" for n in (1, 2, 3, 4) for way in ("", sort))
            near = self._walk(first, step, _PAUSES)
            own = near[: next((place for place, n in enumerate(near) if n in others), len(near))]
            yield from (f"{side} own {way} {forms[n]}" for n in own for way in ("", sort))
            yield from (f"{side} pair {forms[a]} {forms[b]}" for a, b in pairwise(own))
            yield from (f"{side} own {way} {t}" for n in own for t in self._tags(n) for way in ("", sort))
            cues = self._nearest(own)
            yield from (f"{side} 1 {cues[0]}", f"{side} 1 {sort} {cues[0]}", f"{side} 2 {cues[0]}/{cues[1]}")
            yield from (
                f"{side} far {sort} {self._cues[n] or forms[n]}" for n in near[len(own) :] if n not in others
            )
            stance = next((t for n in near for t in sorted(self._mentions[n].cues) if t.startswith(side)), "")
            linked = words[0] if words[0] in ("or", "and") or first in others else len(own) == len(near)
            yield from (f"{side} stance {stance} {linked}", f"{side} stance {stance} {linked} {sort}")
            # The stretch beyond the pause speaks of this phrase when it has none of its own: "Lace? Never."
            beyond = self._walk(first + step * (len(near) + 1), step, _STOPS) if abs(len(near)) < 6 else []
            bare = not any(n in others for n in beyond)
            if bare and len(own) == len(near):
                yield from (f"{side} beyond {forms[n]}" for n in beyond)
            yield from (f"{side} beyond {bare} {sort} {self._cues[n]}" for n in beyond if self._cues[n])
        yield f"between {sides[0]} {sides[1]}"

    def _walk(self, start: int, step: int, until: frozenset[str]) -> list[int]:
        """The places from `start` onwards, as far as a mark."""
        places = []
        for at in range(start, start + step * _REACH, step):
            if not 0 <= at < self._length or self._forms[at] in until:
                break
            places.append(at)
        return places

    def _tags(self, at: int) -> frozenset[str]:
        return self._mentions[at].cues | self._mentions[at].topics

    def _nearest(self, places: Sequence[int]) -> list[str]:
        return [*dict.fromkeys(filter(None, (self._cues[at] for at in places))), "", ""]


def _shape(mention: Mention) -> str:
    if mention.type is Type.WORD:
        return mention.word if mention.small else "_"
    return mention.word if mention.small and mention.cues - {"filler"} else f"<{mention.type}>"


def _stressed(feature: str, times: int) -> Iterator[str]:
    """A feature that is said several times over is learned sooner, and trusted more."""
    return (f"{feature} {time}" for time in range(times))


def _grams(words: Sequence[str], size: int) -> Iterator[str]:
    return (" ".join(words[at : at + size]) for at in range(len(words) - size + 1))
