"""Durable conversations. Each is a log in the store: a head, then one entry for each turn.

A turn is computed without a lock and appended only if the log has not grown meanwhile. The loser of a
race takes its turn again on the longer log, so any number of threads and workers can serve one conversation.
"""

import json
import logging
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from attrs import frozen

from shopwalker import Engine, Reply, Session
from shopwalker.fst import Dialogue, LogError
from shopwalker.fst.log import turn_to_data
from shopwalker.service.settings import ServiceSettings
from shopwalker.service.shoppers import Shoppers, note_of
from shopwalker.service.store import Store, StoreDown
from shopwalker.service.transcript import demands
from shopwalker.state import State, Status
from shopwalker.state.acts import Forget, Lift, ShopperAct
from shopwalker.state.codec import act_from_data

FORMAT = 1
_ATTEMPTS = 3
log = logging.getLogger(__name__)


class Refusal(Exception):
    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


@frozen
class Conditions:
    """A turn is taken once for each `key`, and with `after`, only if exactly that many came before it."""

    key: str | None = None
    after: int | None = None


_ALWAYS = Conditions()


@frozen
class Stored:
    """A conversation as it was read. Turns stay text until needed, as most requests find a live session."""

    head: dict[str, Any]
    entries: list[str]

    def turns(self, after: int = 0) -> list[dict[str, Any]]:
        return [json.loads(entry) for entry in self.entries[1 + after :]]

    def turn_with(self, key: str) -> dict[str, Any] | None:
        quoted = json.dumps(key)
        likely = (json.loads(entry) for entry in self.entries[1:] if quoted in entry)
        return next((turn for turn in likely if turn["key"] == key), None)

    def restore(self, engine: Engine, turns: int | None = None) -> Session:
        """Under the present rules, which the owner may have changed since."""
        saved = {**self.head["log"], "turns": [turn["log"] for turn in self.turns()[:turns]]}
        return engine.restore(saved, other_rules=True)


