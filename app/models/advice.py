"""The optional models that are switched on, and their part in one turn. Each fails alone."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from shopwalker.extras import needs
from shopwalker.language import Listed, Reading
from shopwalker.models.ranking_tasks import reordering, rewriting
from shopwalker.models.request import request_text
from shopwalker.models.settings import LlmSettings, RerankSettings, SemanticSettings
from shopwalker.models.task import Task
from shopwalker.retrieval.arrays import top
from shopwalker.retrieval.belief import Belief
from shopwalker.retrieval.filters import buying
from shopwalker.retrieval.index import Index, Progress
from shopwalker.state import Act, State, Status
from shopwalker.state.schema import CATEGORY

if TYPE_CHECKING:
    from shopwalker.models.endpoint import Endpoint
    from shopwalker.models.meaning import CrossEncoder, Vectors

T = TypeVar("T")
_REORDERED = 10
log = logging.getLogger("shopwalker")


class Models:
    """Under `strict`, an encoder that fails raises. Otherwise it is logged and left out."""

    def __init__(
        self,
        index: Index,
        semantic: SemanticSettings,
        rerank: RerankSettings,
        llm: LlmSettings,
        progress: Progress,
        *,
        strict: bool = False,
    ) -> None:
        self.index, self.rerank, self.llm, self._strict = index, rerank, llm, strict
        self.endpoint: Endpoint | None = None
        self.cross_encoder: CrossEncoder | None = None
        self.vectors: Vectors | None = None
        if llm.enabled:
            with needs("llm"):
                from shopwalker.models import endpoint
            self.endpoint = endpoint.Endpoint(llm)
        if rerank.enabled:
            with needs("rerank"):
                from shopwalker.models import meaning
            with self.alone(f"rerank.model {rerank.model!r}"):
                self.cross_encoder = meaning.CrossEncoder(index, rerank)
        if semantic.enabled:
            with needs("semantic"):
                from shopwalker.models import meaning
            with self.alone(f"semantic.model {semantic.model!r}"):
                self.vectors = meaning.Vectors(index, semantic, progress)

    def turn(self, *, offline: bool = False) -> "Advice":
        """`offline` leaves out the language model, for a turn that is only being explained."""
        return Advice(self, 0 if offline else self.llm.seconds)

    @contextmanager
    def alone(self, part: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # ONNX Runtime's and the tokenizer's errors have no narrower base
            cause = " ".join(str(error).split())
            if self._strict:
                raise ValueError(f"{part} cannot be used: {cause}") from error
            log.warning("going on without %s: %s", part, cause)


class Advice:
    """What the models add to one turn, and its tokens. The language model has `seconds` in all."""

    def __init__(self, models: Models, seconds: float) -> None:
        self._models, self._seconds = models, seconds
        self.usage = {"prompt_tokens": 0, "completion_tokens": 0}

    def read(self, text: str, state: State, page: Sequence[Listed], reading: Reading) -> Sequence[Act]:
        models = self._models
        if not (models.endpoint and models.llm.read and reading.unsure):
            return reading.acts
        from shopwalker.models.second_reader import SecondReader

        reader = SecondReader(models.index.vocabulary, text, state, page, reading.acts)
        return self._ask(reader.task()) or reading.acts

    def rescore(self, belief: Belief) -> Belief:
        models, llm = self._models, self._models.llm
        if not (models.vectors or models.cross_encoder or models.endpoint) or _quoting(belief):
            return belief
        if not (request := request_text(belief)):
            return belief
        if models.endpoint and llm.rewrite and _vague(belief.state):
            term = self._ask(rewriting(belief, models.index))
            belief = belief if term is None else belief.leaning("rewritten", term)
        if models.vectors:
            with models.alone("semantic.model"):
                belief = belief.leaning("meaning", models.vectors.term(belief, request))
        if models.cross_encoder and (rows := self._short_list(belief, models.rerank.depth)):
            with models.alone("rerank.model"):
                belief = belief.adding("reranked", models.cross_encoder.term(belief, request, rows))
        if models.endpoint and llm.reorder and (rows := self._short_list(belief, _REORDERED)):
            term = self._ask(reordering(belief, models.index, rows))
            belief = belief if term is None else belief.adding("reordered", term)
        return belief

    def _ask(self, task: Task[T]) -> T | None:
        assert self._models.endpoint
        started = monotonic()
        answer = self._models.endpoint.ask(task, self._seconds, self.usage)
        # A turn in which the model failed asks it no more, and so ends as it would offline.
        self._seconds = 0 if answer is None else self._seconds - (monotonic() - started)
        return answer

    def _short_list(self, belief: Belief, count: int) -> list[int]:
        """The best products, and as many more as have been seen, up to twice `count`."""
        count += min(count, len(belief.state.browsing.seen))
        places = top(np.where(belief.allowed, belief.scores, -np.inf), count)
        rows = belief.rows[places[belief.allowed[places]]]
        return rows.tolist() if len(rows) > 1 else []


def _quoting(belief: Belief) -> bool:
    """A quoted line names a few listings outright, and no model is to put another before them."""
    return belief.exact or any(fact.quoted and fact.attribute != CATEGORY for fact in belief.request)


def _vague(state: State) -> bool:
    return not buying(state) and not any(fact.status is Status.HARD for fact in state.wanted(CATEGORY))
