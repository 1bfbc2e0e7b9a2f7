import json
import subprocess
import sys

import pytest
from attrs import evolve
from hypothesis import given, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from shopwalker.fst import TABLES, Dialogue, FactInput, Row, log, step
from shopwalker.fst.conformance import (
    ContractBroken,
    DialogueMachine,
    LawBroken,
    acts,
    check_agent,
    check_log,
    schemas,
    states,
)  # fmt: skip
from shopwalker.fst.laws import Judge, Move, law
from shopwalker.state import (
    AddToCart,
    Bind,
    EndOfMessage,
    Exclude,
    OpenNeed,
    Remark,
    Signal,
    State,
    Status,
    Turn,
    Withdraw,
    default_schema,
)
from shopwalker.state.codec import act_from_data, act_to_data

NO_CASCADE = TABLES.replacing(Row(Status.HARD, FactInput.REPLACE, Status.ABSENT, why="broken"))


def run(examples=100, **yours):
    machine = type("Mine", (DialogueMachine,), yours)
    run_state_machine_as_test(
        seed(0)(machine), settings=settings(machine.TestCase.settings, max_examples=examples, database=None)
    )


class Apparel(DialogueMachine):
    pass


class AnySchema(DialogueMachine):
    schema = schemas()


TestApparel, TestAnySchema = Apparel.TestCase, AnySchema.TestCase
TestApparel.settings = TestAnySchema.settings = settings(
    TestApparel.settings, max_examples=40, derandomize=True
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(states(every_act=True), acts(every_act=True))
def test_step_is_pure_and_lawful_on_a_stored_act(state, act):
    after, fired = step(state, act)
    assert step(state, act_from_data(act_to_data(act))) == (after, fired)
    assert Judge().broken(Move(state, act, after, default_schema())) == []


def test_a_counterexample_is_saved_and_serves_as_a_regression_test(tmp_path):
    saved = tmp_path / "counterexample.json"
    with pytest.raises(LawBroken, match="cascade-forgets-descendants"):
        run(tables=NO_CASCADE, save_to=saved, waive=["slots-follow-facts"])
    with pytest.raises(LawBroken, match="cascade-forgets-descendants"):
        check_log(saved, NO_CASCADE, waive=["slots-follow-facts"])
    assert len(check_log(saved).wanted()) >= 1
    opening, turns = log.read_log(saved)
    said = [act for act in (*opening, *(act for turn in turns for act in turn.acts)) if act != EndOfMessage()]
    assert [(type(act), act.words) for act in said] == [(Bind, "")] * 3  # parent, child, another parent


def test_a_users_own_step_is_held_to_the_laws():
    def deaf_to_bans(state, act, schema, tables):
        return (state, ()) if isinstance(act, Exclude) else step(state, act, schema, tables)

    with pytest.raises(LawBroken, match="exclude-rules-out"):
        run(step=deaf_to_bans)


def test_a_step_that_raises_is_shrunk_and_saved(tmp_path):
    def fragile(state, act, schema, tables):
        if isinstance(act, Exclude) and state.wanted():
            raise KeyError("lost")
        return step(state, act, schema, tables)

    with pytest.raises(LawBroken, match=r"step-ends(.|\n)*KeyError\('lost'\)") as failure:
        run(step=fragile, save_to=tmp_path / "log.json")
    conversation = str(failure.value).split("The conversation:")[1]
    assert (conversation.count("Bind("), conversation.count("Exclude(")) == (1, 1)
    assert isinstance(failure.value.__cause__, KeyError)
    with pytest.raises(LawBroken, match=r"step-ends(.|\n)*The conversation:"):
        check_log(tmp_path / "log.json", step=fragile)


def test_a_repeat_at_full_confidence_still_replaces(tmp_path):
    repeated = Bind("material", "b", 1.0, "narrow"), Bind("material", "b"), EndOfMessage()
    talk = Dialogue().replay([Turn("", (Bind("material", "c"), EndOfMessage())), Turn("", repeated)])
    (tmp_path / "log.json").write_text(json.dumps(talk.to_data()))
    assert [fact.value for fact in check_log(tmp_path / "log.json").facts] == ["b"]


def older_step(state, act, schema, tables):
    """It knows nothing of needs, products or the cart, and refuses their acts."""
    later = isinstance(act, OpenNeed | AddToCart) or act in (EndOfMessage(aside=True), Remark("cart"))
    assert not later, act
    after, fired = step(state, act, schema, tables)
    return evolve(after, needs=(), focus=0, products=State().products), fired


def test_a_users_own_step_meets_the_later_acts_and_laws_only_if_it_asks(tmp_path):
    run(step=older_step, waive=["other-needs-stay"], examples=15)
    with pytest.raises(LawBroken):
        run(step=older_step, every_act=True)
    talk = Dialogue().hear("", [Bind("color", "red")]).hear("", [AddToCart("p1"), Remark("cart")])
    (tmp_path / "log.json").write_text(json.dumps(talk.to_data()))
    assert check_log(tmp_path / "log.json", step=older_step).turn == 2
    assert len(check_log(tmp_path / "log.json").cart) == 1


def test_our_own_step_meets_the_later_acts_and_the_inputs_of_extended_tables():
    met = set()

    @law()
    def spy(move):
        met.add(move.act if isinstance(move.act, EndOfMessage) else type(move.act))
        return True

    run(tables=TABLES.extending("fact", inputs=["pin"]), laws=[spy], examples=25)
    assert {OpenNeed, Withdraw, AddToCart, Signal, EndOfMessage(aside=True), EndOfMessage(undone=True)} <= met


def test_an_undo_that_does_nothing_is_caught(monkeypatch):
    monkeypatch.setattr(log, "_undone", lambda standing, count: standing)
    with pytest.raises(LawBroken, match="undo-restores"):
        run()


def test_a_step_that_does_not_replay_is_caught(tmp_path):
    calls = []

    def impure(state, act, schema, tables):
        calls.append(act)
        after, fired = step(state, act, schema, tables)
        return evolve(after, browsing=evolve(after.browsing, liked=str(len(calls)))), fired

    (tmp_path / "log.json").write_text(json.dumps(Dialogue().hear("", []).to_data()))
    with pytest.raises(LawBroken, match="replay-agrees"):
        check_log(tmp_path / "log.json", step=impure)
    assert check_log(tmp_path / "log.json", step=impure, waive=["replay-agrees"]).turn == 1


class Parrot:
    def __init__(self, change=lambda text: {}):
        self.change, self.turns = change, {}

    def reset(self, session_id, user_profile):
        self.turns[session_id] = 0

    def respond(self, session_id, user_message, turn, top_k):
        self.turns[session_id] += 1
        assert turn == self.turns[session_id] <= top_k == 10
        reply = {"message": user_message, "ask_attribute": None, "recommendations": page("a")}
        return reply | self.change(user_message)


def page(*ids):
    return [{"parent_asin": each} for each in ids]


def test_an_agent_that_keeps_the_contract_passes():
    agent = Parrot(lambda text: {"usage": {"prompt_tokens": len(text), "completion_tokens": 0}})
    check_agent(agent, "abc", examples=20)
    assert sum(agent.turns.values()) >= 20


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda text: {"debug": 1}, "is no dict of message"),
        (lambda text: {"message": None}, "is not text"),
        (lambda text: {"ask_attribute": "colour"}, "'colour' is not one of the benchmark's"),
        (lambda text: {"recommendations": ["a"]}, "are no list of"),
        (lambda text: {"recommendations": page("a", "a")}, "recommended twice"),
        (lambda text: {"recommendations": page("z")}, "'z' is not in the catalog"),
        (lambda text: {"recommendations": page(*"abcdefghijk")}, "more than top_k"),
        (lambda text: {"recommendations": [{"parent_asin": "a", "score": float("nan")}]}, "not plain JSON"),
        (lambda text: {"usage": {"prompt_tokens": -1, "completion_tokens": 0}}, "the usage"),
        (lambda text: {"message": text[0]}, "raised IndexError"),
        (lambda text: {"message": text.encode().decode()}, "raised UnicodeEncodeError"),
    ],
)
def test_each_breach_of_the_contract_is_named(change, fault):
    with pytest.raises(ContractBroken, match=fault):
        check_agent(Parrot(change), "abcdefghijk")


def test_a_breach_of_the_contract_tells_its_conversation():
    with pytest.raises(ContractBroken) as failure:
        check_agent(Parrot(lambda text: {"message": text[0]}))
    assert str(failure.value).startswith("keeps-the-contract: ")
    assert str(failure.value).endswith("session A, turn 1: ''")
    assert not getattr(failure.value, "__notes__", None)


def test_the_transducer_imports_none_of_its_tools():
    tools = [
        "hypothesis",
        "pygraphviz",
        *(f"shopwalker.fst.{name}" for name in ("laws", "verifier", "diagrams")),
    ]
    code = f"import sys, shopwalker.fst; print([name for name in {tools} if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
