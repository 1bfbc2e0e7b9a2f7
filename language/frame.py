"""A frame: each clause of a message with its move, and each phrase in it with its role and its stance."""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import cached_property

from attrs import frozen

from shopwalker.language.labels import Move, Role, Stance
from shopwalker.language.mentions import Mention

_LINKS = frozenset({"for", "with", "in", "to", "and", "of", "the", ",", ".", "?"})
_AROUND = 7  # mentions
_FIGURE = re.compile(r"(\d{1,9}(?:\.\d{1,9})?)(k\b)?|grand|thousand", re.ASCII)


@frozen
class Said:
    """A phrase with what the model made of it. `sure` is the probability of its role."""

    mentions: tuple[Mention, ...]
    role: Role
    sure: float
    stances: Mapping[Stance, float]  # likeliest first

    @property
    def stance(self) -> Stance:
        return next(iter(self.stances))

    @property
    def text(self) -> str:
        said = [mention for mention in self.mentions if mention.key]
        return "".join(("-" if each.joined else " ") + each.text for each in said)[1:]

    @property
    def figures(self) -> list[float]:
        found = _FIGURE.findall(
            " ".join(m.key if m.number is None else f"{m.number:f}" for m in self.mentions)
        )
        return [float(digits or 1) * (1 if digits and not thousands else 1000) for digits, thousands in found]

    @property
    def start(self) -> int:
        return self.mentions[0].start

    @property
    def end(self) -> int:
        return self.mentions[-1].end


@frozen
class Clause:
    mentions: tuple[Mention, ...]
    move: Move
    moves: Mapping[Move, float]  # likeliest first
    topic: str
    said: tuple[Said, ...]
    listed: bool = False  # a list of requirements, which only ever adds

    @cached_property
    def bare(self) -> bool:
        """Whether it is mere keywords, among which no word could give another a stance."""
        return not any(m.small and m.word not in _LINKS for m in self.mentions) and self.mentions[0].key != ""

    @property
    def wished(self) -> str:
        """The words of its first few wishes."""
        return " ".join(said.text for said in self.said[:6] if said.role is not Role.CONTEXT)

    def before(self, said: Said, count: int) -> list[Mention]:
        first = bisect_left(self.mentions, said.start, key=lambda mention: mention.start)
        return list(self.mentions[max(first - count, 0) : first])

    def after(self, said: Said) -> list[Mention]:
        """The mention after a phrase, if there is one."""
        first = bisect_left(self.mentions, said.end, key=lambda mention: mention.start)
        return list(self.mentions[first : first + 1])

    def around(self, said: Said | Mention) -> Sequence[Mention]:
        """The few mentions on either side of where a phrase starts."""
        first = bisect_left(self.mentions, said.start, key=lambda mention: mention.start)
        return self.mentions[max(first - _AROUND, 0) : first + _AROUND]

    def beside(self, said: Said) -> list[Mention]:
        """The mention after a phrase, and the two before it."""
        return [*self.after(said), *reversed(self.before(said, 2))]

    def having(self, *roles: Role) -> list[Said]:
        return [said for said in self.said if said.role in roles]

    def of(self, *roles: Role) -> list[Mention]:
        return [mention for said in self.having(*roles) for mention in said.mentions]

    def cue(self, section: str) -> str | None:
        """That of the first mention that has one."""
        return next(filter(None, (mention.cue(section) for mention in self.mentions)), None)

    def cued(self, *tags: str) -> bool:
        return not self._tags.isdisjoint(tags)

    @cached_property
    def _tags(self) -> frozenset[str]:
        return frozenset(tag for mention in self.mentions for tag in (*mention.cues, *mention.topics))
