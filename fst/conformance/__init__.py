"""The conformance kit: test your tables, schema or `step` against the laws, any tracker against the tables,
and any agent's replies and behaviour. The one package that knows Hypothesis."""

from importlib.util import find_spec

if not find_spec("hypothesis"):
    raise ModuleNotFoundError(
        'the conformance kit needs Hypothesis: pip install ".[conformance]"', name="hypothesis"
    )

from shopwalker.fst.conformance.behaviour import check_behaviour
from shopwalker.fst.conformance.contract import ContractBroken, check_agent, messages
from shopwalker.fst.conformance.failure import LawBroken
from shopwalker.fst.conformance.machine import DialogueMachine
from shopwalker.fst.conformance.referee import check_log
from shopwalker.fst.conformance.strategies import acts, engine_acts, schemas, shopper_acts, states
from shopwalker.fst.conformance.tracker import check_tracker

__all__ = [
    "ContractBroken", "DialogueMachine", "LawBroken", "acts", "check_agent", "check_behaviour", "check_log",
    "check_tracker", "engine_acts", "messages", "schemas", "shopper_acts", "states",
]  # fmt: skip
