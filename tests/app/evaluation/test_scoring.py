import pytest

from shopwalker.evaluation.metrics import difference, interval, summary
from shopwalker.evaluation.play import PlayedSample, play
from shopwalker.evaluation.samples import ChangeOfMind, EvaluationSample, SampleKind, Script
from shopwalker.evaluation.shoppers import Reciting, Scripted

IDS = {"T", *"abcdefghijkl"}


class Canned:
    def __init__(self, *replies):
        self.replies, self.heard = list(replies), []

    def reset(self, *given):
        self.heard.append(given)

    def respond(self, *given):
        self.heard.append(given)
        reply = self.replies.pop(0) if self.replies else showing("")
        if isinstance(reply, Exception):
            raise reply
        return reply


def showing(ids):
    return {"message": "", "ask_attribute": "other", "recommendations": [{"parent_asin": i} for i in ids]}


def played(agent, change=None):
    sample = EvaluationSample(SampleKind.SESSIONS, "s", "buying", "T", {"summary": "x"}, change=change)
    return play(agent, "name", sample, Scripted(sample, Script("hi", (), "dunno", "nope")), IDS)


def scored(*scores):
    return [PlayedSample("s", "buying", "T", score, None, None, (), ()) for score in scores]


def test_a_hit_is_worth_what_the_benchmark_says():
    result = played(Canned(showing("a"), showing("a"), showing("aT")))
    assert (result.hit_turn, result.rank, result.score) == (3, 2, pytest.approx(0.81))


def test_unknown_and_repeated_ids_are_dropped_before_the_first_ten_count():
    assert played(Canned(showing("a?a?bcdefghiT"))).rank == 10
    missed = played(Canned(showing("abcdefghijT")))
    assert (missed.score, len(missed.turns)) == (0, 10)


def test_showing_the_target_before_a_change_counts_for_nothing():
    assert played(Canned(*[showing("T")] * 3), ChangeOfMind(3, "no, tights")).hit_turn == 3


@pytest.mark.parametrize("fault", [KeyError("x"), None, showing("T") | {"message": None}])
def test_a_fault_wastes_the_turn_and_its_question(fault):
    result = played(Canned(fault, showing("T")))
    assert [(turn.message, bool(turn.error)) for turn in result.turns] == [("hi", True), ("nope", False)]


def test_the_agent_is_given_only_what_the_contract_names():
    agent = Canned(showing("T"))
    played(agent)
    assert agent.heard == [("name", {"summary": "x"}), ("name", "hi", 1, 10)]


def test_a_request_scores_its_reciprocal_rank():
    sample = EvaluationSample(SampleKind.REQUESTS, "s", "request", "T", lines=("boots",))
    assert play(Canned(showing("abcT")), "name", sample, Reciting(sample.lines), IDS).score == 0.25


def test_the_official_metrics_count_a_miss_as_turn_eleven():
    overall = summary([played(Canned(showing("aT"))), played(Canned())], SampleKind.SESSIONS, 0)["overall"]
    assert (overall["hit_rate"], overall["mrr"], overall["mttc"]) == (0.5, 0.25, 6)
    assert overall["score"] == pytest.approx(0.5 * 0.5 + 0.3 * 0.25 + 0.2 * (11 - 6) / 10)


def test_the_interval_agrees_with_the_normal_approximation():
    assert interval([0, 1] * 200, 0) == pytest.approx([0.451, 0.549], abs=0.006)


def test_pairing_removes_the_noise_that_both_agents_share():
    gain = difference(scored(0.1, 1.0, 0.6), scored(0.0, 0.9, 0.5), 0)
    assert [gain["mean"], *gain["interval"]] == pytest.approx([0.1] * 3)
