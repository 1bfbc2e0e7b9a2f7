"""The fact machine: one for each attribute and value."""

from enum import StrEnum

from shopwalker.fst.table import Row, Table, rows
from shopwalker.state import Status


class FactInput(StrEnum):
    BIND_SOFT = "bind soft"
    BIND_HARD = "bind hard"
    BIND_PROFILE = "bind from profile"
    DEMOTE = "demote"
    FORGET = "forget"
    REPLACE = "replace"  # another value took this one's place
    EXCLUDE = "exclude"
    LIFT = "lift"
    OVERRIDE_RESET = "override reset"
    LAPSE = "lapse"  # a later message moved the search without settling the contradiction
    SPARE = "spare"  # the act passed over it: see symbols.py
    RESTART = "restart"
    WITHDRAW = "withdraw"  # it is given up, and was its attribute's last wanted value
    RESUME = "resume"  # its need has the focus again


class FactOutput(StrEnum):
    RECORD = "record"
    FIRM = "firm"
    SOFTEN = "soften"
    RENEW = "renew"
    RESTORE_BAN = "restore ban"
    WANTED = "wanted"
    UNWANTED = "unwanted"
    RULED_OUT = "ruled out"
    REPLACE_RIVALS = "replace rivals"
    FORGET_RIVALS = "forget rivals"
    CASCADE = "cascade"
    ASK_WHICH_HOLDS = "ask which holds"
    SETTLED = "settled"


ABSENT, SOFT, HARD, EXCLUDED, CONTRADICTED, RETRACTED = Status
(BIND_SOFT, BIND_HARD, BIND_PROFILE, DEMOTE, FORGET, REPLACE, EXCLUDE, LIFT, OVERRIDE_RESET, LAPSE, SPARE,
 RESTART, WITHDRAW, RESUME) = FactInput  # fmt: skip
(RECORD, FIRM, SOFTEN, RENEW, RESTORE_BAN, WANTED, UNWANTED, RULED_OUT, REPLACE_RIVALS, FORGET_RIVALS,
 CASCADE, ASK_WHICH_HOLDS, SETTLED) = FactOutput  # fmt: skip

