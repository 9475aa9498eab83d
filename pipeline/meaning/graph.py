"""A BERT encoder's safetensors, rebuilt as an int8 graph for ONNX Runtime. No PyTorch is involved."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

WORDS = "embeddings.word_embeddings.weight"
ROWS_AT_ONCE = 20_000
STANDARD_OPERATORS = ("Add", "Div", "LayerNormalization", "Mul", "ReduceMax")


def convert(source: Path, target: Path) -> None:
    """Writes the graph, and apart from it the token embeddings: mapped from disk, only those in use take memory."""
    config = json.loads((source / "config.json").read_bytes())
    with safe_open(source / "model.safetensors", "numpy") as weights:
        words = weights.get_slice(WORDS)
        rows, width = words.get_shape()
        table = np.lib.format.open_memmap(target / "tokens.npy", "w+", np.float16, (rows, width))
        for start in range(0, rows, ROWS_AT_ONCE):
            table[start : start + ROWS_AT_ONCE] = words[start : min(rows, start + ROWS_AT_ONCE)]
        table.flush()
        positions = weights.get_tensor("embeddings.position_embeddings.weight")
        np.save(target / "positions.npy", positions + weights.get_tensor("embeddings.token_type_embeddings.weight")[0])
        (target / "graph.onnx").write_bytes(_Graph(weights, config).build())


class _Graph:
    """Takes one text's token and position embeddings, and gives its last states. One text needs no padding or mask."""

    def __init__(self, weights: Any, config: dict[str, Any]) -> None:
        self.weight, self.config = weights.get_tensor, config
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def build(self) -> bytes:
        states = self.add_and_norm("tokens", "positions", "embeddings.LayerNorm")
        for number in range(self.config["num_hidden_layers"]):
            states = self.layer(states, f"encoder.layer.{number}")
        shape: list[int | str] = [1, "length", self.config["hidden_size"]]
        *inputs, output = (
            helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name in ("tokens", "positions", states)
        )
        graph = helper.make_graph(self.nodes, "encoder", inputs, [output], self.constants)
        sets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=sets, ir_version=8).SerializeToString()

    def layer(self, states: str, at: str) -> str:
        projections = (self.linear(states, f"{at}.attention.self.{part}") for part in ("query", "key", "value"))
        attended = self.node("MultiHeadAttention", *projections, num_heads=self.config["num_attention_heads"])
        attended = self.linear(attended, f"{at}.attention.output.dense")
        states = self.add_and_norm(attended, states, f"{at}.attention.output.LayerNorm")
        wide = self.node("FastGelu", self.linear(states, f"{at}.intermediate.dense"))
        return self.add_and_norm(self.linear_by_token(wide, f"{at}.output.dense"), states, f"{at}.output.LayerNorm")

    def linear(self, states: str, name: str) -> str:
        return self.node("DynamicQuantizeMatMul", states, *self.quantized(name), "", self.weight(f"{name}.bias"))

    def linear_by_token(self, states: str, name: str) -> str:
        """Scales each token on its own: here a few have huge values, which would leave the others no precision."""
        peaks = self.node("ReduceMax", states, axes=[2])
        product = self.node("DynamicQuantizeMatMul", self.node("Div", states, peaks), *self.quantized(name))
        return self.node("Add", self.node("Mul", product, peaks), self.weight(f"{name}.bias"))

    def quantized(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        matrix = self.weight(f"{name}.weight").T.astype(np.float32)
        # Seven bits: with eight, processors without VNNI overflow their 16-bit sums.
        scale = np.maximum(np.abs(matrix).max(axis=0), 1e-8) / 63
        return np.round(matrix / scale).astype(np.int8), scale

    def add_and_norm(self, states: str, skip: str, name: str) -> str:
        gain, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self.node(
            "LayerNormalization", self.node("Add", states, skip), gain, bias, epsilon=self.config["layer_norm_eps"]
        )

    def node(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        output = f"node{len(self.nodes)}"
        domain = "" if operator in STANDARD_OPERATORS else "com.microsoft"
        self.nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def constant(self, value: np.ndarray) -> str:
        value = value if value.dtype == np.int8 else value.astype(np.float32)
        self.constants.append(numpy_helper.from_array(value, f"constant{len(self.constants)}"))
        return self.constants[-1].name
