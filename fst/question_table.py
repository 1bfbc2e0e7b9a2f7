"""The question machine: one for each dialogue. It says what the engine is waiting to hear."""

from enum import StrEnum

from shopwalker.fst.table import Row, Table, rows
from shopwalker.state import QuestionStatus


class QuestionInput(StrEnum):
    ASK = "ask"
    OFFER = "offer"
    CONTRADICT = "contradict"
    SETTLE = "settle"
    ASK_VARIANT = "ask variant"
    NAME_VARIANT = "name variant"  # a cart act names one that is in stock
    QUERY = "query"  # a remark, a question of the shopper's, or an act that was refused
    SHRUG = "shrug"
    FAREWELL = "farewell"  # a goodbye, or off to pay
    UNDO = "undo"  # a message was taken back
    MOVE_ON = "move on"  # a message that is no aside has ended
    VOID = "void"  # what it asked about was declined, or another need has the focus
    SPARE = "spare"  # it would end with the message that raised it
    RESTART = "restart"


class QuestionOutput(StrEnum):
    POSE = "pose"
    PROPOSE = "propose"
    HOLD = "hold"
    END = "end"
    NOTE = "note"
    TIRE = "tire"
    FORGET_ALL = "forget all"


NONE, ASKED, OFFERED, WHICH_HOLDS, WHICH_VARIANT = QuestionStatus
(ASK, OFFER, CONTRADICT, SETTLE, ASK_VARIANT, NAME_VARIANT, QUERY, SHRUG, FAREWELL, UNDO, MOVE_ON, VOID,
 SPARE, RESTART) = QuestionInput  # fmt: skip
POSE, PROPOSE, HOLD, END, NOTE, TIRE, FORGET_ALL = QuestionOutput

PENDING = [ASKED, OFFERED, WHICH_VARIANT]
PRESSING = [WHICH_HOLDS, WHICH_VARIANT]

# fmt: off
QUESTION = Table("question", QuestionStatus, QuestionInput, QuestionOutput, (
    *rows([NONE, ASKED], ASK, to=ASKED, emit=[POSE], why="the question is put"),
    Row(OFFERED, ASK, to=ASKED, emit=[END, POSE], why="one question at a time"),
    *rows(PRESSING, ASK, why="the pending question comes first"),
    *rows([NONE, OFFERED], OFFER, to=OFFERED, emit=[PROPOSE], why="a replaced value may be wanted too"),
    Row(ASKED, OFFER, to=OFFERED, emit=[END, PROPOSE], why="one question at a time"),
    *rows(PRESSING, OFFER, why="the pending question comes first"),

    Row(NONE, CONTRADICT, to=WHICH_HOLDS, why="only the shopper can say which holds"),
    *rows(PENDING, CONTRADICT, to=WHICH_HOLDS, emit=[END], why="a contradiction comes before all else"),
    Row(WHICH_HOLDS, CONTRADICT, to=WHICH_HOLDS, why="one answer will settle both"),
    Row(WHICH_HOLDS, SETTLE, to=NONE, why="the last contradiction is settled"),
    *rows([NONE, *PENDING], SETTLE, why="no contradiction was open"),

    *rows([NONE, WHICH_VARIANT], ASK_VARIANT, to=WHICH_VARIANT, emit=[HOLD], why="a line is one variant"),
    *rows([ASKED, OFFERED], ASK_VARIANT, to=WHICH_VARIANT, emit=[END, HOLD], why="a line is one variant"),
    Row(WHICH_HOLDS, ASK_VARIANT, to=WHICH_HOLDS, emit=[NOTE], why="a contradiction comes before all else"),
    Row(WHICH_VARIANT, NAME_VARIANT, to=NONE, emit=[END], why="that is the answer"),
    *rows([NONE, ASKED, OFFERED, WHICH_HOLDS], NAME_VARIANT, why="no variant was in question"),

    *rows(QuestionStatus, QUERY, emit=[NOTE], why="it is answered, and the pending question stays"),
    *rows(QuestionStatus, SHRUG, emit=[TIRE], why="a shopper who has no answer is asked less"),
    *rows(PENDING, FAREWELL, to=NONE, emit=[END, NOTE], why="nobody is left to answer"),
    *rows([NONE, WHICH_HOLDS], FAREWELL, emit=[NOTE], why="a goodbye settles nothing"),
    *rows(QuestionStatus, UNDO, why="the question is the one from before that message"),

    *rows(PENDING, MOVE_ON, to=NONE, emit=[END], why="it is answered, or the shopper has moved on"),
    *rows([NONE, WHICH_HOLDS], MOVE_ON, why="only its facts end a contradiction"),
    *rows(PENDING, VOID, to=NONE, emit=[END], why="it no longer applies"),
    Row(WHICH_HOLDS, VOID, to=NONE, why="it waits with its need"),
    Row(NONE, VOID, to=NONE, why="nothing was asked"),

    *rows(QuestionStatus, SPARE, why="the shopper has not seen it yet"),
    *rows(QuestionStatus, RESTART, to=NONE, emit=[FORGET_ALL], why="everything is cleared"),
))
# fmt: on
