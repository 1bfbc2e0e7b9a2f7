"""Mentions to a frame: the model gives each clause a move, and each phrase in it a role and a stance."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise

from attrs import frozen

from shopwalker.language.features import Phrase, View
from shopwalker.language.labels import OF_NEEDS, PRICES, TOPICS, VALUES, WISHING, Move, Role, Stance
from shopwalker.language.mentions import Mention, Type
from shopwalker.language.model import Model

Odds = Mapping[str, float]
_WITH_ITEMS = (Move.ASK, Move.COMPARE, Move.TAKE, Move.CHANGE, Move.REMOVE, Move.LIKE, Move.REJECT, Move.SHOW)
WITH_ROLES = frozenset({*WISHING, *_WITH_ITEMS, Move.RANGE, Move.PICK, Move.CHEAPER, Move.DEARER})
_SURELY_NOTHING = 0.9
_CONNECTIVES = frozenset({"with", "for", "by", "and", "or", "to", "preposition", "article", "comma", "stop"})
_SENTENCE = frozenset(
    {"subject", "question", "greeting", "thanks", "small_talk", "split", "correct", "person", "just_looking"}
)
_LOOKS = frozenset({"of color", "of material"})
_DOZEN = 12
_KEYWORDS = 14  # mentions at most
# Without one of these in the message, nothing is being ruled out.
_AGAINST = frozenset(
    {
        "before:ban",
        "after:ban",
        "before:deny",
        "before:drop",
        "not",
        "no",
        "complaints",
        "topic:scorning",
        "more",
    }
)
_PLAIN_STANCES = [stance for stance in Stance if stance not in OF_NEEDS]


@frozen
class Said:
    """A phrase with what the model made of it. `sure` is the probability of its role."""

    mentions: tuple[Mention, ...]
    role: Role
    sure: float
    stances: Odds

    @property
    def stance(self) -> Stance:
        return Stance(next(iter(self.stances)))

    @property
    def text(self) -> str:
        said = [mention for mention in self.mentions if mention.key]
        return "".join(("-" if each.joined else " ") + each.text for each in said)[1:]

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
    moves: Odds
    topic: str
    said: tuple[Said, ...]
    listed: bool = False  # a list of requirements, which only ever adds

    def beside(self, said: Said) -> list[Mention]:
        """The mention after a phrase, and the two before it."""
        after = bisect_left(self.mentions, said.end, key=lambda mention: mention.start)
        first = bisect_left(self.mentions, said.start, key=lambda mention: mention.start)
        return [*self.mentions[after : after + 1], *self.mentions[max(first - 2, 0) : first][::-1]]

    def having(self, *roles: Role) -> list[Said]:
        return [said for said in self.said if said.role in roles]

    def cued(self, *tags: str) -> bool:
        return any(not (m.cues.isdisjoint(tags) and m.topics.isdisjoint(tags)) for m in self.mentions)


class Framer:
    """`possible` holds the moves that can be made at all: with nothing shown, nothing can be turned down."""

    def __init__(
        self, model: Model, mentions: Sequence[Mention], setting: Sequence[str], possible: Collection[Move]
    ) -> None:
        self._heads, self._mentions, self._possible = model.heads, mentions, possible
        self._view, self._discussing = View(mentions, setting), "item" in setting
        # "Sugar free" is a thing to want.
        telling = (
            m
            for a, m in zip([*mentions[:1], *mentions], mentions, strict=False)
            if "affix" not in m.cues or "of material" in a.traits
        )
        tags = {tag for m in telling for tag in (*m.cues, *m.topics, *m.traits)}
        self._asked_size, self._complains = (
            "asked-size" in setting,
            not tags.isdisjoint(("after:ban", "complaints")) and "start" not in setting,
        )
        self._answers = any(name.startswith("asked") for name in setting)
        self._unfounded = {Stance.NOT} if tags.isdisjoint(_AGAINST) else set()
        unasked = "start" in setting or (len(mentions) > _DOZEN and "asked-budget" not in setting)
        self._unpriced = unasked and tags.isdisjoint(("spend", "of budget", "currency", "name=budget"))

    def frame(self) -> list[Clause]:
        view, length = self._view, len(self._mentions)
        edges = [0, *view.seams(), length]
        alone = [self._moves(start, end) for start, end in pairwise(edges)]
        kept = [0]
        for at, (left, right) in enumerate(pairwise(next(iter(moves)) for moves in alone), 1):
            lengths = edges[at] - edges[at - 1], edges[at + 1] - edges[at]
            kept += [at] * (self._heads["seam"].best(view.of_seam(edges[at], left, right, lengths)) == "yes")
        return [
            self._clause(edges[a], edges[b], alone[a] if b == a + 1 else self._moves(edges[a], edges[b]))
            for a, b in pairwise([*kept, len(alone)])
        ]

    def again(self, clause: Clause, move: Move) -> Clause:
        """The same clause, taken for another move."""
        start = self._mentions.index(clause.mentions[0])
        return self._clause(start, start + len(clause.mentions), {move: 1.0})

    def _moves(self, start: int, end: int) -> Odds:
        words = [mention for mention in self._mentions[start:end] if mention.key]
        kinds = (
            words
            and all(m.type is Type.KIND and not (m.cues or m.topics) for m in words)
            and not self._discussing
        )
        return self._heads["move"].odds(
            self._view.of_clause(start, end), WISHING if kinds else self._possible
        )

    def _clause(self, start: int, end: int, moves: Odds) -> Clause:
        move, topic = Move(next(iter(moves))), ""
        if move in TOPICS:
            topic = self._heads["topic"].best(
                [f"move {move}", *self._view.of_clause(start, end)], TOPICS[move]
            )
        found = dict(self._phrases(start, end, move)) if move in WITH_ROLES else {}
        phrases, said = list(found), list[Said]()
        for at, phrase in enumerate(phrases):
            features = self._view.of_phrase(phrases, at, move, said[-1].stance if said else None)
            among = set(Stance if phrase.role is Role.KIND else _PLAIN_STANCES) - self._unfounded
            denied = [m.word for m in self._mentions[max(phrase.start - 1, 0) : phrase.start]] in (
                ["no"],
                ["without"],
            )
            among -= {Stance.WANT, *OF_NEEDS} if denied and move is Move.WANT else set()
            hedged = (
                any("before:maybe" in m.cues for m in self._mentions[max(phrase.start - 1, 0) : phrase.start])
                and phrase.role in VALUES
            )
            stances = self._heads["stance"].odds(features, among - {Stance.WANT} if hedged else among)
            said.append(
                Said(tuple(self._mentions[phrase.start : phrase.end]), phrase.role, found[phrase], stances)
            )
        return Clause(tuple(self._mentions[start:end]), move, moves, topic, tuple(said))

    def _phrases(self, start: int, end: int, move: Move) -> Iterator[tuple[Phrase, float]]:
        view, last, first, sure = self._view, Role.NONE, start, 0.0
        roles, bare = set[Role](), is_bare(self._mentions[start:end])
        for at, mention in enumerate(self._mentions[start:end], start):
            odds = {Role.NONE.value: 1.0}
            if mention.key or mention.word not in ".?,:":
                odds = self._heads["role"].odds(
                    view.of_mention(at, move, last, roles), self._roles(at, move, bare)
                )
            # No word is lost: one that may well matter still leans the ranking.
            content = mention.type is Type.WORD and not view.passing(at)
            # An answer to a question is all about the product, but for a colour that they own.
            content = content or (
                self._answers
                and mention.type is not Type.NAME
                and _LOOKS.isdisjoint(mention.traits)
                and mention.number is None
            )
            content = content and move in WISHING and not mention.small
            purpose = any(m.word == "for" for m in self._mentions[max(at - 2, 0) : at]) and not mention.small
            nothing = odds.get(Role.NONE, 0)
            if nothing > 0.5 and (
                (
                    content
                    and (nothing < _SURELY_NOTHING or (self._answers and "complaints" not in mention.traits))
                )
                or (purpose and move in WISHING and Role.KIND in roles)
            ):
                odds = {Role.CONTEXT: max(1 - nothing, 0.9 * (purpose or self._answers))}
            role = Role(next(iter(odds)))
            joins = role is last is not Role.NONE and Type.QUOTE not in (
                mention.type,
                self._mentions[at - 1].type,
            )
            if not (joins and self._heads["join"].best(view.of_join(at, role)) == "yes"):
                yield from [(Phrase(first, at, last), sure)] if last is not Role.NONE else []
                first = at
            last, sure = role, odds[role]
            roles.add(role)
        yield from [(Phrase(first, end, last), sure)] if last is not Role.NONE else []

    def _roles(self, at: int, move: Move, bare: bool) -> Collection[Role]:
        """Where rules beat the model: quotes and keywords are no chatter, and "under" is a maximum."""
        mention = self._mentions[at]
        if mention.type is Type.QUOTE and move in WISHING:
            return [Role.KIND if "of category" in mention.traits else Role.VALUE]
        owned = [m.word for m in self._mentions[at + 1 : at + 3]] == [
            "on",
            "my",
        ] and mention.type is Type.VALUE
        owned = owned or (
            self._view.passing(at)
            and not _LOOKS.isdisjoint(mention.traits)
            and self._mentions[at - 1].word != ","
        )
        if owned and move in WISHING and not self._complains:
            return [Role.NONE]  # "my navy suit", "the zipper on my jacket"
        naming = any(
            each.type is Type.NAME for each in self._mentions[at : at + 1 + (mention.type is Type.KIND)]
        )
        roles = (
            set(Role) - {Role.NONE}
            if bare and move in WISHING and not (_is_link(mention) or naming)
            else set(Role)
        )
        if mention.number is not None and move in WISHING:
            roles -= self._unfit_for_number(at)
        return roles - {Role.ITEM} if move in WISHING and not mention.small else roles

    def _unfit_for_number(self, at: int) -> set[Role]:
        before, after = self._mentions[max(at - 1, 0) : at], self._mentions[at + 1 : at + 2]
        bound, *of_two = self._view.bound(at).split(" ")
        unfit = {Role.MAX, Role.MIN, Role.ABOUT} - {Role(bound)} if bound else set()
        money = any("currency" in mention.cues for mention in (*before, *after))
        limit = bound in (Role.MAX, Role.MIN) and not of_two and not self._view.passing(at)
        aged = any(
            "person" in m.cues or "of audience" in m.traits for m in self._mentions[max(at - 2, 0) : at]
        )
        if limit and (money or not aged) and (money or all(mention.small for mention in (*before, *after))):
            return set(Role) - PRICES | unfit
        if "near budget" in self._mentions[at].traits and all(m.small for m in after):
            unfit |= {Role.COUNT} if (self._mentions[at].number or 0) > _DOZEN else set()
        if self._unpriced and of_two and not all(m.small or m.number for m in self._mentions[at : at + 4]):
            return set(PRICES)  # "12-2 cable"
        if (self._unpriced or (self._asked_size and not money)) and not bound:
            return set(PRICES)
        return unfit | {Role.SIZE, Role.MEASURE, Role.COUNT} if money else unfit


def _is_link(mention: Mention) -> bool:
    return mention.type is Type.WORD and mention.small


def is_bare(mentions: Sequence[Mention], loosely: bool = False) -> bool:
    """Whether the words are such as one types into a search box: joined, or `loosely` in no sentence."""
    links = [mention for mention in mentions if _is_link(mention) and mention.word not in ".,"]
    tags = {tag for link in links for tag in link.cues}
    plain = not any(tag in _SENTENCE or ":" in tag for tag in tags) if loosely else tags <= _CONNECTIVES
    return plain and 2 * len(links) <= len(mentions) - (not loosely) and len(mentions) <= _KEYWORDS