class Conversations:
    def __init__(self, engine: Engine, store: Store, settings: ServiceSettings) -> None:
        self.engine, self.store, self.settings = engine, store, settings
        self.shoppers = Shoppers(store, settings)
        self._live: dict[str, tuple[tuple[Engine, str], Session]] = {}
        self._lock = threading.Lock()
        # Turns that share the interpreter only slow each other, unless they wait for a language model.
        self._thinking = nullcontext() if engine.config.llm.enabled else threading.Lock()

    def swap(self, engine: Engine) -> None:
        """Requests under way finish on the old engine. Live sessions go, as they would keep it in memory."""
        with self._lock:
            self.engine, self._live = engine, {}

    def start(self, profile: dict[str, Any] | None = None, shopper: str | None = None) -> str:
        engine, id = self.engine, secrets.token_urlsafe(18)
        if shopper and (learned := self.preferences(shopper)):
            lasting = [{"attribute": each["attribute"], "value": each["value"]} for each in learned]
            profile = {**(profile or {}), "preferences": [*(profile or {}).get("preferences", ()), *lasting]}
        session = engine.start(profile)
        head = json.dumps({"format": FORMAT, "time": time.time(), "shopper": shopper, "log": session.save()})
        if shopper:
            self.shoppers.record(shopper, id, {})
        self.store.append("conversation", id, head, self.settings.session_days, at=0)
        self._keep(id, engine, head, session)
        return id

    def say(self, id: str, text: str, conditions: Conditions = _ALWAYS) -> dict[str, Any]:
        return self._turn(id, {"text": text}, conditions, lambda session: session.say(text))

    def remove(self, id: str, attribute: str, value: str, conditions: Conditions = _ALWAYS) -> dict[str, Any]:
        request = {"removed": {"attribute": attribute, "value": value}}
        return self._turn(
            id, request, conditions, lambda s: s.apply(_removal(s.dialogue.state, attribute, value))
        )

    def apply(
        self, id: str, acts: list[dict[str, Any]], text: str, conditions: Conditions = _ALWAYS
    ) -> dict[str, Any]:
        def act(session: Session) -> Reply:
            try:
                json.dumps(acts, allow_nan=False)  # or the transcript would not be JSON
                return session.apply(map(act_from_data, acts))
            except (TypeError, ValueError) as error:
                raise Refusal(422, f"body.acts: {error}") from error

        return self._turn(id, {"acts": acts, "text": text}, conditions, act)

    @property
    def currency(self) -> str | None:
        return self.engine.catalog.at(0).currency

    def read(self, id: str) -> Stored:
        entries = self.store.read("conversation", id)
        if not entries:
            raise Refusal(404, "there is no such conversation: it may have expired")
        head = json.loads(entries[0])
        if head["format"] != FORMAT:
            raise LogError(
                f"the conversation has format {head['format']}, and this release reads {FORMAT}:"
                " upgrade Shopwalker"
            )
        return Stored(head, entries)

    def dialogue(self, id: str, stored: Stored) -> Dialogue:
        engine = self.engine
        session = self._take(id, engine, stored)
        dialogue = session.dialogue
        self._keep(id, engine, stored.entries[-1], session)
        return dialogue

    def delete(self, id: str) -> None:
        if shopper := self.read(id).head["shopper"]:
            self.shoppers.record(shopper, id, {})
        self.store.delete("conversation", id)

    def preferences(self, shopper: str) -> list[dict[str, str]]:
        return self.shoppers.preferences(shopper, self.engine.dialogue_rules.schema)

    def delete_shopper(self, shopper: str) -> None:
        """Their conversations go too, or the next message in one would teach it all again."""
        for id in self.shoppers.notes(shopper):
            self.store.delete("conversation", id)
        self.store.delete("shopper", shopper)

    def _turn(
        self, id: str, request: dict[str, Any], conditions: Conditions, act: Callable[[Session], Reply]
    ) -> dict[str, Any]:
        key = conditions.key
        for _ in range(_ATTEMPTS):
            engine, stored = self.engine, self.read(id)
            if key and (turn := stored.turn_with(key)):
                if turn["request"] != request:
                    raise Refusal(422, "this Idempotency-Key was already used for another message")
                return dict(turn["reply"])
            if conditions.after not in (None, taken := len(stored.entries) - 1):
                raise Refusal(412, f"the conversation is at turn {taken}, not {conditions.after}")
            if len(stored.entries) > self.settings.max_turns:
                raise Refusal(
                    409, f"a conversation ends after {self.settings.max_turns} turns: start a new one"
                )
            with self._thinking:
                session = self._take(id, engine, stored)
                reply = act(session).to_data()
            turn = {
                "log": turn_to_data(session.dialogue.turns[-1]),
                "request": request,
                "key": key,
                "reply": reply,
                # For the review page, which must not judge an old turn by a newer catalog.
                "catalog": engine.catalog.digest,
                "unmet": demands(session.dialogue.state, self.currency) if reply.get("fitting") == 0 else [],
            }
            entry = json.dumps({**turn, "time": time.time()})
            if self.store.append("conversation", id, entry, self.settings.session_days, len(stored.entries)):
                if shopper := stored.head["shopper"]:
                    self._learn(shopper, id, session)
                self._keep(id, engine, entry, session)
                return reply
        raise Refusal(409, "other messages to this conversation came first, and this one was not applied")

    def _learn(self, shopper: str, id: str, session: Session) -> None:
        try:
            self.shoppers.record(shopper, id, note_of(session.dialogue))
        except StoreDown as error:
            # The turn is stored and must be answered. The next turn's note will cover this one.
            log.warning("a shopper's note was not stored: %s", error)

    def _take(self, id: str, engine: Engine, stored: Stored) -> Session:
        """The caller owns the session until it is kept again, so a failed write leaves no trace."""
        with self._lock:
            made_of, session = self._live.pop(id, (None, None))
        return session if session and made_of == (engine, stored.entries[-1]) else stored.restore(engine)

    def _keep(self, id: str, engine: Engine, last_entry: str, session: Session) -> None:
        with self._lock:
            self._live[id] = (engine, last_entry), session
            if len(self._live) > self.settings.cached_sessions:
                del self._live[next(iter(self._live))]


def _removal(state: State, attribute: str, value: str) -> list[ShopperAct]:
    forget, lift = Forget(attribute, value), Lift(attribute, value)
    match state.fact(attribute, value).status:
        case Status.ABSENT:
            raise Refusal(404, "the conversation has no such fact")
        case Status.EXCLUDED:
            return [lift]
        case Status.CONTRADICTED:
            return [forget, lift]
        case _:
            return [forget]
