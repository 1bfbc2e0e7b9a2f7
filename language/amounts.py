"""Numbers: which are prices, which are sizes, and which are only words."""

import math
import re
from itertools import pairwise

from shopwalker.language.senses import Cue, Stance
from shopwalker.language.settings import ReaderSettings
from shopwalker.language.units import Clause, Kind, Unit
from shopwalker.state import Budget, State
from shopwalker.state.schema import BUDGET, CATEGORY, FEATURE, OPEN_QUESTION

SIZE = "size"
_REACH = 7  # units between a number and its cues
_LARGEST_SIZE = 59
_FEW = 5
_SIZE_CODE = re.compile(r"\d{1,2}(\.5)?(t|w|m|r|l|xl?|d|ee+|x\d\dl?|w\d\dl)|[2-5]\d([a-j]|dd+)")
_THOUSANDS = re.compile(r"(\d{1,3}(?:\.\d)?)k|grand")
_BEFORE = frozenset({Cue.AT_MOST, Cue.AT_LEAST, Cue.ABOUT, Cue.RAISE, Cue.LOWER})
_AFTER = frozenset({Cue.OR_LESS, Cue.OR_MORE, Cue.ABOUT})
_RANGE = frozenset({Cue.TO, Cue.AND, Cue.OR})


def read_numbers(clauses: list[Clause], state: State, has_sizes: bool, settings: ReaderSettings) -> None:
    figures = [(end, BUDGET) for end in (state.budget.min, state.budget.max) if end]
    figures += [
        (float(f.value), SIZE) for f in state.wanted(SIZE) if re.fullmatch(r"[1-9]\d?(\.5)?", f.value)
    ]
    for clause in clauses:
        _read_clause(clause, state, figures, has_sizes, settings)
        said = [(u.number, u.attribute) for u in clause.units if u.number and u.attribute in (BUDGET, SIZE)]
        figures = said or figures


def _read_clause(
    clause: Clause, state: State, figures: list[tuple[float, str]], has_sizes: bool, settings: ReaderSettings
) -> None:
    units = clause.units
    priced = Cue.SPEND in clause.cues or any(u.kind is Kind.NAME and u.attribute == BUDGET for u in units)
    crowded = sum(unit.kind in (Kind.WORD, Kind.NUMBER) for unit in units) > 1
    for at, unit in enumerate(units):
        if unit.kind is Kind.WORD and (thousands := _THOUSANDS.fullmatch(unit.key)):
            beside = {cue for other in units[max(at - 2, 0) : at + 2] for cue in other.cues}
            if (priced or beside & {Cue.CURRENCY, Cue.OR_LESS, *_BEFORE}) and _ends_phrase(units, at):
                unit.kind, unit.number = Kind.NUMBER, float(thousands[1] or 1) * 1000
        elif unit.kind is Kind.WORD and has_sizes and _is_size_code(units, at, state):
            unit.become(Kind.VALUE, SIZE)
        if unit.kind is not Kind.NUMBER:
            continue
        last, earlier = _range_end(units, at), units[max(at - _REACH, 0) : at]
        before, after = _cues_beside(earlier[::-1]), _cues_beside(units[last + 1 : last + 1 + _REACH])
        money = any(Cue.CURRENCY in each.cues for each in units[max(at - 1, 0) : last + 2])
        bare = not _counts(units, last) and Cue.COUNT not in before
        limits = (before & _BEFORE | after & _AFTER) - ({Cue.ABOUT} if crowded else set())
        bounded = limits or (last > at and Cue.TO in units[at + 1].cues)
        bounded = bounded or (last > at and "between" in units[at - 1].key)
        guess = _likeliest(unit, clause, state, figures) if bare and not money else None
        if has_sizes and not money and _said_size(units, at, state) and not (bounded and priced):
            _size(units, at, last)
        elif money or (bare and (priced or guess == BUDGET or (bounded and not _aged(units, at)))):
            _amount(units, at, last, before, after, state.budget, settings)
        elif has_sizes and guess == SIZE:
            _size(units, at, last)
        else:
            unit.become(Kind.WORD)
    if any(unit.kind is Kind.AMOUNT for unit in units):
        for previous, unit in pairwise([units[0], *units]):
            if unit.kind is Kind.NAME and unit.attribute == BUDGET:
                for spent in (unit, previous) if Cue.ARTICLE in previous.cues else (unit,):
                    spent.become(Kind.CUE)


