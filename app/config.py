"""Every setting, composed of each folder's own."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from attrs import field, frozen

from shopwalker.fst import TABLES, Tables, load_tables
from shopwalker.language.settings import ReaderSettings
from shopwalker.models.settings import LlmSettings, RerankSettings, SemanticSettings
from shopwalker.policy.settings import IntentSettings, PolicySettings, ShopSettings
from shopwalker.retrieval.files import FileSettings
from shopwalker.retrieval.settings import BeliefSettings
from shopwalker.service.settings import ServiceSettings
from shopwalker.state import Schema, default_schema, load_schema
from shopwalker.state.codec import structure, unstructure


class ConfigError(ValueError):
    pass


@frozen(kw_only=True)
class Config:
    strict: bool = False  # whether an Agent raises what it would otherwise log and count
    sessions: int = 2000  # an Agent keeps the conversations that it spoke in last
    schema: str | None = None  # a TOML file
    tables: str | None = None  # a Markdown file
    catalog: FileSettings = field(factory=FileSettings)
    reader: ReaderSettings = field(factory=ReaderSettings)
    belief: BeliefSettings = field(factory=BeliefSettings)
    intent: IntentSettings = field(factory=IntentSettings)
    policy: PolicySettings = field(factory=PolicySettings)
    shop: ShopSettings = field(factory=ShopSettings)
    semantic: SemanticSettings = field(factory=SemanticSettings)
    rerank: RerankSettings = field(factory=RerankSettings)
    llm: LlmSettings = field(factory=LlmSettings)
    service: ServiceSettings = field(factory=ServiceSettings)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """The defaults, with the keys that a TOML file names. Its paths start from its own folder."""
        try:
            data = tomllib.loads(Path(path).read_text("utf-8-sig"))
            config, folder = structure(data, cls), Path(path).absolute().parent
            files = {"schema": config.schema, "tables": config.tables}
            models = {"semantic.model": config.semantic.model, "rerank.model": config.rerank.model}
            # A model that is no folder here is a name on the hub.
            files |= {key: name for key, name in models.items() if (folder / name).is_dir()}
            return config.changed({key: folder / name for key, name in files.items() if name})
        except (OSError, ValueError) as error:
            raise ConfigError(f"config {path}: {getattr(error, 'strerror', error)}") from error

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A copy with other values for some keys, written like `"belief.prior"`."""
        data = self.to_data()
        for key, value in changes.items():
            *sections, name = key.split(".")
            section = data
            for part in sections:
                section = section.setdefault(part, {})
            section[name] = str(value) if isinstance(value, Path) else value
        try:
            return structure(data, type(self))
        except ValueError as error:
            raise ConfigError(f"config: {error}") from error

    def to_data(self) -> dict[str, Any]:
        return dict(unstructure(self))

    def load_schema(self) -> Schema:
        return load_schema(self.schema) if self.schema else default_schema()

    def load_tables(self) -> Tables:
        return load_tables(self.tables, self.load_schema()) if self.tables else TABLES


def as_config(config: Config | str | Path | None) -> Config:
    return config if isinstance(config, Config) else Config() if config is None else Config.load(config)
