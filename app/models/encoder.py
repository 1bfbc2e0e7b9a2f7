"""A text encoder from a folder or the Hugging Face hub, run by ONNX Runtime."""

import hashlib
import json
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import EntryNotFoundError
from tokenizers import Tokenizer

from shopwalker.models.bert import bert_graph
from shopwalker.retrieval.arrays import Array

_CHECKPOINT, _EXPORT, _POOLING = "model.safetensors", "onnx/model.onnx", "1_Pooling/config.json"
_MOST_TOKENS = 128


class Encoder:
    """Takes one text at a time, since an 8-bit result would otherwise depend on the rest of its batch."""

    def __init__(self, name: str) -> None:
        model = _ModelFiles(name)
        tokenizer, pooling, graph = model.first("tokenizer.json").read_bytes(), model.pooling(), model.graph()
        self.digest = hashlib.sha256(graph + tokenizer + pooling).hexdigest()[:16]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._tokenizer = Tokenizer.from_buffer(tokenizer)
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        self._pooled = slice(1 if json.loads(pooling).get("pooling_mode_cls_token") else None)
        self.embed, self.judge = lru_cache(4096)(self._embed), lru_cache(1 << 15)(self._judge)

    def tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text).ids)

    def _embed(self, text: str) -> Array:
        """A vector of length one."""
        tokens = self._run(text)
        if tokens.ndim != 2:
            raise ValueError("it is no embedding model, for it gives no vector for each token")
        vector = tokens[self._pooled].mean(axis=0)
        return np.asarray(vector / np.linalg.norm(vector))

    def _judge(self, request: str, listing: str) -> float:
        logits = self._run(request, listing)
        if logits.size != 1:
            raise ValueError("it is no cross-encoder, for it does not give one score")
        return float(logits.item())

    def _run(self, text: str, pair: str | None = None) -> Array:
        tokens = self._tokenizer.encode(text, pair)
        given = {
            "input_ids": tokens.ids,
            "token_type_ids": tokens.type_ids,
            "attention_mask": tokens.attention_mask,
            "position_ids": range(len(tokens)),
        }
        inputs = {name: np.array([given[name]], np.int64) for name in self._inputs}
        return np.asarray(self._session.run(None, inputs)[0][0])


open_encoder = lru_cache(maxsize=4)(Encoder)


class _ModelFiles:
    """The hub is asked only for those not yet here, so a model stays as it was indexed."""

    def __init__(self, name: str) -> None:
        self._name, self._folder, self._revision = name, Path(name).expanduser(), "main"
        self._local = self._folder.is_dir()
        if not self._local and (name.startswith((".", "~")) or self._folder.is_absolute()):
            raise ValueError("there is no such folder")
        config = self.first("config.json")
        self._config, self._revision = json.loads(config.read_bytes()), config.parent.name

    def graph(self) -> bytes:
        bert = (self._config.get("model_type"), self._config.get("hidden_act")) == ("bert", "gelu")
        path = self.first(_CHECKPOINT, _EXPORT) if bert else self.first(_EXPORT)
        return bert_graph(path, self._config) if path.name == _CHECKPOINT else path.read_bytes()

    def pooling(self) -> bytes:
        if "SequenceClassification" not in str(self._config.get("architectures")):
            # Many models have no such file, and they must start without a network too.
            with suppress(FileNotFoundError):
                return self.first(_POOLING).read_bytes()
        return b"{}"

    def first(self, *files: str) -> Path:
        """Whichever of the files is at hand, or else the first that the hub has."""
        if self._local:
            known: list[object] = [(self._folder / f).exists() and str(self._folder / f) for f in files]
        else:
            # A path, None if the hub was never asked, or a mark that it has no such file.
            known = [try_to_load_from_cache(self._name, file, revision=self._revision) for file in files]
        for path in known:
            if isinstance(path, str):
                return Path(path)
        cause: Exception | None = None
        for file in (file for file, path in zip(files, known, strict=True) if path is None):
            try:
                return Path(hf_hub_download(self._name, file, revision=self._revision))
            except EntryNotFoundError as error:  # which is also how a mirror or a lost network fails
                cause = error
        raise FileNotFoundError(f"found no {' and no '.join(files)}" + (f" ({cause})" if cause else ""))
