"""MiniLM (a six-layer BERT) with a tagging layer, in PyTorch, for fine-tuning alone."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from jcoref.analysis.encoder import TAG_COUNT, pad

LAYERS = 6
HEADS = 12
WIDTH = 384
NORM_EPSILON = 1e-12
DROPOUT = 0.1
# Twice as fast where the CPU has the instructions, and many times slower elsewhere.
HALF_PRECISION = bool(torch.cpu.get_capabilities().get("avx512_bf16"))


class Network:
    """The weights, under the names that the published checkpoint gives them."""

    def __init__(self, checkpoint: Path) -> None:
        self.weights = {
            name: tensor.requires_grad_(name.startswith("encoder."))
            for name, tensor in load_file(checkpoint).items()
            if name.startswith(("embeddings.", "encoder.")) and tensor.is_floating_point()
        }
        self.weights["tags.weight"] = torch.zeros(TAG_COUNT + 1, WIDTH, requires_grad=True)
        self.weights["tags.bias"] = torch.zeros(TAG_COUNT + 1, requires_grad=True)
        self.training = False

    def states(self, windows: Sequence[NDArray[np.int32]]) -> list[Tensor]:
        """The last layer's states of each window, without its two markers.

        Only attention sees padding. Everything else takes all pieces as one matrix.
        """
        ids, lengths = map(torch.from_numpy, pad(windows))
        rows, width = ids.shape
        visible = torch.arange(width) < lengths[:, None]
        places = visible.flatten().nonzero()[:, 0]
        hidden = torch.where(visible, 0.0, -torch.inf)[:, None, None, :]
        embedded = (
            self.weights["embeddings.word_embeddings.weight"][ids[visible]]
            + self.weights["embeddings.position_embeddings.weight"][places % width]
            + self.weights["embeddings.token_type_embeddings.weight"][0]
        )
        states = self._dropout(self._norm("embeddings", embedded))
        for layer in range(LAYERS):
            at = f"encoder.layer.{layer}"
            query, key, value = (
                torch.zeros(rows * width, WIDTH)
                .index_copy_(0, places, self.linear(f"{at}.attention.self.{part}", states))
                .view(rows, width, HEADS, -1)
                .transpose(1, 2)
                for part in ("query", "key", "value")
            )
            # Written out, since PyTorch's fused attention is slower on short sentences.
            logits = torch.add(hidden, query @ key.mT, alpha=(WIDTH // HEADS) ** -0.5)
            attended = (
                (logits.softmax(-1) @ value)
                .transpose(1, 2)
                .reshape(-1, WIDTH)
                .index_select(0, places)
            )
            states = self._residual(f"{at}.attention.output", attended, states)
            widened = functional.gelu(self.linear(f"{at}.intermediate.dense", states))
            states = self._residual(f"{at}.output", widened, states)
        return [window[1:-1] for window in states.split(lengths.tolist())]

    def linear(self, name: str, inputs: Tensor) -> Tensor:
        weight, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        # PyTorch compiles and keeps a kernel for each shape, so there must be few shapes.
        padded = functional.pad(inputs, (0, 0, 0, -len(inputs) % 32))
        with torch.autocast("cpu", enabled=HALF_PRECISION):
            return functional.linear(padded, weight, bias)[: len(inputs)].float()

    def _residual(self, name: str, inputs: Tensor, states: Tensor) -> Tensor:
        return self._norm(name, self._dropout(self.linear(f"{name}.dense", inputs)) + states)

    def _norm(self, name: str, inputs: Tensor) -> Tensor:
        scale, shift = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(inputs, (WIDTH,), scale, shift, NORM_EPSILON)

    def _dropout(self, inputs: Tensor) -> Tensor:
        if not self.training:
            return inputs
        return inputs * (torch.rand_like(inputs) > DROPOUT) / (1 - DROPOUT)
