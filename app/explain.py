"""The account of a turn, for those who review conversations. It is worked out again from the log."""

from typing import Any

import numpy as np
from attrs import evolve

from shopwalker.compose import understood
from shopwalker.fst import Dialogue
from shopwalker.state import Asked, Offered, Shown, State, Status, Turn
from shopwalker.state.codec import act_to_data
from shopwalker.turn import Pipeline


def explain(pipeline: Pipeline, dialogue: Dialogue, target: str | None) -> dict[str, Any]:
    if not dialogue.turns:
        raise ValueError("nothing has been said yet")
    *earlier, last = dialogue.turns
    undecided = Turn(
        last.text, tuple(act for act in last.acts if not isinstance(act, Asked | Offered | Shown))
    )
    empty = evolve(dialogue, turns=(), standing=(), state=State())
    heard = empty.open(dialogue.opening).replay([*earlier, undecided])
    plan, _ = pipeline.plan(heard.state, heard.fired, pipeline.models.turn(offline=True))
    belief, catalog, state = plan.belief, pipeline.index.catalog, dialogue.state

    def standing(row: int) -> dict[str, Any]:
        # What the policy and the models add is known only of the candidates.
        weighed = belief if belief.holding([row]).any() else belief.evidence.weighed(np.array([row]))
        [place] = weighed.places([row])
        terms = {name: round(float(term[place]), 3) for name, term in weighed.terms.items() if term[place]}
        score = round(float(weighed.scores[place]), 3)
        return {"id": catalog.ids[row], "title": catalog.at(row).title, "score": score, "terms": terms}

    def rank(row: int) -> int:
        if belief.holding([row]).any():
            scores, row = belief.scores, int(belief.places([row])[0])
        else:
            scores = belief.evidence.weighed(np.arange(len(catalog))).scores
        return 1 + int((scores > scores[row]).sum() + (scores[:row] == scores[row]).sum())

    question: dict[str, Any] | None = None
    if contradicted := state.having(Status.CONTRADICTED):
        question = {
            "attribute": contradicted[0].attribute,
            "why": "an excluded value was asked for",
            "gains": {},
        }
    elif state.offer:
        question = {"attribute": state.offer.attribute, "why": "a hard fact was replaced", "gains": {}}
    elif plan.ask:
        question = {"attribute": plan.ask.attribute, "why": plan.ask.why, "gains": dict(plan.ask.gains)}
    elif pending := state.question or state.asking.variant:
        question = {
            "attribute": getattr(pending, "attribute", "variant"),
            "why": "it is still unanswered",
            "gains": {},
        }
    intent = state.estimate
    return {
        "message": last.text,
        "acts": [act_to_data(act) for act in last.acts],
        "rows": [fired.to_data() for fired in dialogue.fired],
        "understood": understood(state),
        "snapshot": state.snapshot(),
        "intent": {"mean": intent.mean, "variance": intent.variance, "symbol": intent.intent.value}
        if intent
        else {"mean": 0.5, "variance": pipeline.config.intent.variance, "symbol": "unsure"},
        "question": question,
        "products": [standing(row) for row in catalog.rows(state.browsing.page)],
        "target": next(({**standing(row), "rank": rank(row)} for row in catalog.rows([target])), None),
    }
