import pytest
from attrs import evolve

from shopwalker.fst import TABLES, Dialogue, Row
from shopwalker.fst.conformance import LawBroken, check_tracker
from shopwalker.state import (
    Bind,
    Decline,
    Demote,
    Exclude,
    Forget,
    Lift,
    OverrideReset,
    Restart,
    Undo,
    default_schema,
)


class Simple:
    """An independent tracker of wishes and bans, for attributes with one value and no children."""

    def __init__(self):
        self.held = {}

    def hear(self, acts):
        said = set()
        for act in acts:
            if isinstance(act, Restart):
                self.held = {}
                continue
            name = act.attribute, act.value
            if isinstance(act, Bind):
                said.add(name)
                stays = [k for k, v in self.held.items() if k[0] != name[0] or v == "no" or k in said]
                self.held = {k: self.held[k] for k in stays}
            self.held[name] = "yes" if isinstance(act, Bind) else "no"

    def facts(self):
        return self.held


def test_a_tracker_says_which_verbs_and_statuses_it_has():
    flat = evolve(default_schema(), attributes={"feature": default_schema()["color"]}, dependencies={})
    has = {"statuses": {"hard": "yes", "soft": "yes", "excluded": "no"}, "verbs": [Bind, "Exclude", Restart]}
    check_tracker(Simple, schema=flat, **has)
    with pytest.raises(LawBroken, match="cascade-"):
        check_tracker(Simple, **has)


def tracker(tables=TABLES, deaf=(), shared=None):
    class Tracker:
        def __init__(self):
            self.talk = shared or [Dialogue(tables=tables)]

        def hear(self, acts):
            self.talk[0] = self.talk[0].hear("", [act for act in acts if not isinstance(act, deaf)])

        def facts(self):
            return {(fact.attribute, fact.value): str(fact.status) for fact in self.talk[0].state.facts}

    return Tracker


def changed(*row, emit=()):
    return tracker(TABLES.extending("fact", rows=[Row(*row, emit, "wrong")]))


def test_a_faithful_tracker_passes():
    check_tracker(tracker(), seed=1, examples=100)


@pytest.mark.parametrize(
    ("faulty", "law", "acts"),
    [
        (tracker(deaf=Exclude), "exclude-rules-out", 1),
        (tracker(deaf=OverrideReset), "override-retracts-", 2),
        (tracker(deaf=Undo), "undo-restores", 2),
        (tracker(deaf=Restart), "restart-clears", 2),
        (tracker(deaf=(Forget, Decline)), "forget-removes", 2),
        (tracker(deaf=Lift), "lift-ends-a-ban", 2),
        (tracker(deaf=Demote), "demote-softens", 2),
        (changed("hard", "replace", "absent"), "cascade-forgets-descendants", 3),
        (changed("hard", "replace", "hard"), "replace-removes-rivals", 2),
        (changed("excluded", "bind hard", "hard"), "contradiction-is-raised", 2),
        (changed("excluded", "forget", "absent"), "", 2),
    ],
)
def test_each_planted_fault_is_named_with_the_shortest_conversation(faulty, law, acts):
    with pytest.raises(LawBroken) as failure:
        check_tracker(faulty, seed=1)
    assert str(failure.value).startswith(law)
    assert str(failure.value).split("The conversation:")[1].count("(") == acts


def test_a_tracker_that_leaks_or_raises_is_caught():
    with pytest.raises(LawBroken, match="broken in a new tracker"):
        check_tracker(tracker(shared=[Dialogue()]))
    with pytest.raises(LawBroken, match=r"raised AttributeError.*\nThe conversation:\n  1. \w+\(.*\)$"):
        check_tracker(Simple, verbs=[OverrideReset])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"verbs": ["Wish"]}, "'Wish' is no verb"),
        ({"statuses": ["firm"]}, "'firm' is no status"),
        ({"verbs": [Lift]}, "nothing was checked"),
    ],
)
def test_what_cannot_be_checked_is_refused(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        check_tracker(tracker(), examples=5, **arguments)
