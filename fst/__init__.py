"""The transducer: three tables, a pure step, and the act log."""

from shopwalker.fst.fact_table import FactInput, FactOutput
from shopwalker.fst.log import Dialogue, LogError
from shopwalker.fst.phase_table import PhaseInput, PhaseOutput
from shopwalker.fst.slot_table import SlotInput, SlotOutput
from shopwalker.fst.step import TABLES, Fired, Tables, step
from shopwalker.fst.table import Row, Table, TableError

__all__ = [
    "TABLES", "Dialogue", "FactInput", "FactOutput", "Fired", "LogError", "PhaseInput", "PhaseOutput", "Row",
    "SlotInput", "SlotOutput", "Table", "TableError", "Tables", "step",
]  # fmt: skip
