"""The fine-tuned network as an ONNX graph in 8-bit integers, made of ONNX Runtime's fused nodes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from jcoref.analysis.encoder import LONGEST_WINDOW, MENTION_SIZE, SENTENCE_SIZE, Splitter
from jcoref.analysis.records import Analysis
from jcoref.training.finetuning import pooled
from jcoref.training.network import HEADS, LAYERS, NORM_EPSILON, Network

_Array = NDArray[np.float32]


def fit_projection(
    network: Network, splitter: Splitter, analyses: Sequence[Analysis]
) -> tuple[_Array, _Array]:
    """The weight and bias that keep the main directions of mention and sentence vectors."""
    mention_rows, sentence_rows = [], []
    for analysis in analyses:
        spans = sorted({(m.sentence_start, m.sentence_end) for m in analysis.mentions})
        pieces = splitter.split(analysis.text, spans)
        if pieces.windows:
            with torch.no_grad():
                states = network.states([pieces.ids[a:b] for a, b in pieces.windows])
            mention_rows.append(pooled(torch.cat(states), pieces.of_mentions(analysis.mentions)))
            sentence_rows += [window.mean(0) for window in states]
    mentions, sentences = torch.cat(mention_rows), torch.stack(sentence_rows)
    centre = sentences.mean(0)
    own, context = (
        torch.linalg.eigh(rows.T @ rows).eigenvectors[:, -size:]
        for rows, size in ((mentions, MENTION_SIZE), (sentences - centre, SENTENCE_SIZE))
    )
    bias = torch.cat([torch.zeros(MENTION_SIZE), -centre @ context])
    return torch.cat([own, context], 1).numpy(), bias.numpy()


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        """Add a node, and return the name of its output. Arrays become constants."""
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        domain, _, operator = operator.rpartition(".")
        output = f"{operator}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def linear(self, inputs: str, weight: _Array, bias: _Array) -> str:
        # Seven bits, since products of eight overflow on CPUs without the VNNI instructions.
        scale = np.maximum(np.abs(weight).max(axis=0) / 63, 1e-12)
        rounded = np.rint(weight / scale).astype(np.int8)
        return self.add("com.microsoft.DynamicQuantizeMatMul", inputs, rounded, scale, "", bias)

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(array), name))
        return name


def export(network: Network, projection: tuple[_Array, _Array], path: Path) -> None:
    """Write a graph from `ids` and `lengths` to each piece's projected state and tag logits."""
    weights = {name: tensor.detach().numpy() for name, tensor in network.weights.items()}
    graph = _Graph()

    def dense(inputs: str, *names: str) -> str:
        weight, bias = (
            np.concatenate([weights[f"{name}.{part}"] for name in names])
            for part in ("weight", "bias")
        )
        return graph.linear(inputs, weight.T, bias)

    def add_and_norm(inputs: str, others: str, name: str) -> str:
        scale, shift = (weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        total = graph.add("Add", inputs, others)
        return graph.add("LayerNormalization", total, scale, shift, epsilon=NORM_EPSILON)

    states = add_and_norm(*_embeddings(graph, weights), "embeddings")
    for layer in range(LAYERS):
        at = f"encoder.layer.{layer}"
        parts = (dense(states, f"{at}.attention.self.{part}") for part in ("query", "key", "value"))
        attended = graph.add(
            "com.microsoft.MultiHeadAttention", *parts, "", "lengths", num_heads=HEADS
        )
        attended = dense(attended, f"{at}.attention.output.dense")
        states = add_and_norm(attended, states, f"{at}.attention.output")
        widened = graph.add("com.microsoft.Gelu", dense(states, f"{at}.intermediate.dense"))
        states = add_and_norm(dense(widened, f"{at}.output.dense"), states, f"{at}.output")
    output = graph.linear(
        states,
        np.hstack([projection[0], weights["tags.weight"].T]),
        np.concatenate([projection[1], weights["tags.bias"]]),
    )
    described = helper.make_graph(
        graph.nodes,
        "encoder",
        [
            helper.make_tensor_value_info("ids", TensorProto.INT32, ["rows", "width"]),
            helper.make_tensor_value_info("lengths", TensorProto.INT32, ["rows"]),
        ],
        [helper.make_tensor_value_info(output, TensorProto.FLOAT, ["rows", "width", None])],
        graph.constants,
    )
    versions = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    onnx.save(helper.make_model(described, opset_imports=versions, ir_version=8), path)


def _embeddings(graph: _Graph, weights: dict[str, _Array]) -> tuple[str, str]:
    """The embeddings of the pieces, and those of their positions."""
    table = weights["embeddings.word_embeddings.weight"]
    scale = np.maximum(np.abs(table).max(axis=1, keepdims=True) / 127, 1e-12)
    rounded = graph.add("Gather", np.rint(table / scale).astype(np.int8), "ids")
    words = graph.add(
        "Mul", graph.add("Cast", rounded, to=TensorProto.FLOAT), graph.add("Gather", scale, "ids")
    )
    positions = (
        weights["embeddings.position_embeddings.weight"][: LONGEST_WINDOW + 2]
        + weights["embeddings.token_type_embeddings.weight"][0]
    )
    width = graph.add("Shape", "ids", start=1)
    return words, graph.add("Slice", positions, np.zeros(1, np.int64), width)
