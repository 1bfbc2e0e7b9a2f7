"""Frozen values: facts, acts, the dialogue state, the schema and the vocabulary."""

from shopwalker.state.acts import (
    Accept,
    Act,
    AddToCart,
    Asked,
    Bind,
    ChangeCart,
    Compare,
    Decline,
    Demote,
    DropNeed,
    EndOfMessage,
    Estimate,
    Exclude,
    Exhaust,
    FocusNeed,
    Forget,
    Inquire,
    Intent,
    Lift,
    Like,
    Offered,
    OpenNeed,
    Order,
    OverrideReset,
    Recall,
    Reconsider,
    Reject,
    Remark,
    RemoveFromCart,
    Restart,
    Shown,
    Signal,
    Sort,
    Stock,
    Survey,
    Topic,
    Turn,
    Unclear,
    Undo,
    Withdraw,
)
from shopwalker.state.dialogue import Phase, QuestionStatus, State
from shopwalker.state.facts import Budget, Fact, Mode, Range, Source, Status
from shopwalker.state.needs import NeedStatus, Slot, SlotStatus
from shopwalker.state.products import ProductStatus
from shopwalker.state.schema import Attribute, Schema, SchemaError, default_schema, load_schema
from shopwalker.state.vocabulary import Vocabulary

__all__ = [
    "Accept", "Act", "AddToCart", "Asked", "Attribute", "Bind", "Budget", "ChangeCart", "Compare", "Decline",
    "Demote", "DropNeed", "EndOfMessage", "Estimate", "Exclude", "Exhaust", "Fact", "FocusNeed", "Forget",
    "Inquire", "Intent", "Lift", "Like", "Mode", "NeedStatus", "Offered", "OpenNeed", "Order",
    "OverrideReset", "Phase", "ProductStatus", "QuestionStatus", "Range", "Recall", "Reconsider", "Reject",
    "Remark", "RemoveFromCart", "Restart", "Schema", "SchemaError", "Shown", "Signal", "Slot", "SlotStatus",
    "Sort", "Source", "State", "Status", "Stock", "Survey", "Topic", "Turn", "Unclear", "Undo", "Vocabulary",
    "Withdraw", "default_schema", "load_schema",
]  # fmt: skip
