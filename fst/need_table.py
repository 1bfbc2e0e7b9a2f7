"""The need machine: one for each thing being shopped for. Its outputs also keep that search's page."""

from enum import StrEnum

from shopwalker.fst.table import Row, Table, rows
from shopwalker.state import NeedStatus


class NeedInput(StrEnum):
    WISH = "wish"  # something is wanted or ruled out in it
    OPEN = "open"
    NO_ROOM = "no room"  # it would be one need too many
    FOCUS = "focus"
    LEAVE = "leave"  # another took the focus
    CHOOSE = "choose"
    DROP = "drop"
    SHOW = "show"
    SORT = "sort"
    RECONSIDER = "reconsider"  # a wish is gone, so products that were passed over may be right after all
    MOVE = "move"  # a message that is no aside has ended
    RESTART = "restart"


class NeedOutput(StrEnum):
    ADOPT = "adopt"
    TAKE_FOCUS = "take focus"
    GIVE_UP = "give up"
    REFUSE = "refuse"
    KEEP_CHOICE = "keep choice"
    KEEP_PAGE = "keep page"
    KEEP_ORDER = "keep order"
    CLEAR_PAGE = "clear page"
    COUNT = "count"


NONE, IN_FOCUS, WAITING, MET, DROPPED = NeedStatus
WISH, OPEN, NO_ROOM, FOCUS, LEAVE, CHOOSE, DROP, SHOW, SORT, RECONSIDER, MOVE, RESTART = NeedInput
ADOPT, TAKE_FOCUS, GIVE_UP, REFUSE, KEEP_CHOICE, KEEP_PAGE, KEEP_ORDER, CLEAR_PAGE, COUNT = NeedOutput

LISTED = [IN_FOCUS, WAITING, MET]
AT_HAND = [NONE, IN_FOCUS, MET]  # the states of the need that the shopper is speaking of
AWAY = [WAITING, DROPPED]

# fmt: off
NEED = Table("need", NeedStatus, NeedInput, NeedOutput, (
    Row(NONE, WISH, to=IN_FOCUS, emit=[ADOPT], why="the first wish opens a need"),
    Row(MET, WISH, to=IN_FOCUS, why="the shopper is looking again"),
    *rows([IN_FOCUS, *AWAY], WISH, why="the search goes on"),

    Row(NONE, OPEN, to=IN_FOCUS, emit=[TAKE_FOCUS], why="another thing is wanted"),
    Row(NONE, NO_ROOM, to=NONE, emit=[REFUSE], why="the list is full"),
    *rows([*LISTED, DROPPED], OPEN, why="it was opened before"),
    *rows([*LISTED, DROPPED], NO_ROOM, why="it was opened before"),

    *rows([WAITING, MET], FOCUS, to=IN_FOCUS, emit=[TAKE_FOCUS], why="the shopper goes back to it"),
    Row(IN_FOCUS, FOCUS, to=IN_FOCUS, why="it has the focus"),
    *rows([NONE, DROPPED], FOCUS, why="there is no such need"),
    Row(IN_FOCUS, LEAVE, to=WAITING, why="it waits, with all that was said of it"),
    *rows([NONE, MET, *AWAY], LEAVE, why="it was not being searched for"),

    *rows(LISTED, CHOOSE, to=MET, emit=[KEEP_CHOICE], why="a product was chosen for it"),
    Row(NONE, CHOOSE, to=NONE, emit=[KEEP_CHOICE], why="a choice needs no search"),
    Row(DROPPED, CHOOSE, to=DROPPED, why="there is no such need"),

    *rows(LISTED, DROP, to=DROPPED, emit=[GIVE_UP], why="it is no longer wanted"),
    *rows([NONE, DROPPED], DROP, why="there is no such need"),

    *rows(AT_HAND, SHOW, emit=[KEEP_PAGE], why="the page is part of the search"),
    *rows(AT_HAND, SORT, emit=[KEEP_ORDER], why="the order holds until another is asked for"),
    *rows(AT_HAND, RECONSIDER, emit=[CLEAR_PAGE], why="what was shown answered another request"),
    *rows([IN_FOCUS, MET], MOVE, emit=[COUNT], why="its wishes grow older"),
    Row(NONE, MOVE, to=NONE, why="nothing is being searched for"),
    *(row for input in (SHOW, SORT, RECONSIDER, MOVE) for row in rows(AWAY, input, why="it is not in focus")),

    *rows(NeedStatus, RESTART, to=NONE, why="everything is cleared"),
))
# fmt: on
