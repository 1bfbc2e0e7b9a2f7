"""Mentions to a frame, by the model's scores."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import TypeVar

import numpy as np
from attrs import evolve

from shopwalker.language.frame import Clause, Said
from shopwalker.language.labels import (
    ALL_TOPICS,
    MOVES,
    OF_NEEDS,
    ROLES,
    STANCES,
    TOPICS,
    VALUES,
    WANTING,
    WISHING,
    WITH_ROLES,
    Move,
    Role,
    Stance,
)
from shopwalker.language.mentions import Mention, Type
from shopwalker.language.model import Model
from shopwalker.language.network import Array, dense, in_clause
from shopwalker.state.copies import changed

Label = TypeVar("Label", bound=str)
_SURELY_NOTHING = 0.8
_SHORT = 24  # mentions
# The cue phrases vote beside the model, in log odds: for the stance of one next to a word, and against a ban
# that no cue suggests.
_CUED = 2.0
_STANCES = {"ban": Stance.NOT, "must": Stance.MUST, "maybe": Stance.MAYBE, "relax": Stance.RELAX}
_AGAINST = frozenset({"before:ban", "after:ban", "not", "no", "before:drop"})
_PLAIN_STANCES = frozenset(STANCES) - OF_NEEDS
_OF_WISHES = frozenset(ROLES) - {Role.NONE, Role.ITEM}


def _odds(scores: Array, labels: Sequence[Label], among: Collection[Label]) -> dict[Label, float]:
    """From the mean of some mentions' scores."""
    mean = scores.sum(axis=0) / len(scores)
    raised = np.exp(mean - mean.max()).tolist()
    kept = sorted(((w + 1e-30, label) for w, label in zip(raised, labels, strict=True) if label in among))
    total = sum(weight for weight, _ in kept)
    return {label: weight / total for weight, label in reversed(kept)}


def _as_seen(mention: Mention) -> Mention:
    """The model sees neither where a mention stands in the text, nor what a quote says."""
    blank = {"text": "", "key": ""} if mention.type is Type.QUOTE else {}
    return changed(mention, start=0, end=0, **blank)


_summarise = lru_cache(maxsize=256)(Model.summarise)  # short answers and the frames of quotes recur


class Framer:
    """`possible` holds the moves that can be made at all: with nothing shown, nothing can be turned down."""

    def __init__(
        self, model: Model, mentions: Sequence[Mention], setting: Sequence[str], possible: Collection[Move]
    ) -> None:
        self._weights, self._mentions, self._possible = model.weights, mentions, possible
        self._opening = "start" in setting
        summarise = _summarise if len(mentions) <= _SHORT else _summarise.__wrapped__
        self._summary = summarise(model, tuple(map(_as_seen, mentions)), tuple(setting))

    def frame(self) -> list[Clause]:
        opens, moves = (dense(self._weights, head, self._summary) for head in ("opens", "move"))
        edges = [0, *(at for at in np.flatnonzero(opens > 0).tolist() if at and self._mentions[at].key)]
        return [
            self._clause(start, end, _odds(moves[start:end], MOVES, self._possible))
            for start, end in pairwise([*edges, len(self._mentions)])
        ]

    def again(self, clause: Clause, move: Move) -> Clause:
        """The same clause, taken for another move."""
        start = self._mentions.index(clause.mentions[0])
        return self._clause(start, start + len(clause.mentions), {move: 1.0})

    def _clause(self, start: int, end: int, moves: dict[Move, float]) -> Clause:
        move, topic = next(iter(moves)), ""
        mentions, summary = tuple(self._mentions[start:end]), self._summary[start:end]
        if move in TOPICS:
            topic = next(iter(_odds(dense(self._weights, "topic", summary), ALL_TOPICS, TOPICS[move])))
        clause = Clause(mentions, move, moves, topic, ())
        if move not in WITH_ROLES:
            return clause
        hidden = in_clause(self._weights, summary, MOVES.index(move))
        scores = _Scores(
            mentions, *(dense(self._weights, head, hidden) for head in ("role", "stance", "joins"))
        )
        keywords = move is Move.WANT and len(mentions) == len(self._mentions) and clause.bare
        scores.hear_cues(keywords)
        # Among mere keywords nothing is ruled out, unless they complain of what was shown: "wool itchy".
        wanted = keywords and (self._opening or not any("complaints" in m.traits for m in mentions))
        phrases = (scores.phrase(start, end, move, wanted) for start, end in scores.spans(move))
        return evolve(clause, said=tuple(filter(None, phrases)))


