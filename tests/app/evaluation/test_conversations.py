import json

import pytest

from shopwalker.cli import main

ROWS = [
    {"parent_asin": "boot", "title": "Moor Leather Boots", "price": 80, "features": ["Made in Spain"]},
    {"parent_asin": "hat", "title": "Moor Wool Hat", "price": 15},
]


@pytest.fixture
def play(tmp_path, capsys):
    def run(*turns, **beside):
        (tmp_path / "shop.jsonl").write_text("\n".join(map(json.dumps, ROWS)))
        (tmp_path / "talks.jsonl").write_text(json.dumps({"id": "talk", "turns": turns, **beside}))
        status = main(
            [
                "evaluate",
                "--catalog",
                f"{tmp_path}/shop.jsonl",
                "--sessions",
                f"{tmp_path}/talks.jsonl",
                "--json",
            ]
        )
        out, error = capsys.readouterr()
        return (
            error
            if status
            else [p for each in json.loads(out)["agents"][0]["failures"] for p in each["problems"]]
        )

    return run


def test_a_conversation_passes_when_every_label_holds(play):
    assert not play(
        {"say": "boots", "fits": ["boot"], "first": "boot", "state": {"wanted": ["boots"]}, "needs": 1},
        {
            "say": "how much is the first one?",
            "answers": [{"product": 1, "mentions": [["$80"]]}],
            "same": True,
        },
        {"say": "I'll take the first one", "cart": [{"product": "boot"}], "mentions": [["cart", "basket"]]},
    )


@pytest.mark.parametrize(
    ("labels", "problem"),
    [
        ({"first": "hat"}, "hat should lead the page"),
        ({"fits": ["hat"]}, "should begin with what fits"),
        ({"absent": ["boot"]}, "boot should not be offered"),
        ({"answers": [{"product": "boot", "verdict": "yes"}]}, "no yes answer"),
        ({"mentions": [["sandals"]]}, "should mention 'sandals'"),
        ({"same": True}, "should have stayed"),
        ({"state": {"excluded": ["boots"]}}, "should be excluded"),
        ({"needs": 2}, "should be 2 needs"),
        ({"cart": [{"product": "boot"}]}, "the cart holds nothing"),
    ],
)
def test_each_label_can_fail(play, labels, problem):
    assert problem in play({"say": "boots", **labels})[0]


def test_a_misspelt_label_is_refused(play):
    error = play({"say": "boots", "frist": "boot"})
    assert "line 1" in error
    assert "frist" in error


@pytest.mark.parametrize(
    ("labels", "beside", "cause"),
    [
        ({"absent": ["Boot"]}, {}, "'Boot' (talk) is not in the catalog"),
        ({"answers": [{"product": "1"}]}, {}, "'1' (talk) is not in the catalog"),
        ({"cart": [{"product": 0}]}, {}, "its place on the page from 1, not 0"),
        ({"answers": [{"product": True}]}, {}, "not True"),
        ({}, {}, "no turn has a label"),
        ({"needs": 1}, {"first": "hat"}, "'first' belongs in one of the 'turns'"),
        ({"first": "hat"}, {"expect": {"wanted": ["boots"]}}, "'turns' is a list of texts"),
    ],
)
def test_a_label_that_would_check_nothing_is_refused(play, labels, beside, cause):
    assert cause in play({"say": "boots", **labels}, **beside)
