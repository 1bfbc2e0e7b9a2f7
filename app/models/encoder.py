"""A text encoder from a folder or the Hugging Face hub, run by ONNX Runtime."""

import hashlib
import json
from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from huggingface_hub import snapshot_download
from huggingface_hub.errors import LocalEntryNotFoundError
from tokenizers import Tokenizer

from shopwalker.models.bert import bert_graph
from shopwalker.retrieval.arrays import Array

_CHECKPOINT, _EXPORT, _POOLING = "model.safetensors", "onnx/model.onnx", "1_Pooling/config.json"
_MOST_TOKENS = 128


class Encoder:
    """Takes one text at a time, since an 8-bit result would otherwise depend on the rest of its batch."""

    def __init__(self, name: str) -> None:
        folder = _fetch(name, "config.json", "tokenizer.json", _POOLING)
        graph, tokenizer = _graph(name, folder), (folder / "tokenizer.json").read_bytes()
        pooling = (folder / _POOLING).read_bytes() if (folder / _POOLING).exists() else b"{}"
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


def _graph(name: str, folder: Path) -> bytes:
    config = json.loads((folder / "config.json").read_bytes())
    bert = (config.get("model_type"), config.get("hidden_act")) == ("bert", "gelu")
    if bert and (checkpoint := _fetch(name, _CHECKPOINT) / _CHECKPOINT).exists():
        return bert_graph(checkpoint, config)
    if (export := _fetch(name, _EXPORT) / _EXPORT).exists():
        return export.read_bytes()
    raise ValueError(f"it has neither a BERT's {_CHECKPOINT} nor {_EXPORT}")


def _fetch(name: str, *files: str) -> Path:
    """The hub is asked only once, so that a model stays as it was indexed and starts without a network."""
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    if name.startswith((".", "~")) or folder.is_absolute():
        raise ValueError("there is no such folder")
    try:
        return Path(snapshot_download(name, allow_patterns=list(files), local_files_only=True))
    except LocalEntryNotFoundError:
        return Path(snapshot_download(name, allow_patterns=list(files)))
