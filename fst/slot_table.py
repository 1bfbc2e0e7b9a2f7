"""The slot machine: one for each attribute. It says whether the attribute may be asked about."""

from enum import StrEnum

from shopwalker.fst.table import Row, Table, rows
from shopwalker.state import SlotStatus


class SlotInput(StrEnum):
    ASK = "ask"
    FILL = "fill"
    EMPTY = "empty"
    DECLINE = "decline"
    EXHAUST = "exhaust"
    REOPEN = "reopen"  # a parent changed
    SPARE = "spare"  # it would be reopened or emptied in the turn that wrote it
    RESTART = "restart"


class SlotOutput(StrEnum):
    POSE = "pose"
    RENEW = "renew"
    CLEAR = "clear"


OPEN, ASKED, FILLED, DECLINED, EXHAUSTED = SlotStatus
ASK, FILL, EMPTY, DECLINE, EXHAUST, REOPEN, SPARE, RESTART = SlotInput
POSE, RENEW, CLEAR = SlotOutput

# fmt: off
SLOT = Table("slot", SlotStatus, SlotInput, SlotOutput, (
    *rows([OPEN, ASKED], ASK, to=ASKED, emit=[POSE], why="the question is put"),
    Row(FILLED, ASK, to=FILLED, emit=[POSE], why="there may be more to add"),
    Row(DECLINED, ASK, to=DECLINED, why="a declined slot is never asked"),
    Row(EXHAUSTED, ASK, to=EXHAUSTED, why="the shopper has nothing more on it"),

    *rows([OPEN, ASKED, FILLED, EXHAUSTED], FILL, to=FILLED, emit=[RENEW], why="a value is wanted"),
    Row(DECLINED, FILL, to=FILLED, emit=[RENEW], why="binding reopens a declined slot"),

    *rows([FILLED, EXHAUSTED], EMPTY, to=OPEN, why="its last value is gone, so it may be asked again"),
    *rows([OPEN, ASKED, DECLINED], EMPTY, why="it held no stated value"),

    *rows(SlotStatus, DECLINE, to=DECLINED, emit=[RENEW, CLEAR], why="any value will do"),

    *rows([OPEN, ASKED, FILLED, EXHAUSTED], EXHAUST, to=EXHAUSTED, emit=[RENEW],
          why="nothing more, and its facts stay"),
    Row(DECLINED, EXHAUST, to=DECLINED, why="declining says more"),

    *rows(SlotStatus, REOPEN, to=OPEN, why="what was said held for the old parent"),
    *rows(SlotStatus, SPARE, why="written this turn"),
    *rows(SlotStatus, RESTART, to=OPEN, why="everything is cleared"),
))
# fmt: on
