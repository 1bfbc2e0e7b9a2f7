"""The simulated shoppers: one quotes the listing, one follows a script, one recites fixed lines."""

import random
from abc import ABC, abstractmethod

from shopwalker.evaluation.samples import Card, ChangeOfMind, EvaluationSample, Script
from shopwalker.evaluation.wordings import Wording
from shopwalker.retrieval.card import ASKABLE, TURNS, hard_and_soft, item_class, shelf
from shopwalker.retrieval.product import Product
from shopwalker.state.schema import OPEN_QUESTION


class Shopper(ABC):
    turns = TURNS
    # Showing the target before this turn counts for nothing.
    counts_from = 1

    @abstractmethod
    def say(self, turn: int, asked: str | None) -> str:
        """The message on `turn`, given the attribute that the last reply asked about."""


class Quoting(Shopper):
    """The benchmark's shopper, who knows only the target's shelf and card."""

    def __init__(self, sample: EvaluationSample, product: Product, wording: Wording) -> None:
        self._scenario = sample.scenario
        self._shelf = shelf(product)
        self._card = sample.card or Card(*hard_and_soft(product))
        self._wording = wording
        self._told: set[str] = set()
        self._deflects = sample.scenario == "boundary"
        self._change = sample.change
        if sample.scenario == "intent_override" and not self._change:
            turn = random.Random(f"{sample.id}\0{sample.scenario}").choice([3, 4])
            first, last = self._card.hard[0], self._card.soft[-1]
            self._change = ChangeOfMind(turn, wording.say("override", first), last, first)
        self.counts_from = self._change.turn if self._change else 1

    def say(self, turn: int, asked: str | None) -> str:
        if turn == 1:
            return self._opening()
        if self._change and turn == self._change.turn:
            self._told.add(self._change.new_value)
            return self._change.message
        if not asked:
            return self._wording.say("unasked")
        if self._deflects:
            self._deflects = False
            return self._wording.say("deflection", attribute=asked)
        attribute = _known(asked)
        items = [
            item
            for item in self._card.hard + self._card.soft
            if item not in self._told and attribute in (OPEN_QUESTION, item_class(item))
        ][:2]
        self._told.update(items)
        return self._wording.say("answer" if items else "nothing", *items, attribute=attribute)

    def _opening(self) -> str:
        if self._scenario == "buying" and self._card.hard:
            self._told.add(self._card.hard[0])
            return self._wording.say("buying", self._card.hard[0], shelf=self._shelf)
        if self._change:
            return self._wording.say("leaning", self._change.old_value, shelf=self._shelf)
        return self._wording.say("exploring", shelf=self._shelf)


class Scripted(Shopper):
    """A shopper who answers in their own words, each answer once."""

    def __init__(self, sample: EvaluationSample, script: Script) -> None:
        self._script = script
        self._unsaid = list(script.answers)
        self._change = sample.change
        self._switches = sample.scenario == "switch"
        self.counts_from = sample.change.turn if sample.change else 1

    def say(self, turn: int, asked: str | None) -> str:
        if turn == 1:
            return self._script.opening
        if self._change and turn == self._change.turn:
            return self._change.message
        if not asked:
            return self._script.nudge
        # Before a switch the answers describe a product that the shopper has not thought of yet.
        if not (self._switches and turn < self.counts_from):
            for attribute, answer in self._unsaid:
                if _known(asked) in (OPEN_QUESTION, attribute):
                    self._unsaid.remove((attribute, answer))
                    return answer
        return self._script.nothing


class Reciting(Shopper):
    def __init__(self, lines: tuple[str, ...]) -> None:
        self._lines = lines
        self.turns = len(lines)

    def say(self, turn: int, asked: str | None) -> str:
        return self._lines[turn - 1]


def _known(attribute: str) -> str:
    return attribute if attribute in ASKABLE else OPEN_QUESTION
