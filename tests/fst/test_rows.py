"""Every cell of every table: reached by a real conversation with generated payloads, or shown unreachable."""

from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from shopwalker.fst import TABLES, step
from shopwalker.fst.laws import Judge, Move
from shopwalker.state import (
    Bind,
    EndOfMessage,
    Exclude,
    State,
)

# Sweeps visit only stored instances, a lapse only contradicted facts, and so on.
UNREACHED = {
    ("fact", "absent"): ["replace", "override reset", "spare", "restart", "lapse", "withdraw", "resume"],
    ("fact", "soft"): ["lapse", "resume"],
    ("fact", "hard"): ["lapse", "resume"],
    ("fact", "excluded"): ["lapse", "withdraw", "resume"],
    ("fact", "contradicted"): ["withdraw"],
    ("fact", "retracted"): ["lapse", "spare", "withdraw", "resume"],
    ("slot", "open"): ["reopen", "spare", "restart"],
    ("slot", "asked"): ["spare"],
    ("phase", "opening"): ["contradict", "settle", "accept one"],
    ("phase", "buying"): ["settle"],
    ("phase", "exploring"): ["settle"],
    ("phase", "closed"): ["accept one"],
    ("need", "none"): ["leave", "restart"],
    ("need", "in focus"): ["open", "no room"],
    ("need", "met"): ["open", "no room"],
    ("need", "waiting"): ["wish", "open", "no room", "show", "sort", "reconsider", "move"],
    ("need", "dropped"): list(TABLES.need.inputs),  # it leaves the list
    ("question", "none"): ["spare"],
    ("question", "asked"): ["settle", "spare"],
    ("question", "offered"): ["settle", "spare"],
    ("question", "which holds"): ["spare"],
    ("question", "which variant"): ["settle"],
    ("product", "unseen"): ["change", "remove", "remove one", "reconsider", "restart"],
    **{
        ("product", s): ["change", "remove", "remove one"]
        for s in ("shown", "discussed", "liked", "rejected")
    },
}
UNREACHABLE = [(*place, input) for place, inputs in UNREACHED.items() for input in inputs]
CELLS = [(table.name, row.state, row.input) for table in TABLES for row in table.rows]
JUDGE = Judge()


def named(cell):
    return "{}: {} + {}".format(*cell)


def cells_of(fired):
    return [(each.machine, each.row.state, each.row.input) for each in fired]


def test_an_unreachable_cell_would_do_no_harm():
    busy = {named(cell) for cell in UNREACHABLE if not TABLES[cell[0]].fire(*cell[1:]).idle}
    assert busy == {"phase: opening + contradict", "need: dropped + restart"}


@settings(max_examples=4, derandomize=True, deadline=None)
@given(suffix=st.text(), words=st.text(), sureness=st.floats(0, 1), earlier_turns=st.integers(0, 3))
def check_payloads(cell, schema, conversation, suffix, words, sureness, earlier_turns):
    state = State()
    for act in (*[EndOfMessage()] * earlier_turns, *conversation):
        if getattr(act, "value", None):
            act = evolve(act, value=act.value + suffix)
        if isinstance(act, Bind | Exclude):
            low, high = (0.75, 1) if act.confidence >= 0.75 else (0, 0.6)
            act = evolve(act, words=words, confidence=low + (high - low) * sureness)
        before, (state, fired) = state, step(state, act, schema)
        assert JUDGE.broken(Move(before, act, state, schema)) == []
    assert cell in cells_of(fired)


def test_only_the_listed_cells_are_unreachable_and_the_rest_keep_the_laws_whatever_the_payload(witnesses):
    assert sorted(map(named, set(CELLS) - set(witnesses))) == sorted(map(named, UNREACHABLE))
    for cell, conversations in witnesses.items():
        check_payloads(cell, *conversations[0])
