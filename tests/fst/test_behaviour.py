"""The laws of behaviour can fail. A small sound agent is given one fault after another."""

import json
import random
import re
from pathlib import Path

import pytest

from shopwalker import Agent
from shopwalker.evaluation.leaders import Leaders
from shopwalker.evaluation.starter import Starter
from shopwalker.fst.conformance import LawBroken, check_behaviour
from shopwalker.fst.conformance.behaviour import examine


class Clerk:
    """It shares no code with Shopwalker: it spots the catalog's words, and the latest of each sort holds."""

    width = 10

    def __init__(self, catalog):
        rows = map(json.loads, Path(catalog).read_text().splitlines())
        self.titles = {row["parent_asin"]: row["title"].lower().split() for row in rows}
        self.sorts = {word: sort for words in self.titles.values() for sort, word in enumerate(words)}
        self.sessions = {}

    def reset(self, session, profile):
        self.sessions[session] = {"wants": {}, "bans": set(), "closed": set(), "shown": set()}

    def respond(self, session, text, turn, top_k):
        state = self.sessions[session]
        self.read(state, text.lower())
        page = self.rank(state)[: self.width]
        state["shown"].update(page)
        recommended = [{"parent_asin": id} for id in page]
        return {"message": "Here.", "ask_attribute": self.ask(state), "recommendations": recommended}

    def read(self, state, text):
        state["closed"].update(re.findall(r"preference for (\w+)", text))
        for no, word in re.findall(r"\b(no )?(\w+)", text):
            if no:
                state["bans"].add(word)
            elif word in self.sorts:
                state["wants"][self.sorts[word]] = word

    def rank(self, state):
        allowed = [id for id, words in self.titles.items() if not state["bans"] & set(words)]
        return sorted(allowed, key=lambda id: -len(set(self.titles[id]) & set(state["wants"].values())))

    def ask(self, state):
        return next((name for name in ("size", "color", "brand") if name not in state["closed"]), None)


class OneAtATime(Clerk):
    width = 1


class NeverTwice(Clerk):
    def rank(self, state):
        return [id for id in super().rank(state) if id not in state["shown"]]


class Demotes(Clerk):
    def rank(self, state):
        return sorted(
            super().rank(state),
            key=lambda id: (
                1.5 * (id in state["shown"]) - len(set(self.titles[id]) & set(state["wants"].values()))
            ),
        )


class AsksFirst(Clerk):
    def respond(self, session, text, turn, top_k):
        reply = super().respond(session, text, turn, top_k)
        return reply if turn > 2 else reply | {"recommendations": []}


@pytest.mark.parametrize("agent", [Clerk, OneAtATime, NeverTwice, Demotes, AsksFirst])
@pytest.mark.parametrize("seed", range(3))
def test_a_sound_agent_passes_whatever_its_manner(agent, seed):
    check_behaviour(agent, seed=seed)


class OneState(Clerk):
    def reset(self, session, profile):
        super().reset("all", profile)

    def respond(self, session, *message):
        return super().respond("all", *message)


class SharedBans(Clerk):
    def reset(self, session, profile):
        super().reset(session, profile)
        self.sessions[session]["bans"] = vars(self).setdefault("bans", set())
        self.bans.clear()


class SharedProfile(Clerk):
    def reset(self, session, profile):
        super().reset(session, profile)
        self.taste = profile["summary"]

    def respond(self, *message):
        return super().respond(*message) | {"message": self.taste}


class NeverResets(Clerk):
    def reset(self, session, profile):
        if session not in self.sessions:
            super().reset(session, profile)


class RandomTies(Clerk):
    chance = random.Random(0)

    def rank(self, state):
        self.titles = dict(self.chance.sample(list(self.titles.items()), len(self.titles)))
        return super().rank(state)


class RandomWords(Clerk):
    chance = random.Random(0)

    def respond(self, *message):
        return super().respond(*message) | {"message": str(self.chance.random())}


class NeverRecommends(Clerk):
    width = 0


class PagesThrough(NeverTwice):
    def read(self, state, text):
        super().read(state, text)
        state["wants"] = {2: state["wants"].get(2)}


