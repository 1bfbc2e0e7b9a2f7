"""The transducer: the tables, a pure step, and the act log."""

from shopwalker.fst.fact_table import FactInput, FactOutput
from shopwalker.fst.log import Dialogue, LogError
from shopwalker.fst.phase_table import PhaseInput, PhaseOutput
from shopwalker.fst.slot_table import SlotInput, SlotOutput
from shopwalker.fst.step import step
from shopwalker.fst.table import Fired, Row, Table, TableError
from shopwalker.fst.tables import TABLES, Tables
from shopwalker.fst.tables_file import load_tables

__all__ = [
    "TABLES", "Dialogue", "FactInput", "FactOutput", "Fired", "LogError", "PhaseInput", "PhaseOutput", "Row",
    "SlotInput", "SlotOutput", "Table", "TableError", "Tables", "load_tables", "step",
]  # fmt: skip
