"""The optional models that are switched on, and their part in one turn."""

from collections.abc import Sequence

from shopwalker.language import Listed, Reading
from shopwalker.models.settings import LlmSettings, RerankSettings, SemanticSettings
from shopwalker.retrieval.belief import Belief
from shopwalker.retrieval.index import Index, Progress
from shopwalker.state import Act, State


class Models:
    def __init__(
        self,
        index: Index,
        semantic: SemanticSettings,
        rerank: RerankSettings,
        llm: LlmSettings,
        progress: Progress,
    ) -> None:
        pass

    def turn(self, *, offline: bool = False) -> "Advice":
        """`offline` leaves out the language model, for a turn that is only being explained."""
        return Advice()


class Advice:
    """What the models add to one turn, and the tokens that it took."""

    def __init__(self) -> None:
        self.usage = {"prompt_tokens": 0, "completion_tokens": 0}

    def read(self, text: str, state: State, page: Sequence[Listed], reading: Reading) -> Sequence[Act]:
        return reading.acts

    def rescore(self, belief: Belief) -> Belief:
        return belief
