"""A BERT checkpoint as an 8-bit ONNX graph, so that the hub's small encoders run without PyTorch."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

from shopwalker.retrieval.arrays import Array

_FUSED = "com.microsoft"  # ONNX Runtime's own operators
_LEVELS = 63  # with all of a byte's 127, sums overflow on processors that have AVX2 but no VNNI


def bert_graph(checkpoint: Path, config: Mapping[str, Any]) -> bytes:
    """The graph takes one unpadded text. It gives a classifier's logits, or else each token's vector."""
    weights = {name.removeprefix("bert."): array for name, array in load_file(checkpoint).items()}
    constants: list[TensorProto] = []
    nodes: list[NodeProto] = []

    def constant(array: Array) -> str:
        constants.append(numpy_helper.from_array(array, f"constant{len(constants)}"))
        return str(constants[-1].name)

    def node(operator: str, *inputs: str, **attributes: Any) -> str:
        nodes.append(helper.make_node(operator, inputs, [f"value{len(nodes)}"], **attributes))
        return str(nodes[-1].output[0])

    def stored(name: str) -> str:
        return constant(weights[name].astype(np.float32))

    def dense(value: str, name: str) -> str:
        matrix = weights[f"{name}.weight"].astype(np.float32).T
        scales = np.maximum(np.abs(matrix).max(axis=0), 1e-9) / _LEVELS
        steps = constant(np.rint(matrix / scales).astype(np.int8))
        bias = stored(f"{name}.bias")
        return node("DynamicQuantizeMatMul", value, steps, constant(scales), "", bias, domain=_FUSED)

    def normalised(value: str, residue: str, name: str) -> str:
        scale, bias = stored(f"{name}.LayerNorm.weight"), stored(f"{name}.LayerNorm.bias")
        epsilon = config["layer_norm_eps"]
        return node("SkipLayerNormalization", value, residue, scale, bias, epsilon=epsilon, domain=_FUSED)

    word, kind, place = (
        node("Gather", stored(f"embeddings.{name}_embeddings.weight"), ids)
        for name, ids in (
            ("word", "input_ids"),
            ("token_type", "token_type_ids"),
            ("position", "position_ids"),
        )
    )
    value = normalised(node("Add", word, kind), place, "embeddings")
    for number in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{number}"
        parts = (dense(value, f"{layer}.attention.self.{part}") for part in ("query", "key", "value"))
        mixed = node("MultiHeadAttention", *parts, num_heads=config["num_attention_heads"], domain=_FUSED)
        value = normalised(
            dense(mixed, f"{layer}.attention.output.dense"), value, f"{layer}.attention.output"
        )
        wide = node("FastGelu", dense(value, f"{layer}.intermediate.dense"), domain=_FUSED)
        value = normalised(dense(wide, f"{layer}.output.dense"), value, f"{layer}.output")
    if "classifier.weight" in weights:
        first = node("Gather", value, constant(np.array(0)), axis=1)
        value = dense(node("Tanh", dense(first, "pooler.dense")), "classifier")

    inputs = [
        helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"])
        for name in ("input_ids", "token_type_ids", "position_ids")
    ]
    output = helper.make_tensor_value_info(value, TensorProto.FLOAT, None)
    graph = helper.make_graph(nodes, "bert", inputs, [output], constants)
    operators = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
    return bytes(helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString())
