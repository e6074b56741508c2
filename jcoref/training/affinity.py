"""Fitting the affinity model to labelled pairs of mentions."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.neural_network import MLPClassifier

from jcoref.analysis.records import Analysis
from jcoref.resolve.affinity.bags import Values, codes
from jcoref.resolve.affinity.model import KINDS, AffinityModel, Network, PairFeatures
from jcoref.resolve.affinity.table import MentionTable
from jcoref.resolve.candidates import nearest_pairs

HIDDEN_UNITS = 96
L2 = 0.3
EPOCHS = 10
BATCH = 256
LEAST_STEPS = 40  # In an epoch. Few examples are repeated until there are enough.
LEARNING_RATE = 2e-3
GOLD_WEIGHT, OWN_WEIGHT = 1.6, 0.3  # Own mentions mostly repeat the gold ones.
# A story with this share of its own mentions labelled shows raw text. There a wrong merge costs
# several missed ones, since users take a cluster at its word.
RAW_SHARE, EVENT_COST, ENTITY_COST = 0.8, 4.0, 2.5
LEAST_EXAMPLES = 20  # Of each answer. With fewer, a kind keeps the network that it had.


@dataclass(slots=True)
class PairExamples:
    names: list[str]
    features: NDArray[np.float32]
    is_event: NDArray[np.bool_]
    same: NDArray[np.bool_]
    weights: NDArray[np.float64]


def story_examples(
    analyses: Sequence[Analysis], contexts: Mapping[int, Sequence[int]], gold: Mapping[int, str]
) -> PairExamples:
    """The candidates of one story whose two mentions both have a label."""
    table = MentionTable(analyses)
    labels = codes(map(gold.get, table.ids.tolist()))
    left, right = nearest_pairs(table, contexts)
    known = (labels[left] > 0) & (labels[right] > 0)
    left, right = left[known], right[known]
    same = labels[left] == labels[right]
    # The many pairs of one large cluster must not outvote those of the small ones.
    shares = 1 / (1 + np.bincount(np.concatenate([left[same], right[same]]), minlength=len(labels)))
    weights = np.sqrt(2 * (shares[left] + shares[right]))
    is_event = table.is_event[left] | table.is_event[right]
    if table.mentions[0].given:
        weights *= GOLD_WEIGHT
    elif (labels > 0).mean() >= RAW_SHARE:
        weights *= np.select([same, is_event], [1, EVENT_COST], ENTITY_COST)
    else:
        weights *= OWN_WEIGHT
    described = PairFeatures(table).describe(left, right)
    features = np.array(list(described.values()), np.float32).T
    return PairExamples(list(described), features, is_event, same, weights)


def fit_affinity(
    examples: Sequence[PairExamples],
    base: AffinityModel,
    *,
    afresh: bool,
    without: Collection[str] = (),
) -> AffinityModel:
    """Fit a network for each kind, starting from those of `base` unless `afresh`.

    Features that start with one of `without` are left out.
    """
    used = [not name.startswith(tuple(without)) for name in examples[0].names]
    names = [name for name, is_used in zip(examples[0].names, used, strict=True) if is_used]
    features, is_event, same, weights = (
        np.concatenate([getattr(part, field) for part in examples])
        for field in ("features", "is_event", "same", "weights")
    )
    networks = {}
    for kind, rows in zip(KINDS, (is_event, ~is_event), strict=True):
        networks[kind] = old = _with_features(base, kind, names)
        if min(same[rows].sum(), (~same[rows]).sum()) >= LEAST_EXAMPLES:
            own = features[rows][:, used]
            networks[kind] = _fit(own, same[rows], weights[rows], None if afresh else old)
    return AffinityModel(names, networks)


def _with_features(model: AffinityModel, kind: str, names: list[str]) -> Network:
    network = model.networks[kind]
    rows = dict(zip(model.features, network.hidden_weights, strict=True))
    hidden = np.array([rows.get(name, 0 * network.hidden_biases) for name in names])
    return Network(hidden, network.hidden_biases, network.output_weights, network.output_bias)


def _fit(
    features: NDArray[np.float32], same: NDArray[np.bool_], weights: Values, old: Network | None
) -> Network:
    """The weights are averaged over the later epochs, which evens out the noise of the steps."""
    centre = features.mean(axis=0)
    deviation = np.maximum(features.std(axis=0), np.float32(0.2))  # No rare feature is blown up.
    rows = np.arange(max(len(same), LEAST_STEPS * BATCH)) % len(same)
    features, same, weights = ((features - centre) / deviation)[rows], same[rows], weights[rows]
    classifier = MLPClassifier(
        (len(old.hidden_biases) if old else HIDDEN_UNITS,),
        alpha=0 if old else L2,  # Decay would wipe out what these examples do not show.
        batch_size=BATCH,
        learning_rate_init=LEARNING_RATE / 10 if old else LEARNING_RATE,
        random_state=np.random.RandomState(0),
    )
    classifier.partial_fit(features[:BATCH], same[:BATCH], classes=[False, True])
    parts = (*classifier.coefs_, *classifier.intercepts_)
    if old:
        hidden, output, biases, bias = parts
        hidden[:], output[:, 0] = old.hidden_weights * deviation[:, None], old.output_weights
        biases[:], bias[:] = old.hidden_biases + centre @ old.hidden_weights, old.output_bias
    history = []
    for _ in range(EPOCHS):
        classifier.partial_fit(features, same, sample_weight=weights.astype(np.float32))
        history.append([part.copy() for part in parts])
    hidden, output, biases, bias = (
        np.mean(part, axis=0) for part in zip(*history[EPOCHS // 2 :], strict=True)
    )
    hidden = hidden / deviation[:, None]
    return Network(hidden, biases - centre @ hidden, output[:, 0], bias[0])
