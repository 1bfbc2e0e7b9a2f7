"""Units to clauses, and the ties between the mentions of a clause."""

from shopwalker.language.senses import Cue, Sense, Stance
from shopwalker.language.units import Clause, Kind, Link, Unit
from shopwalker.state import Schema
from shopwalker.state.schema import CATEGORY

_ENDS = frozenset({Cue.STOP, Cue.QUESTION})
_BREAKS = _ENDS | {Cue.COMMA, Cue.COLON}
_OPENS = frozenset({Cue.SPLIT, Cue.SUBJECT})
_LIGHT = frozenset({Cue.ARTICLE, Cue.THE, Cue.WHICHEVER})
_JOINS = frozenset({Cue.AND, Cue.OR})


def split(units: list[Unit], schema: Schema) -> list[Clause]:
    clauses = [Clause([], 0)]
    listed, heading, in_list = False, False, 0
    for at, unit in enumerate(units):
        clause = clauses[-1]
        if Cue.COMMA in unit.cues and any(Cue.EXAMPLE in other.cues for other in units[at + 1 : at + 2]):
            continue
        if (
            Cue.COMMA in unit.cues
            and clause.units
            and (in_list > at or (in_list := _list(units, at, schema)))
        ):
            unit.sense = units[in_list].sense
        if Cue.COLON in unit.cues and clause.units and not clause.units[-1].cues & _BREAKS:
            last = clause.units[-1]
            listed = listed or Cue.FRAME in clause.cues or Cue.REQUEST in last.cues
            # "Avoid: wool, silk" and "colour: black" read straight on.
            heading = last.sense.before is Stance.BAN
            if last.kind is Kind.WORD or (last.kind is Kind.CUE and (listed or not last.sense.before)):
                clause.cues.add(Cue.FRAME)
                clauses.append(Clause([], clause.sentence, listed=listed))
            continue
        if heading and Cue.COMMA in unit.cues:
            unit.sense = Sense(cues=frozenset({Cue.OR}))
        heading = heading and not unit.cues & (_ENDS | _OPENS)
        if unit.cues & _BREAKS:
            clause.question = Cue.QUESTION in unit.cues
            clauses.append(Clause([], clause.sentence + bool(unit.cues & _ENDS), listed=listed))
            continue
        opens = unit.cues & _OPENS
        if opens and not all(each.cues & (_OPENS | _JOINS) for each in clause.units):
            clause = Clause([], clause.sentence, listed=listed)
            clauses.append(clause)
        clause.units.append(unit)
        clause.cues |= unit.cues
    asked = {clause.sentence for clause in clauses if clause.question}
    for clause in clauses:
        clause.question = clause.sentence in asked
    return [clause for clause in clauses if clause.units]


def _list(units: list[Unit], comma: int, schema: Schema) -> int:
    """If this comma parts the items of a list, the place of the list's "and" or "or"; else 0.

    "No nylon, rayon or wool" is a list, unlike "no wool, red or navy" and "no wool, silk or linen is fine".
    """
    first = units[comma - 1]
    items: list[Unit] = []
    for at in range(comma + 1, min(comma + 24, len(units) - 1)):
        unit = units[at]
        if unit.cues & _JOINS:
            break
        if unit.kind in (Kind.VALUE, Kind.NAME, Kind.WORD):
            items.append(unit)
        elif not unit.cues & {Cue.COMMA, *_LIGHT}:
            return 0
    else:
        return 0
    last = next((unit for unit in units[at + 1 : at + 3] if unit.kind is not Kind.CUE), None)
    if not items or not last or first.kind is Kind.CUE or last.kind is Kind.NUMBER:
        return 0
    if first.kind is Kind.NAME or items[0].kind is Kind.NAME:
        return at if first.kind is items[0].kind is last.kind else 0
    opening = next(
        (unit for unit in reversed(units[max(comma - 8, 0) : comma]) if unit.kind is Kind.CUE), None
    )
    closing = next((unit for unit in units[at + 1 : at + 8] if unit.kind is Kind.CUE), None)
    if opening and opening.sense.before and closing and closing.sense.after:
        return 0
    attributes = {item.attribute for item in (*items, last)}
    if first.attribute in attributes and first.attribute == items[0].attribute:
        return at
    single = len(attributes) == 1 and last.attribute and not schema[last.attribute].multiple
    return at if Cue.OR in units[at].cues and not single and first.attribute != CATEGORY else 0


def link(clause: Clause) -> None:
    """Tie each mention to the one before: as one phrase, as items of a list, or not at all."""
    previous: Unit | None = None
    between: list[Unit] = []
    for unit in clause.units:
        if unit.kind is Kind.CUE:
            between.append(unit)
            continue
        joins = {cue for each in between for cue in each.cues & _JOINS}
        governs = [
            at for at, each in enumerate(between) if each.sense.before and Cue.ARTICLE not in each.cues
        ]
        unit.lead = frozenset().union(*(each.cues for each in between[governs[-1] if governs else 0 :]))
        if previous and not between and not _ends_phrase(previous, unit):
            unit.link, unit.lead = Link.PHRASE, previous.lead
        elif previous and between and Cue.EXAMPLE in between[0].cues and len(between) < 3:
            unit.link = Link.OR
        elif previous and joins and all(_is_light(each, Cue.OR in joins) for each in between):
            unit.link = Link.OR if Cue.OR in joins else Link.AND
            unit.lead |= previous.lead
        previous, between = unit, []


def _is_light(unit: Unit, after_or: bool) -> bool:
    if unit.sense.before or unit.sense.after:
        return False
    return after_or or bool(unit.cues & (_LIGHT | _JOINS))


def _ends_phrase(previous: Unit, unit: Unit) -> bool:
    if {previous.kind, unit.kind} & {Kind.AMOUNT, Kind.QUOTE} or Cue.PERSON in previous.cues:
        return True
    plural = previous.kind is Kind.WORD and previous.text == f"{previous.key}s" and Cue.NO in previous.lead
    return (previous.attribute == CATEGORY or plural) and unit.attribute not in ("", CATEGORY)