class _Scores:
    """Those of one clause's mentions. `nothing` is how likely each is to play no part."""

    def __init__(self, mentions: tuple[Mention, ...], roles: Array, stances: Array, joins: Array) -> None:
        self._mentions, self._roles, self._stances, self._joins = mentions, roles, stances, joins
        raised = np.exp(roles - roles.max(axis=1, keepdims=True))
        self._nothing = (raised[:, 0] / raised.sum(axis=1)).tolist()

    def hear_cues(self, keywords: bool) -> None:
        mentions, stances, nothing = self._mentions, self._stances, self._nothing
        if not any(m.cues & _AGAINST or "complaints" in m.traits for m in mentions):
            stances[:, STANCES.index(Stance.NOT)] -= _CUED
        for at, mention in enumerate(mentions):
            cued = _cued(mentions, at) if not at or nothing[at - 1] > 0.5 else []  # "no" may be in a name
            for stance in cued:
                stances[at, STANCES.index(stance)] += _CUED
            plain = keywords and not mention.small and mention.type is not Type.NAME
            if plain or (cued and mention.type is Type.VALUE):
                nothing[at] = min(nothing[at], 0.4)

    def spans(self, move: Move) -> list[list[int]]:
        """Where each phrase starts and ends."""
        mentions, nothing, spans = self._mentions, self._nothing, list[list[int]]()
        roles = [ROLES[best + 1] for best in self._roles[:, 1:].argmax(axis=1).tolist()]
        for at, mention in enumerate(mentions):
            whole = _is_whole(mention) and move in WISHING
            parts = mention.word in ".?,:" or (roles[at] is Role.KIND and mention.word in ("and", "or"))
            # No word is lost: one that may well matter still leans the ranking.
            loose = move in WISHING and mention.type in (Type.WORD, Type.KIND) and not mention.small
            if whole or (not parts and nothing[at] < (_SURELY_NOTHING if loose else 0.5)):
                last = spans and spans[-1][1] == at and not whole and not _is_whole(mentions[at - 1])
                # Two nouns side by side are one kind, or one product's name.
                one = roles[at] is roles[at - 1] in (Role.KIND, Role.ITEM) and "article" not in mention.cues
                if last and nothing[at] < 0.5 and (self._joins[at, 0] > 0 or one):
                    spans[-1][1] += 1
                else:
                    spans.append([at, at + 1])
        return spans

    def phrase(self, start: int, end: int, move: Move, wanted: bool) -> Said | None:
        mentions = self._mentions[start:end]
        # "Add 2" is a count, where "add number 2" is a place.
        words = [mention.word for mention in self._mentions[max(start - 1, 0) : end + 1]]
        counts = move is Move.TAKE and words in (["add", "#"], ["add", "#", "to"])
        among = [Role.COUNT] if counts else _roles(mentions, move)
        roles = _odds(self._roles[start:end], ROLES, among)
        role, said = next(iter(roles)), 1 - min(self._nothing[start:end])
        # Whether a value is a brand or a size is no doubt that it is wished for.
        sure = said * (1 - roles.get(Role.CONTEXT, 0) if role in VALUES else roles[role])
        odds = _odds(self._stances[start:end], STANCES, STANCES if role is Role.KIND else _PLAIN_STANCES)
        odds = {Stance.WANT: 1.0} if wanted and next(iter(odds)) not in WANTING else odds
        if said > 0.5 or _is_whole(mentions[0]) or odds.get(Stance.NOT, 0) > _SURELY_NOTHING:
            return Said(mentions, role, sure, odds)
        return Said(mentions, Role.CONTEXT, said, odds) if next(iter(odds)) is Stance.WANT else None


def _cued(mentions: Sequence[Mention], at: int) -> list[Stance]:
    before, after = (mentions[near].cues if 0 <= near < len(mentions) else () for near in (at - 1, at + 1))
    if "after:want" in after and any("before:deny" in m.cues for m in mentions[max(at - 2, 0) : at]):
        return [Stance.NOT] * 2  # two cues agree: "I don't think wool is for me"
    return [
        stance for cue, stance in _STANCES.items() if f"before:{cue}" in before or f"after:{cue}" in after
    ]


def _is_whole(mention: Mention) -> bool:
    """A quote or a product's code is a phrase, whatever the model makes of it."""
    return mention.type is Type.QUOTE or bool(mention.products)


def _roles(phrase: Sequence[Mention], move: Move) -> Collection[Role]:
    if move not in WISHING:
        return ROLES[1:]
    if _is_whole(phrase[0]):
        return [Role.KIND if "of category" in phrase[0].traits else Role.VALUE]
    return _OF_WISHES
