"""Fitting the affinity model to labelled pairs of mentions."""

import warnings
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from jcoref.analysis.records import Analysis
from jcoref.resolve.affinity.bags import Rows, codes
from jcoref.resolve.affinity.model import KINDS, AffinityModel, Network, PairFeatures
from jcoref.resolve.affinity.table import MentionTable
from jcoref.resolve.candidates import nearest_pairs

HIDDEN_UNITS = 64
L2 = 0.3
EPOCHS = 8
LEAST_EXAMPLES = 100  # Of each answer. With fewer, a kind keeps the network that it had.


@dataclass(slots=True)
class PairExamples:
    names: list[str]
    features: NDArray[np.float32]
    is_event: NDArray[np.bool_]
    same: NDArray[np.bool_]
    weights: NDArray[np.float64]


def describe_pairs(
    table: MentionTable, left: Rows, right: Rows, same: NDArray[np.bool_], weight: float
) -> PairExamples:
    described = PairFeatures(table).describe(left, right)
    features = np.array(list(described.values()), np.float32).T
    is_event = table.is_event[left] | table.is_event[right]
    return PairExamples(list(described), features, is_event, same, np.full(len(same), weight))


def story_examples(
    analyses: Sequence[Analysis],
    contexts: Mapping[int, Sequence[int]],
    gold: Mapping[int, str],
    weight: float = 1.0,
) -> PairExamples:
    """The candidates of one story whose two mentions both have a label."""
    table = MentionTable(analyses)
    labels = codes(map(gold.get, table.ids.tolist()))
    left, right = nearest_pairs(table, contexts)
    known = (labels[left] > 0) & (labels[right] > 0)
    left, right = left[known], right[known]
    return describe_pairs(table, left, right, labels[left] == labels[right], weight)


def fit_affinity(
    examples: Sequence[PairExamples], base: AffinityModel | None, without: Collection[str] = ()
) -> AffinityModel:
    """Fit a network for each kind. Features that start with one of `without` get no weight."""
    names = examples[0].names
    features, is_event, same, weights = (
        np.concatenate([getattr(part, field) for part in examples])
        for field in ("features", "is_event", "same", "weights")
    )
    used = np.array([not name.startswith(tuple(without)) for name in names])
    networks = {}
    for kind, rows in zip(KINDS, (is_event, ~is_event), strict=True):
        if base and min(same[rows].sum(), (~same[rows]).sum()) < LEAST_EXAMPLES:
            networks[kind] = base.networks[kind]
        else:
            networks[kind] = _fit(features[rows] * used, same[rows], weights[rows])
    return AffinityModel(names, networks)


def _fit(
    features: NDArray[np.float32], same: NDArray[np.bool_], weights: NDArray[np.float64]
) -> Network:
    centre, deviation = features.mean(axis=0), features.std(axis=0)
    # A rare feature is not blown up, and a constant one is ignored.
    scale = (deviation > 0) / np.maximum(deviation, np.float32(0.15))
    classifier = MLPClassifier(
        (HIDDEN_UNITS,), alpha=L2, batch_size=min(256, len(same)), max_iter=EPOCHS, random_state=0
    )
    with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
        classifier.fit((features - centre) * scale, same, sample_weight=weights)
    (hidden, output), (biases, bias) = classifier.coefs_, classifier.intercepts_
    hidden = hidden * scale[:, None]
    return Network(hidden, biases - centre @ hidden, output[:, 0], bias[0])
