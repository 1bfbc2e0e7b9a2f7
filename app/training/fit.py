"""Fitting the model's weights. The one module that knows scikit-learn."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from shopwalker.language.features import View
from shopwalker.language.frame import WITH_ROLES
from shopwalker.language.labels import Role
from shopwalker.language.model import WEIGHTS, Head, Model, hashed, share
from shopwalker.training import examples
from shopwalker.training.examples import Example
from shopwalker.training.imagination import Imagination, Sample

_COPIES, _PLAIN_COPIES, _CUED_COPIES = 2, 10, 24  # of an example, beside itself
# What turns each head's margins into probabilities that are about right on held-out examples.
_SHARPNESS = {"move": 6.5, "topic": 6.5, "role": 5.0, "join": 3.0, "stance": 5.0, "seam": 3.0}
_SLIGHT = 2  # steps of the scale, below which a weight is dropped

Row = tuple[list[int], str]


def sources() -> str:
    """A digest of the examples, the word lists, and the code that makes features and weights of them."""
    code = [
        *(WEIGHTS.parents[1] / name for name in ("features.py", "hints.py")),
        Path(__file__),
        Path(__file__).with_name("imagination.py"),
    ]
    files = [*examples.FILES, *sorted(WEIGHTS.parent.glob("*.toml")), *code]
    return hashlib.sha256("".join(file.read_text("utf-8") for file in files).encode()).hexdigest()


def _rows(sample: Sample) -> Iterator[tuple[str, Iterable[str], str]]:
    """Each decision on the way to the right answer: its head, features and label."""
    view = View(sample.mentions, sample.setting)
    for segment, places, stances in sample.clauses:
        move, whole = segment.move, list(view.of_clause(places.start, places.stop))
        yield "move", whole, move
        if segment.topic:
            yield "topic", [f"move {move}", *whole], segment.topic
        if move not in WITH_ROLES:
            continue
        owners = {at: phrase for phrase in stances for at in range(phrase.start, phrase.end)}
        last, roles = Role.NONE, set[Role]()
        for at in places:
            role, mention = owners[at].role if at in owners else Role.NONE, sample.mentions[at]
            if mention.key or mention.word not in ".?,:":
                yield "role", list(view.of_mention(at, move, last, roles)), role
            if role is last is not Role.NONE:
                yield "join", view.of_join(at, role), "yes" if owners[at] is owners[at - 1] else "no"
            last = role
            roles.add(role)
        phrases = list(stances)
        for at, phrase in enumerate(phrases):
            before = stances[phrases[at - 1]] if at else None
            yield "stance", view.of_phrase(phrases, at, move, before), stances[phrase]


def _seams(sample: Sample, moves: Head) -> Iterator[Row]:
    view = View(sample.mentions, sample.setting)
    edges, starts = (
        [0, *view.seams(), len(sample.mentions)],
        {places.start for _, places, _ in sample.clauses},
    )
    alone = [moves.best(view.of_clause(start, end)) for start, end in pairwise(edges)]
    for at, (left, right) in enumerate(pairwise(alone), 1):
        features = view.of_seam(
            edges[at], left, right, (edges[at] - edges[at - 1], edges[at + 1] - edges[at])
        )
        yield hashed(features), "yes" if edges[at] in starts else "no"


def _fit(name: str, rows: Sequence[Row]) -> Head:
    from scipy.sparse import csr_matrix  # type: ignore[import-untyped]
    from sklearn.svm import LinearSVC  # type: ignore[import-untyped]

    lengths = np.array([len(features) for features, _ in rows])
    every = np.fromiter((feature for features, _ in rows for feature in features), np.uint32)
    features, columns, counts = np.unique(every, return_inverse=True, return_counts=True)
    values = np.repeat(list(map(share, lengths)), lengths)
    table = csr_matrix((values, columns, [0, *np.cumsum(lengths)]), dtype=np.float32)[:, counts > 1]
    learner = LinearSVC(multi_class="crammer_singer", fit_intercept=False, tol=0.2, random_state=0)
    weights = learner.fit(table, [label for _, label in rows]).coef_.T * _SHARPNESS[name]
    weights = np.hstack([np.zeros_like(weights), weights]) if len(learner.classes_) == 2 else weights
    scale = float(np.abs(weights).max()) / 127
    steps = np.round(weights / scale).astype(np.int8)
    steps[np.abs(steps) < _SLIGHT] = 0
    used = steps.any(axis=1)
    return Head(tuple(learner.classes_.tolist()), features[counts > 1][used], steps[used], scale)


def _copies(example: Example) -> int:
    cued = any("{" in piece.text for segment in example.segments for piece in segment.pieces)
    return _CUED_COPIES if cued else _PLAIN_COPIES if example.plain else _COPIES


def train(known: Sequence[Example]) -> Model:
    imagination, rows = Imagination(known), defaultdict(list)
    copies = [*known, *(imagination.varied(example) for example in known for _ in range(_copies(example)))]
    samples = list(map(imagination.sample, copies))
    for name, features, label in (row for sample in samples for row in _rows(sample)):
        rows[name].append((hashed(features), str(label)))
    heads = {name: _fit(name, own) for name, own in rows.items()}
    heads["seam"] = _fit("seam", [row for sample in samples for row in _seams(sample, heads["move"])])
    return Model(heads, sources())
