"""Returning shoppers: what each conversation says about a shopper, and which of it lasts.

A value lasts when the shopper calls it a habit, or wants it for several separate needs. What is bought
for someone else, and what describes only the thing sought, never lasts. The latest word wins.
"""

import json
import time
from collections import defaultdict
from datetime import UTC, datetime
from typing import Any

from shopwalker.fst import Dialogue, LogError
from shopwalker.language.habits import habits
from shopwalker.service.settings import ServiceSettings
from shopwalker.service.store import Store
from shopwalker.state import Fact, Schema, Source, Status
from shopwalker.state.acts import Forget, Withdraw
from shopwalker.state.schema import BUDGET, CATEGORY, TEXT
from shopwalker.state.words import key

FORMAT = 1
_ONE_OFF = {CATEGORY, BUDGET, TEXT, "use_case"}


class Shoppers:
    """A shopper's log has a note for every turn. Each conversation's last note counts."""

    def __init__(self, store: Store, settings: ServiceSettings) -> None:
        self._store, self._settings = store, settings

    def record(self, shopper: str, conversation: str, note: dict[str, Any]) -> None:
        entry = json.dumps({"format": FORMAT, "conversation": conversation, "time": time.time(), **note})
        self._store.append("shopper", shopper, entry, self._settings.shopper_days)

    def notes(self, shopper: str) -> dict[str, dict[str, Any]]:
        notes = list(map(json.loads, self._store.read("shopper", shopper)))
        if any(note["format"] != FORMAT for note in notes):
            raise LogError("the shopper's record has a newer format: upgrade Shopwalker")
        return {note["conversation"]: note for note in notes}

    def preferences(self, shopper: str, schema: Schema) -> list[dict[str, str]]:
        since = time.time() - self._settings.shopper_days * 86400
        needs: dict[tuple[str, str], set[object]] = defaultdict(set)
        lasting: dict[tuple[str, str], str] = {}
        for note in sorted(self.notes(shopper).values(), key=lambda note: note["time"]):
            if note["time"] < since:
                continue
            for attribute, value in note.get("dropped", ()):
                needs.pop((attribute, value), None)
                lasting.pop((attribute, value), None)
            # Coming back on the same day for the same kind of thing is one need.
            need = (datetime.fromtimestamp(note["time"], UTC).date(), *note.get("categories", ()))
            for attribute, value, habit in note.get("wanted", ()):
                wish = attribute, value
                needs[wish].add(need)
                if habit or wish in lasting or len(needs[wish]) >= self._settings.lasting_after:
                    if not schema[attribute].multiple:
                        same_breath = [value for named, value, _ in note["wanted"] if named == attribute]
                        lasting = {
                            w: why for w, why in lasting.items() if w[0] != attribute or w[1] in same_breath
                        }
                    lasting[wish] = "habit" if habit else lasting.get(wish, "repeated")
        return [{"attribute": a, "value": value, "why": why} for (a, value), why in lasting.items()]


def note_of(dialogue: Dialogue) -> dict[str, Any]:
    """What the conversation says about the shopper. Facts from the profile must not feed themselves."""
    said = [habits(turn.text) for turn in dialogue.standing]
    if any(each.for_another for each in said):
        return {}
    usual, once = (
        [part for each in said for part in each.usual],
        [part for each in said for part in each.once],
    )

    def marked(fact: Fact, parts: list[str]) -> bool:
        return any(f" {key(fact.words or fact.value)} " in f" {key(part)} " for part in parts)

    state = dialogue.state
    stated = [
        fact
        for fact in state.facts
        if fact.source is not Source.PROFILE
        and fact.attribute not in _ONE_OFF
        and not fact.quoted
        and not marked(fact, once)
    ]
    removed = [
        (act.attribute, act.value)
        for turn in dialogue.standing
        for act in turn.acts
        if isinstance(act, Forget | Withdraw)
        and act.value
        and not state.fact(act.attribute, act.value).wanted
    ]
    return {
        "categories": sorted(fact.value for fact in state.wanted(CATEGORY)),
        "wanted": [(fact.attribute, fact.value, marked(fact, usual)) for fact in stated if fact.wanted],
        "dropped": removed + [(f.attribute, f.value) for f in stated if f.status is Status.EXCLUDED],
    }
