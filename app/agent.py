"""The benchmark's `Agent`."""

import logging
from collections import Counter, OrderedDict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any

from attrs import evolve

from shopwalker.config import Config, as_config
from shopwalker.engine import Engine, Paths
from shopwalker.policy.settings import Objective
from shopwalker.retrieval.card import benchmark_name
from shopwalker.session import Session
from shopwalker.state.schema import OPEN_QUESTION

log = logging.getLogger("shopwalker")


class Agent:
    """`reset` and `respond` raise only under a `strict` config. `faults` counts what they caught."""

    def __init__(
        self, catalog_path: Paths | Engine = None, config: Config | str | Path | None = None
    ) -> None:
        engine = catalog_path if isinstance(catalog_path, Engine) else None
        config = engine.config if engine and config is None else as_config(config)
        policy = evolve(config.policy, objective=config.policy.objective or Objective.BENCHMARK)
        config = evolve(config, policy=policy)
        self._engine = (
            catalog_path.configured(config)
            if isinstance(catalog_path, Engine)
            else Engine.open(catalog_path, config)
        )
        self._sessions: OrderedDict[str, Session] = OrderedDict()
        self._lock = Lock()
        self.faults: Counter[str] = Counter()

    def reset(self, session_id: str, user_profile: Mapping[str, Any] | None = None) -> None:
        with self._guard():
            # The old conversation ends even if the profile turns out to be unusable.
            self._keep(session_id, self._engine.start())
            if user_profile:
                self._keep(session_id, self._engine.start(user_profile))

    def respond(self, session_id: str, user_message: str, turn: int = 0, top_k: int = 10) -> dict[str, Any]:
        """The session counts its turns itself. One that was never reset starts without a profile."""
        with self._guard():
            session = self._keep(session_id, self._sessions.get(session_id) or self._engine.start())
            shown = slice(max(0, top_k))
            reply = session._say(user_message, brief=True)
            return {
                "message": reply.message,
                "ask_attribute": benchmark_name(reply.question.attribute) if reply.question else None,
                "recommendations": [
                    {"parent_asin": id} for id in session.dialogue.state.browsing.page[shown]
                ],
                "usage": dict(reply.usage),
            }
        return {
            "message": "Sorry, something went wrong. Could you say that again?",
            "ask_attribute": OPEN_QUESTION,
            "recommendations": [],
        }

    def session(self, session_id: str) -> Session:
        return self._sessions[session_id]

    def _keep(self, session_id: str, session: Session) -> Session:
        with self._lock:
            self._sessions[session_id] = session
            self._sessions.move_to_end(session_id)
            if len(self._sessions) > self._engine.config.sessions:
                self._sessions.popitem(last=False)
        return session

    @contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if self._engine.config.strict:
                raise
            with self._lock:
                self.faults[type(error).__name__] += 1
            log.exception("the agent could not take a turn")
