"""Shopwalker: conversational shopping search on a finite-state transducer."""

from shopwalker.retrieval.garbage import uncollected

with uncollected():
    from shopwalker.agent import Agent
    from shopwalker.config import Config, ConfigError
    from shopwalker.engine import Engine
    from shopwalker.reply import Reply
    from shopwalker.retrieval.files import CatalogError
    from shopwalker.session import Session

__all__ = ["Agent", "CatalogError", "Config", "ConfigError", "Engine", "Reply", "Session"]
