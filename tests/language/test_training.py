import numpy as np
import pytest

from shopwalker.language.labels import Move, Role, Stance
from shopwalker.language.model import WEIGHTS, trained
from shopwalker.training import examples
from shopwalker.training.__main__ import misread
from shopwalker.training.examples import Piece
from shopwalker.training.train import sources, train


def test_the_weights_are_small_and_as_new_as_the_examples():
    assert WEIGHTS.stat().st_size < 3_000_000
    assert trained().sources == sources(), "run python -m shopwalker.training"


def test_a_line_gives_its_setting_moves_and_placeholders():
    example = examples.parse("@offer no: nope | want: no [not kind: hats]")
    assert (example.setting, [segment.move for segment in example.segments]) == (
        "offer",
        [Move.NO, Move.WANT],
    )
    assert example.segments[1].pieces == (Piece("no "), Piece("hats", Role.KIND, Stance.NOT))


@pytest.mark.parametrize(
    "line", ["wish: red", "ask: why", "want: [red", "want: [hue: red]", "@later want: red"]
)
def test_a_bad_line_is_refused_with_its_place(tmp_path, line):
    (path := tmp_path / "bad.txt").write_text(f"# a comment\n{line}\n")
    with pytest.raises(ValueError, match=r"bad\.txt, line 2"):
        list(examples.load(path))


def test_training_learns_its_examples_and_repeats_exactly():
    known = list(examples.load(WEIGHTS.parents[1] / "examples" / "samples.txt"))
    known.append(examples.parse("want: by [brand: Orvik]"))
    pieces, vectors = ["", "a"], np.random.default_rng(0).standard_normal((2, 384), np.float32)
    one, other = (train(known, pieces, vectors, passes=30) for _ in range(2))
    assert all((one.weights[name] == other.weights[name]).all() for name in one.weights)
    assert sum(bool(fault) for *_, fault in misread(one, known)) < 0.2 * len(known)
