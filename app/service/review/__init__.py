"""What the review page shows, from a saved evaluation or from the store."""

from typing import Any, Protocol


class Reviewed(Protocol):
    def overview(self, limit: int | None, offset: int) -> dict[str, Any]:
        """The `kind` of material, its `metrics` by scenario, a line on each of some `sessions`,
        how many there are in `total`, and the offset of the `next` ones."""

    def session(self, key: str, explain: bool) -> dict[str, Any]:
        """The `turns` of one session as they happened; with `explain`, each has its explanation."""

    def explanation(self, key: str, turn: int) -> dict[str, Any] | None:
        """The evidence behind one turn, counted from 1."""
