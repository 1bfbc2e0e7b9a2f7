"""Shopwalker: conversational shopping search on a finite-state transducer."""

from shopwalker.config import Config, ConfigError


def __getattr__(name):
    from importlib import import_module

    if name in ("Agent", "Engine", "Reply", "Session"):
        return getattr(import_module(f"shopwalker.{name.lower()}"), name)
    raise AttributeError(name)
