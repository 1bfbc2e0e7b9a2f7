"""The engine: an index, rules and settings, which any number of conversations and threads share."""

import logging
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Self

from shopwalker.config import Config, as_config
from shopwalker.fst import Dialogue, Tables
from shopwalker.profile import tastes
from shopwalker.retrieval.files import FileReport
from shopwalker.retrieval.garbage import uncollected
from shopwalker.retrieval.index import Index, current, open_index
from shopwalker.session import Session
from shopwalker.terminal import progress
from shopwalker.turn import Pipeline

Paths = str | PathLike[str] | Sequence[str | PathLike[str]] | None
log = logging.getLogger("shopwalker")
DEMO_CATALOG = Path(__file__).with_name("data") / "demo.jsonl"


def catalog_paths(catalog: Paths) -> list[Path]:
    if catalog is None:
        return [DEMO_CATALOG]
    paths = [Path(catalog)] if isinstance(catalog, str | PathLike) else [Path(path) for path in catalog]
    if not paths:
        raise ValueError("no catalog was given")
    return paths


class Engine:
    def __init__(self, index: Index, config: Config, tables: Tables) -> None:
        """Use `Engine.open`."""
        self.config, self.catalog, self.vocabulary = config, index.catalog, index.vocabulary
        self.dialogue_rules = Dialogue(index.vocabulary.schema, tables, vocabulary=index.vocabulary)
        self._pipeline = Pipeline(index, config)

    @classmethod
    @uncollected()
    def open(
        cls, catalog: Paths = None, config: Config | str | Path | None = None, *, tables: Tables | None = None
    ) -> Self:
        """Open one catalog file or several; with none, the demo's. `tables` stand in for the config's."""
        config = as_config(config)
        tables = tables or config.load_tables()
        index = open_index(catalog_paths(catalog), config.catalog, config.load_schema(), progress)
        for report in index.reports:
            if report.skipped or report.warnings:
                counts = len(report.skipped), len(report.warnings)
                log.warning(
                    "%s: skipped rows: %d, unusable values: %d; `shopwalker index` lists them",
                    report.path,
                    *counts,
                )
        return cls(index, config, tables)

    @property
    def reports(self) -> list[FileReport]:
        """What reading each of the catalog's files found."""
        return self._pipeline.index.reports

    def configured(self, config: Config) -> Self:
        """This engine under other settings, on the same index."""
        if (config.catalog, config.schema) != (self.config.catalog, self.config.schema):
            raise ValueError("another schema or other catalog settings need another index: use Engine.open")
        same = config.tables == self.config.tables
        return type(self)(
            self._pipeline.index, config, self.dialogue_rules.tables if same else config.load_tables()
        )

    def current(self) -> Self:
        """This engine, or one with the prices that now hold if a sale has since begun or ended."""
        index = current(self._pipeline.index, progress)
        same = index is self._pipeline.index
        return self if same else type(self)(index, self.config, self.dialogue_rules.tables)

    def start(self, profile: Mapping[str, Any] | None = None) -> Session:
        """A new conversation. The profile's `preferences` and `preference_tags` become weak facts."""
        return Session(self._pipeline, self.dialogue_rules.open(tastes(profile or {}, self.vocabulary)))

    def restore(self, saved: Mapping[str, Any], *, other_rules: bool = False) -> Session:
        """Go on with a conversation that `Session.save` gave. One from other tables or another schema needs
        `other_rules`, and is then replayed under these."""
        return Session(self._pipeline, self.dialogue_rules.restore(saved, other_rules=other_rules))
