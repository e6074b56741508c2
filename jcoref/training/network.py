"""MiniLM (a six-layer BERT) with a tagging layer, in PyTorch, for fine-tuning alone."""

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from jcoref.analysis.encoder import TAG_COUNT

LAYERS = 6
HEADS = 12
WIDTH = 384
NORM_EPSILON = 1e-12
DROPOUT = 0.1


class Network:
    """The weights, under the names that the published checkpoint gives them."""

    def __init__(self, checkpoint: Path) -> None:
        self.weights = {
            name: tensor.requires_grad_(name.startswith("encoder."))
            for name, tensor in load_file(checkpoint).items()
            if name.startswith(("embeddings.", "encoder.")) and tensor.is_floating_point()
        }
        self.weights["tags.weight"] = torch.zeros(TAG_COUNT, WIDTH, requires_grad=True)
        self.weights["tags.bias"] = torch.zeros(TAG_COUNT, requires_grad=True)
        self.training = False

    def states(self, ids: Tensor, lengths: Tensor) -> Tensor:
        """The last layer's state of every piece in a padded batch."""
        rows, width = ids.shape
        visible = (torch.arange(width) < lengths[:, None])[:, None, None, :]
        embedded = (
            self.weights["embeddings.word_embeddings.weight"][ids]
            + self.weights["embeddings.position_embeddings.weight"][:width]
            + self.weights["embeddings.token_type_embeddings.weight"][0]
        )
        states = self._dropout(self._norm("embeddings", embedded))
        for layer in range(LAYERS):
            at = f"encoder.layer.{layer}"
            query, key, value = (
                self.linear(f"{at}.attention.self.{part}", states)
                .view(rows, width, HEADS, -1)
                .transpose(1, 2)
                for part in ("query", "key", "value")
            )
            attended = functional.scaled_dot_product_attention(query, key, value, visible)
            attended = attended.transpose(1, 2).reshape(rows, width, WIDTH)
            states = self._residual(f"{at}.attention.output", attended, states)
            widened = functional.gelu(self.linear(f"{at}.intermediate.dense", states))
            states = self._residual(f"{at}.output", widened, states)
        return states

    def linear(self, name: str, inputs: Tensor) -> Tensor:
        return functional.linear(
            inputs, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        )

    def _residual(self, name: str, inputs: Tensor, states: Tensor) -> Tensor:
        return self._norm(name, self._dropout(self.linear(f"{name}.dense", inputs)) + states)

    def _norm(self, name: str, inputs: Tensor) -> Tensor:
        scale, shift = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(inputs, (WIDTH,), scale, shift, NORM_EPSILON)

    def _dropout(self, inputs: Tensor) -> Tensor:
        return functional.dropout(inputs, DROPOUT, self.training)
