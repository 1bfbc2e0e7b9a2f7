"""Frozen values: facts, acts, the dialogue state, the schema and the vocabulary."""

from shopwalker.state.acts import (
    Accept,
    Act,
    Asked,
    Bind,
    Decline,
    Demote,
    EndOfMessage,
    Estimate,
    Exclude,
    Exhaust,
    Forget,
    Intent,
    Lift,
    Like,
    Offered,
    Order,
    OverrideReset,
    Reconsider,
    Reject,
    Remark,
    Restart,
    Shown,
    Sort,
    Topic,
    Turn,
    Undo,
)
from shopwalker.state.dialogue import Phase, Slot, SlotStatus, State
from shopwalker.state.facts import Budget, Fact, Mode, Source, Status
from shopwalker.state.schema import Attribute, Schema, SchemaError, default_schema, load_schema
from shopwalker.state.vocabulary import Vocabulary

__all__ = [
    "Accept", "Act", "Asked", "Attribute", "Bind", "Budget", "Decline", "Demote", "EndOfMessage", "Estimate",
    "Exclude", "Exhaust", "Fact", "Forget", "Intent", "Lift", "Like", "Mode", "Offered", "Order",
    "OverrideReset", "Phase", "Reconsider", "Reject", "Remark", "Restart", "Schema", "SchemaError", "Shown",
    "Slot", "SlotStatus", "Sort", "Source", "State", "Status", "Topic", "Turn", "Undo", "Vocabulary",
    "default_schema", "load_schema",
]  # fmt: skip