def _ends_phrase(units: list[Unit], at: int) -> bool:
    return at + 1 == len(units) or units[at + 1].kind is Kind.CUE


def _is_size_code(units: list[Unit], at: int, state: State) -> bool:
    unit = units[at]
    # "8 litres" may have become "8l", but a code is written as one word.
    coded = _SIZE_CODE.fullmatch(unit.key) and unit.end - unit.start <= len(unit.key) + 1
    return bool(coded) and (_said_size(units, at, state) or not _counts(units, at))


def _range_end(units: list[Unit], at: int) -> int:
    """The place of the second number of "40 to 70", or `at` if there is none."""
    rest = [(place, unit) for place, unit in enumerate(units[at + 1 : at + 6], at + 1)]
    rest = [(place, unit) for place, unit in rest if not unit.cues & {Cue.CURRENCY, Cue.ARTICLE}]
    if len(rest) < 2 or not rest[0][1].cues & _RANGE or rest[1][1].kind is not Kind.NUMBER:
        return at
    return rest[1][0]


def _cues_beside(units: list[Unit]) -> set[Cue]:
    """The cues as far as the next mention or conjunction. Of two bounds, the nearer counts."""
    cues: set[Cue] = set()
    for unit in units:
        if (unit.kind is not Kind.CUE and unit.attribute != BUDGET) or Cue.AND in unit.cues:
            break
        cues |= unit.cues - ({Cue.AT_MOST, Cue.AT_LEAST} if cues & {Cue.AT_MOST, Cue.AT_LEAST} else set())
    return cues


def _counts(units: list[Unit], at: int) -> bool:
    """Whether the number counts or measures what follows it: "6 pack", "80% cotton"."""
    following = units[at + 1] if at + 1 < len(units) else None
    if following is None:
        return False
    plural = following.attribute == FEATURE and following.text != following.key
    return (
        following.kind is Kind.WORD
        or Cue.COUNT in following.cues
        or following.attribute == CATEGORY
        or plural
    )


def _aged(units: list[Unit], at: int) -> bool:
    """Whether the number follows a person, and so is an age: "kids under 10"."""
    earlier = [unit for unit in units[max(at - 3, 0) : at] if not unit.cues & _BEFORE][-2:]
    young = (units[at].number or 0) < 19
    return young and any(Cue.PERSON in unit.cues or unit.attribute == "audience" for unit in earlier)


def _said_size(units: list[Unit], at: int, state: State) -> bool:
    def names_size(unit: Unit) -> bool:
        return unit.kind is Kind.NAME and unit.attribute == SIZE

    earlier = [
        u for u in units[max(at - 4, 0) : at] if u.attribute != "audience" and Cue.ARTICLE not in u.cues
    ]
    while earlier and earlier[-1].cues & {Cue.FILLER, Cue.TO} and Cue.SIZE not in earlier[-1].cues:
        earlier.pop()
    following = units[at + 1 : at + 2]
    if (earlier and names_size(earlier[-1])) or any(map(names_size, following)):
        return True
    if any(Cue.SIZE in unit.cues for unit in following):
        return True
    asked = state.question is not None and state.question.attribute == SIZE
    bounded = any(unit.cues & _BEFORE for unit in earlier[-1:])
    suggested = (earlier and Cue.SIZE in earlier[-1].cues) or (asked and not bounded)
    return bool(suggested) and not _counts(units, at) and (units[at].number or 0) <= _LARGEST_SIZE