class Forgetful(Clerk):
    def read(self, state, text):
        state["wants"] = {}
        super().read(state, text)


def deaf_to(words):
    class Deaf(Clerk):
        def read(self, state, text):
            super().read(state, re.sub(words, "", text))

    return Deaf


class Accumulates(Clerk):
    def read(self, state, text):
        earlier = dict(state["wants"])
        super().read(state, text)
        state["wants"] |= {word: word for word in earlier.values()}


class BansLapse(Clerk):
    def read(self, state, text):
        state["bans"] = set()
        super().read(state, text)


class AsksAgainLater(Clerk):
    def read(self, state, text):
        state["closed"] = set()
        super().read(state, text)


class Crashes(Clerk):
    def read(self, state, text):
        assert "instead" not in text
        super().read(state, text)


FAULTS = {
    "one state for all sessions": (OneState, "sessions-are-separate"),
    "bans are shared": (SharedBans, "sessions-are-separate"),
    "the profile is shared": (SharedProfile, "sessions-are-separate"),
    "a reset does nothing": (NeverResets, "reset-forgets"),
    "ties fall at random": (RandomTies, "same-replies"),
    "its words are random": (RandomWords, "same-replies"),
    "it never recommends": (NeverRecommends, "finds-described-product"),
    "it pages through the shelf": (PagesThrough, "finds-described-product"),
    "it ignores colors": (deaf_to("black|white|blue|red|green|brown"), "finds-described-product"),
    "it forgets": (Forgetful, "remembers-wishes"),
    "it ignores corrections": (deaf_to(".*instead"), "correction-takes-effect"),
    "it keeps old values too": (Accumulates, "correction-takes-effect"),
    "it raises": (Crashes, "correction-takes-effect"),
    "it ignores overrides": (deaf_to("ignore.*"), "override-takes-effect"),
    "it ignores bans": (deaf_to(r"\bno \w+"), "ruled-out-does-not-lead"),
    "it ignores a ban on leather": (deaf_to(r"\bno leather"), "ruled-out-does-not-lead"),
    "it takes a ban for a wish": (deaf_to(r"\bno "), "ruled-out-does-not-lead"),
    "a ban lasts one turn": (BansLapse, "ruled-out-does-not-lead"),
    "it ignores declines": (deaf_to("preference for"), "declined-is-not-asked"),
    "a decline lasts one turn": (AsksAgainLater, "declined-is-not-asked"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_each_planted_fault_breaks_its_law(fault):
    agent, law = FAULTS[fault]
    for seed in range(3):
        with pytest.raises(
            LawBroken, match=f"{law}: .*\nbroken in .*\nThe conversation:\n  A?1. I'm looking"
        ):
            check_behaviour(agent, seed=seed)


def test_the_conversation_is_cut_down_and_shows_the_replies():
    failure = examine(OneState).broken["sessions-are-separate"]
    said = [line for line in failure.conversation if "->" not in line]
    assert [line[:3] for line in said] in (["A1.", "B1."], ["A1.", "B1.", "A2."], ["A1.", "B1.", "B2."])
    assert "-> shows " in str(failure)


def test_a_law_can_be_waived_by_name():
    check_behaviour(RandomWords, waive=["same-replies"])
    with pytest.raises(ValueError, match="no law of behaviour is named 'same'; they are same-replies, "):
        check_behaviour(Clerk, waive=["same"])


def test_an_agent_is_judged_in_the_voices_that_it_speaks():
    leaders, starter = examine(Leaders), examine(Starter)
    assert leaders.voices == ("the benchmark's frames",)
    assert set(leaders.broken) == {
        "correction-takes-effect",
        "override-takes-effect",
        "ruled-out-does-not-lead",
    }
    assert {"remembers-wishes", "ruled-out-does-not-lead"} <= set(starter.broken)


def test_our_own_agent_keeps_every_law_in_both_voices():
    found = examine(Agent, examples=6, seed=2)
    assert (len(found.voices), [str(failure) for failure in found.broken.values()]) == (2, [])