# fmt: off
FACT = Table("fact", Status, FactInput, FactOutput, (
    *rows([ABSENT, RETRACTED], BIND_SOFT, to=SOFT, emit=[RECORD, WANTED, REPLACE_RIVALS], why="wished for"),
    Row(SOFT, BIND_SOFT, to=SOFT, emit=[FIRM, WANTED, FORGET_RIVALS], why="repeating firms it"),
    Row(HARD, BIND_SOFT, to=HARD, emit=[FIRM, WANTED, FORGET_RIVALS], why="a mild repeat is no demotion"),
    Row(EXCLUDED, BIND_SOFT, to=CONTRADICTED, emit=[RECORD, ASK_WHICH_HOLDS],
        why="ruled out earlier, wished for now"),
    Row(CONTRADICTED, BIND_SOFT, to=SOFT, emit=[RECORD, WANTED, REPLACE_RIVALS, SETTLED],
        why="wished for again, so the ban goes"),

    *rows([ABSENT, RETRACTED], BIND_HARD, to=HARD, emit=[RECORD, WANTED, REPLACE_RIVALS], why="demanded"),
    *rows([SOFT, HARD], BIND_HARD, to=HARD, emit=[FIRM, WANTED, FORGET_RIVALS], why="repeating firms it"),
    Row(EXCLUDED, BIND_HARD, to=CONTRADICTED, emit=[RECORD, ASK_WHICH_HOLDS],
        why="ruled out earlier, demanded now"),
    Row(CONTRADICTED, BIND_HARD, to=HARD, emit=[RECORD, WANTED, REPLACE_RIVALS, SETTLED],
        why="demanded again, so the ban goes"),

    Row(ABSENT, BIND_PROFILE, to=SOFT, emit=[RECORD], why="a past taste is a weak wish"),
    *rows([SOFT, HARD, EXCLUDED, CONTRADICTED, RETRACTED], BIND_PROFILE, why="the request beats the profile"),

    *rows([SOFT, HARD], DEMOTE, to=SOFT, emit=[SOFTEN], why="still wanted, less certain"),
    *rows([ABSENT, EXCLUDED, CONTRADICTED, RETRACTED], DEMOTE, why="not wanted: nothing to weaken"),

    *rows([SOFT, HARD], FORGET, to=ABSENT, emit=[UNWANTED], why="no longer true"),
    Row(RETRACTED, FORGET, to=ABSENT, why="not even weak evidence any more"),
    Row(CONTRADICTED, FORGET, to=EXCLUDED, emit=[RESTORE_BAN, SETTLED],
        why="the demand goes and the ban stays"),
    Row(EXCLUDED, FORGET, to=EXCLUDED, why="exclusions stay"),
    Row(ABSENT, FORGET, to=ABSENT, why="never said"),

    *rows([SOFT, HARD], WITHDRAW, to=ABSENT, emit=[UNWANTED, CASCADE],
          why="given up, with all that hung on it"),
    *rows([ABSENT, EXCLUDED, CONTRADICTED, RETRACTED], WITHDRAW, why="not wanted: nothing hung on it"),

    *rows([SOFT, HARD], REPLACE, to=ABSENT, emit=[CASCADE], why="another value took its place"),
    Row(RETRACTED, REPLACE, to=ABSENT, why="a replaced value is no evidence"),
    Row(CONTRADICTED, REPLACE, to=EXCLUDED, emit=[RESTORE_BAN, SETTLED],
        why="the shopper moved on, so the ban stays"),
    Row(EXCLUDED, REPLACE, to=EXCLUDED, why="exclusions stay"),
    Row(ABSENT, REPLACE, to=ABSENT, why="never said"),

    *rows([ABSENT, EXCLUDED, RETRACTED], EXCLUDE, to=EXCLUDED, emit=[RECORD, RULED_OUT], why="ruled out"),
    *rows([SOFT, HARD], EXCLUDE, to=EXCLUDED, emit=[RECORD, UNWANTED, RULED_OUT],
          why="wanted earlier, ruled out now"),
    Row(CONTRADICTED, EXCLUDE, to=EXCLUDED, emit=[RECORD, SETTLED], why="the ban holds"),

    Row(EXCLUDED, LIFT, to=ABSENT, why="the ban is taken back"),
    Row(CONTRADICTED, LIFT, to=SOFT, emit=[SOFTEN, RENEW, WANTED, REPLACE_RIVALS, SETTLED],
        why="the ban is taken back, so the wish holds"),
    *rows([ABSENT, SOFT, HARD, RETRACTED], LIFT, why="there is no ban"),

    Row(SOFT, OVERRIDE_RESET, to=RETRACTED, emit=[UNWANTED], why="a volunteered wish is withdrawn"),
    Row(HARD, OVERRIDE_RESET, to=RETRACTED, emit=[UNWANTED], why="a volunteered demand is withdrawn"),
    Row(CONTRADICTED, OVERRIDE_RESET, to=EXCLUDED, emit=[RESTORE_BAN, SETTLED],
        why="the demand goes and the ban stays"),
    Row(EXCLUDED, OVERRIDE_RESET, to=EXCLUDED, why="exclusions stay"),
    *rows([ABSENT, RETRACTED], OVERRIDE_RESET, why="nothing to withdraw"),

    Row(CONTRADICTED, LAPSE, to=SOFT, emit=[SOFTEN, RENEW, WANTED, REPLACE_RIVALS, SETTLED],
        why="left unsettled, the later statement wins as a wish"),
    *rows([ABSENT, SOFT, HARD, EXCLUDED, RETRACTED], LAPSE, why="nothing to settle"),

    Row(CONTRADICTED, RESUME, to=CONTRADICTED, emit=[RENEW, ASK_WHICH_HOLDS], why="it was left unsettled"),
    *rows([ABSENT, SOFT, HARD, EXCLUDED, RETRACTED], RESUME, why="it is as it was left"),

    *rows(Status, SPARE, why="written this turn, or kept by the verb's own terms"),
    *rows(Status, RESTART, to=ABSENT, why="everything is cleared"),
))
# fmt: on
