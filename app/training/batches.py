"""Samples as arrays: what the model sees of each mention, and the right answers."""

import random
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from shopwalker.language.labels import ALL_TOPICS, MOVES, ROLES, STANCES, WITH_ROLES
from shopwalker.language.model import pieces, tags
from shopwalker.language.network import Array
from shopwalker.training.imagination import Sample

ANSWERS = ("clause", "opens", "move", "topic", "role", "stance", "joins")  # -1 where there is none
_TAGS = 16  # of a mention, at most
_LENGTH, _ROWS = 64, 16  # of a batch. Messages lie end to end in a row, with a gap between


def encoded(sample: Sample, tag_rows: dict[str, int], piece_rows: Mapping[str, int]) -> Array:
    """A line for each mention: the answers, two pieces, then its tags. `tag_rows` grows by any new tag."""
    lines, tagged = [], list(tags(sample.mentions, sample.setting))
    for number, (segment, places, phrases) in enumerate(sample.clauses):
        owners = {at: phrase for phrase in phrases for at in range(phrase.start, phrase.end)}
        topic = ALL_TOPICS.index(segment.topic) if segment.topic else -1
        for at in places:
            mention, own = sample.mentions[at], owners.get(at)
            seen = [tag_rows.setdefault(tag, len(tag_rows)) for tag in tagged[at][:_TAGS]]
            lines.append(
                [
                    *(number, at == places.start if at else -1, MOVES.index(segment.move), topic),
                    ROLES.index(own.role) if own else 0 if segment.move in WITH_ROLES else -1,
                    STANCES.index(own.stance) if own else -1,
                    own.start < at if own and at - 1 in owners else -1,
                    *pieces(mention, piece_rows),
                    *seen,
                    *[0] * (_TAGS - len(seen)),
                ]
            )
    return np.array(lines[:_LENGTH], np.int16)


def batches(samples: Sequence[Array], seed: int) -> Iterator[Array]:
    """Every sample once, in an order of the seed's. A clause's number is its own within a row."""
    rows: list[list[Array]] = [[] for _ in range(_ROWS)]
    used, gap = [0] * _ROWS, np.array([[-1] * len(ANSWERS) + [0] * (2 + _TAGS)], np.int16)
    for sample in [*random.Random(seed).sample(samples, len(samples)), gap.repeat(_LENGTH, axis=0)]:
        if min(used) + len(sample) > _LENGTH:
            batch = np.tile(gap, (_LENGTH, _ROWS, 1))
            for row, own in enumerate(rows):
                at = 0
                for each in own:
                    batch[at : at + len(each), row] = each
                    batch[at : at + len(each), row, 0] += at
                    at += len(each) + 1
            yield batch
            rows, used = [[] for _ in range(_ROWS)], [0] * _ROWS
        row = max((row for row in range(_ROWS) if used[row] + len(sample) <= _LENGTH), key=used.__getitem__)
        rows[row].append(sample)
        used[row] += len(sample) + 1
