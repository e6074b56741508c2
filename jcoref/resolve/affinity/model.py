"""The affinity model: small neural networks over the features of a pair of mentions."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from jcoref.errors import JcorefError
from jcoref.resolve.affinity.bags import Rows, Values
from jcoref.resolve.affinity.details import Details
from jcoref.resolve.affinity.discourse import Discourse
from jcoref.resolve.affinity.roles import Roles
from jcoref.resolve.affinity.surroundings import Surroundings
from jcoref.resolve.affinity.table import MentionTable
from jcoref.resolve.affinity.wording import Wording
from jcoref.resolve.model import Model

AFFINITY_FILE = "affinity.json"
KINDS = ("event", "entity")


class PairFeatures:
    """Describes any pairs of rows of a table. No feature depends on which of the two is first."""

    def __init__(self, table: MentionTable) -> None:
        wording = Wording(table)
        self._parts = (
            wording,
            *(part(table, wording) for part in (Roles, Surroundings, Details, Discourse)),
        )

    def describe(self, left: Rows, right: Rows) -> dict[str, Values]:
        """Each feature's values, one for each pair."""
        return dict(feature for part in self._parts for feature in part.features(left, right))


@dataclass(frozen=True)
class Network:
    """One hidden layer of rectified units, and a logistic output."""

    hidden_weights: NDArray[np.float32]
    hidden_biases: NDArray[np.float32]
    output_weights: NDArray[np.float32]
    output_bias: NDArray[np.float32]

    def probabilities(self, features: NDArray[np.float32]) -> NDArray[np.float32]:
        hidden = np.maximum(features @ self.hidden_weights + self.hidden_biases, 0)
        logits = hidden @ self.output_weights + self.output_bias
        return np.asarray(0.5 + 0.5 * np.tanh(logits / 2), np.float32)


@dataclass(frozen=True)
class AffinityModel:
    """A network for pairs with an event in them, and one for pairs of entities."""

    features: list[str]
    networks: dict[str, Network]

    def affinities(
        self, described: Mapping[str, Values], is_event: NDArray[np.bool_]
    ) -> NDArray[np.float32]:
        if unknown := sorted(set(self.features) - set(described)):
            raise JcorefError(
                f"The model's {AFFINITY_FILE} has features that this version of jcoref lacks "
                f"({', '.join(unknown)}). Train the model again."
            )
        features = np.array([described[name] for name in self.features], np.float32).T
        found = np.zeros(len(features), np.float32)
        for kind, rows in zip(KINDS, (is_event, ~is_event), strict=True):
            found[rows] = self.networks[kind].probabilities(features[rows])
        return found

    def save(self, folder: Path) -> None:
        networks = {
            kind: {part: array.astype(float).round(5).tolist() for part, array in vars(n).items()}
            for kind, n in self.networks.items()
        }
        content = json.dumps(
            {"features": self.features, "networks": networks}, separators=(",", ":")
        )
        (folder / AFFINITY_FILE).write_text(content + "\n", encoding="utf-8")


def load_affinity_model(model: Model) -> AffinityModel:
    return _load(model.folder / AFFINITY_FILE, model.fingerprint)


@lru_cache(maxsize=4)
def _load(path: Path, fingerprint: str) -> AffinityModel:
    try:
        stored = json.loads(path.read_bytes())
        networks = {
            kind: Network(
                **{p: np.array(v, np.float32) for p, v in stored["networks"][kind].items()}
            )
            for kind in KINDS
        }
        return AffinityModel(stored["features"], networks)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise JcorefError(f"{path} cannot be read ({error}). Train the model again.") from None