def _likeliest(unit: Unit, clause: Clause, state: State, known: list[tuple[float, str]]) -> str | None:
    """What a number with no noun is: the answer to the question, or a new figure for the nearest old one."""
    last = clause.units[-2:]
    aimed = last[-1] is unit and Cue.TO in last[0].cues  # "push that to 75"
    if not unit.number or not (aimed or all(mention.kind is not Kind.WORD for mention in clause.units)):
        return None
    sized = any(attribute == SIZE for _, attribute in known)
    if unit.number < _FEW and Cue.REQUEST in clause.cues and not sized:
        return None  # "I need 3" is how many
    if state.question and state.question.attribute == BUDGET:
        return BUDGET
    number = unit.number
    if known:
        return min(known, key=lambda old: abs(math.log(old[0] / number)))[1]
    if (
        state.question
        and state.question.attribute == OPEN_QUESTION
        and len(clause.units) < _REACH
        and len(clause.mentions) == 1
    ):
        return BUDGET if number > _LARGEST_SIZE or (number > 10 and not number % 5) else SIZE
    return None


def _size(units: list[Unit], at: int, last: int) -> None:
    for unit in dict.fromkeys((units[at], units[last])):
        unit.become(Kind.VALUE, SIZE)
        unit.text = unit.key = unit.key if unit.number is None else f"{unit.number:g}"


def _amount(
    units: list[Unit],
    at: int,
    last: int,
    before: set[Cue],
    after: set[Cue],
    old: Budget,
    settings: ReaderSettings,
) -> None:
    unit = units[at]
    low, high = sorted((unit.number or 0.0, units[last].number or 0.0))
    change = (before if Cue.NOT in after else before | after) & {Cue.RAISE, Cue.LOWER}  # "$60 not more"
    if last > at and not any(each.key.endswith("from") and each.sense.before for each in units[:at]):
        unit.budget = Budget(None if Cue.AT_MOST in before or Cue.OR_LESS in after else low, high)
    elif last > at:  # "raise it from 50 to 80"
        unit.budget, unit.cued = Budget(None, units[last].number), True
        for each in units[:at]:
            if each.sense.before is Stance.DROP:
                each.become(Kind.CUE)
    elif change and old.max:
        unit.budget = Budget(None, old.max + high if Cue.RAISE in change else max(old.max - high, 0))
    elif Cue.AT_LEAST in before or (Cue.OR_MORE in after and Cue.AT_MOST not in before):
        unit.budget = Budget(low, None)
    else:
        rough = Cue.ABOUT in before | after and Cue.AT_MOST not in before and Cue.OR_LESS not in after
        unit.budget = Budget(None, round(high * (1 + settings.around * rough), 2))
    unit.become(Kind.AMOUNT, BUDGET)
    # Only "under" and "over" can be turned round by a negation.
    unit.weak = last > at or not before & {Cue.AT_MOST, Cue.AT_LEAST}
    if last > at:
        unit.end = units[last].end
        units[last].become(Kind.CUE)


def _in_hand(amount: Unit) -> bool:
    """ "I have $50" is a budget, and "I got one for $50" a memory."""
    return amount.stance is Stance.OWN and amount.cued and not amount.lead & {Cue.FOR, Cue.PREPOSITION}


def budget_after(amounts: list[Unit], old: Budget, settings: ReaderSettings) -> Budget | None:
    """Each amount moves one end of the budget or both. The other end stays while it leaves any room."""
    low, high, moved = old.min, old.max, False
    for amount in amounts:
        said = amount.budget or Budget()
        if amount.stance in (Stance.BAN, Stance.DENY) and not amount.weak:
            said = Budget(said.max, said.min)
        elif amount.stance is Stance.BAN and said.max and len(amounts) == 1:  # "$80 is too much"
            said = Budget(None, round(said.max * (1 - settings.price_step), 2))
        elif not (amount.wanted or _in_hand(amount)):
            continue
        moved = True
        if said.max is not None:
            low, high = (low if low is not None and low < said.max else None), said.max
        if said.min is not None:
            low, high = said.min, (high if said.max or (high is not None and high > said.min) else None)
    return Budget(low or None, high) if moved and (low or high is not None) else None
