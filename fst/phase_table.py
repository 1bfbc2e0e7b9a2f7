"""The phase machine: one for each dialogue. Its outputs also keep the turn and the estimate of intent."""

from enum import StrEnum

from shopwalker.fst.table import Row, Table, rows
from shopwalker.state import Phase


class PhaseInput(StrEnum):
    BIND = "bind"
    EXCLUDE = "exclude"
    CONTRADICT = "contradict"
    SETTLE = "settle"
    SEEMS_BROWSING = "seems browsing"
    SEEMS_BUYING = "seems buying"
    SEEMS_UNSURE = "seems unsure"
    NOTHING_MORE = "nothing more"  # said to the open question
    ACCEPT = "accept"  # a choice that leaves no need unmet
    REFER = "refer"  # like, reject, recall, sort, reconsider
    REMARK = "remark"
    OVERRIDE_RESET = "override reset"
    RESTART = "restart"
    END_OF_MESSAGE = "end of message"
    UNDONE = "undone"
    REPLY = "reply"  # the engine showed a page, made an offer or asked the open question
    ACCEPT_ONE = "accept one"  # a choice while another need is unmet
    CHANGE_NEED = "change need"
    END_OF_ASIDE = "end of aside"


class PhaseOutput(StrEnum):
    RECORD = "record"
    RETRACT = "retract"
    CLEAR_SHOWN = "clear shown"
    CLEAR_ALL = "clear all"
    KEEP_BANS = "keep bans"
    LAPSE = "lapse"
    ADVANCE = "advance"


OPENING, BROWSING, BUYING, CONTRADICTION, EXPLORING, CLOSED = Phase
(BIND, EXCLUDE, CONTRADICT, SETTLE, SEEMS_BROWSING, SEEMS_BUYING, SEEMS_UNSURE, NOTHING_MORE, ACCEPT, REFER,
 REMARK, OVERRIDE_RESET, RESTART, END_OF_MESSAGE, UNDONE, REPLY, ACCEPT_ONE, CHANGE_NEED,
 END_OF_ASIDE) = PhaseInput  # fmt: skip
RECORD, RETRACT, CLEAR_SHOWN, CLEAR_ALL, KEEP_BANS, LAPSE, ADVANCE = PhaseOutput

SEARCHING = [OPENING, BROWSING, BUYING]
HELD = [CONTRADICTION, EXPLORING, CLOSED]
SETTLED = [OPENING, BROWSING, BUYING, EXPLORING, CLOSED]

# fmt: off
PHASE = Table("phase", Phase, PhaseInput, PhaseOutput, (
    Row(OPENING, BIND, to=BROWSING, why="the first request"),
    Row(EXPLORING, BIND, to=BROWSING, why="there was more to say after all"),
    Row(CLOSED, BIND, to=BROWSING, why="a new request reopens the dialogue"),
    *rows([BROWSING, BUYING, CONTRADICTION], BIND, why="the search goes on"),

    *rows([OPENING, CLOSED], EXCLUDE, to=BROWSING, why="ruling out is a request too"),
    *rows([BROWSING, BUYING, CONTRADICTION, EXPLORING], EXCLUDE, why="the search goes on"),

    *rows(Phase, CONTRADICT, to=CONTRADICTION, why="an excluded value is asked for"),
    Row(CONTRADICTION, SETTLE, to=BROWSING, why="the last contradiction is settled"),
    *rows(SETTLED, SETTLE, why="nothing was open"),

    *rows(SEARCHING, SEEMS_BROWSING, to=BROWSING, emit=[RECORD], why="the estimate says browsing"),
    *rows(HELD, SEEMS_BROWSING, emit=[RECORD], why="only the shopper ends this phase"),
    *rows(SEARCHING, SEEMS_BUYING, to=BUYING, emit=[RECORD], why="the estimate says buying"),
    *rows(HELD, SEEMS_BUYING, emit=[RECORD], why="only the shopper ends this phase"),
    *rows(Phase, SEEMS_UNSURE, emit=[RECORD], why="an ambiguous turn flips nothing"),

    *rows([*SEARCHING, EXPLORING], NOTHING_MORE, to=EXPLORING, why="no question is left, so pages must do"),
    *rows([CONTRADICTION, CLOSED], NOTHING_MORE, why="the open question was not at issue"),

    *rows(SETTLED, ACCEPT, to=CLOSED, why="the shopper has chosen"),
    Row(CONTRADICTION, ACCEPT, to=CLOSED, emit=[KEEP_BANS], why="choosing ends the question too"),
    *rows([*SEARCHING, CLOSED], ACCEPT_ONE, why="there is more to shop for"),
    Row(EXPLORING, ACCEPT_ONE, to=BROWSING, why="this search is over, and there is more to shop for"),
    Row(CONTRADICTION, ACCEPT_ONE, to=BROWSING, emit=[KEEP_BANS], why="choosing ends the question too"),
    *rows(Phase, CHANGE_NEED, to=BROWSING, why="another search is in focus"),

    *rows([*SEARCHING, CONTRADICTION, EXPLORING], REFER, why="a verdict on the page"),
    Row(CLOSED, REFER, to=BROWSING, why="looking again reopens the dialogue"),
    *rows(Phase, REMARK, why="it leaves the search alone"),

    *rows([*SEARCHING, CONTRADICTION], OVERRIDE_RESET, emit=[RETRACT, CLEAR_SHOWN],
          why="earlier preferences are withdrawn"),
    *rows([EXPLORING, CLOSED], OVERRIDE_RESET, to=BROWSING, emit=[RETRACT, CLEAR_SHOWN],
          why="earlier preferences are withdrawn, and the search resumes"),
    *rows(Phase, RESTART, to=OPENING, emit=[CLEAR_ALL], why="everything is cleared"),

    *rows(SETTLED, END_OF_MESSAGE, emit=[ADVANCE], why="the message is over"),
    Row(CONTRADICTION, END_OF_MESSAGE, to=CONTRADICTION, emit=[LAPSE, ADVANCE],
        why="a contradiction gets one message to be settled"),
    *rows(Phase, END_OF_ASIDE, emit=[ADVANCE], why="an aside settles nothing"),
    *rows(Phase, UNDONE, emit=[ADVANCE], why="an undone message still took a turn"),
    *rows(Phase, REPLY, why="only the shopper moves the phase"),
))
# fmt: on
