"""Lee et al. 2012, Algorithm 2: the cluster regressor learns from the rounds that it drives."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sqlalchemy import Connection

from jcoref.progress import Progress, silent
from jcoref.resolve.affinity.bags import codes
from jcoref.resolve.feature_names import FEATURES
from jcoref.resolve.model import GROUPS, Group, Regressor, Rules, Scorer
from jcoref.resolve.pairs import Pairs
from jcoref.resolve.rounds import run_rounds

L2 = 1.0
INTERPOLATION = 0.7  # The old weights' share, after each epoch.
LEAST_EXAMPLES = 200  # With fewer, a group keeps the weights that it had.


class Examples:
    """Pairs of clusters with the quality of their merge, kept as the sums that a fit needs."""

    def __init__(self, gold: Mapping[int, str]) -> None:
        self._gold = gold
        self._graph: object = None
        # For each group, the products of its columns: the features, a 1 and the quality.
        self._sums = np.zeros((len(GROUPS), len(FEATURES) + 2, len(FEATURES) + 2))

    def observe(self, pairs: Pairs) -> None:
        """Add the pairs that are new in this round, with q of the paper's equation 1."""
        if pairs.graph is not self._graph:
            self._graph = pairs.graph
            self._labels = codes(map(self._gold.get, pairs.graph.mention_ids.tolist()))
        labelled = self._labels > 0
        counts = csr_array(
            (np.ones(labelled.sum()), (pairs.clusters[labelled], self._labels[labelled])),
            shape=(len(pairs.cluster_ids), self._labels.max() + 1),
        )
        sizes = counts.sum(axis=1)
        links = sizes[pairs.left] * sizes[pairs.right]
        rows = np.flatnonzero(pairs.changed & (links > 0))
        if len(rows):
            correct = counts[pairs.left[rows]].multiply(counts[pairs.right[rows]]).sum(axis=1)
            self.add(pairs.features[rows], pairs.groups[rows], correct / links[rows])

    def add(
        self,
        features: NDArray[np.float64],
        groups: NDArray[np.intp],
        qualities: NDArray[np.float64],
    ) -> None:
        columns = np.column_stack([features, np.ones(len(features)), qualities])
        for group, sums in enumerate(self._sums):
            sums += columns[groups == group].T @ columns[groups == group]

    def fit(self, group: Group, features: Sequence[str]) -> Regressor | None:
        """Ridge regression, with no penalty on the bias. None if there are too few examples."""
        sums = self._sums[GROUPS.index(group)]
        if sums[-2, -2] < LEAST_EXAMPLES:
            return None
        columns = [*map(FEATURES.index, features), len(FEATURES)]
        penalty = np.diag([L2] * len(features) + [0.0])
        *weights, bias = np.linalg.solve(
            sums[np.ix_(columns, columns)] + penalty, sums[columns, -1]
        ).tolist()
        return Regressor(bias, tuple(features), tuple(weights))


def train_scorer(
    connection: Connection,
    run_id: int,
    rules: Rules,
    batches: Sequence[Sequence[int]],
    gold: Mapping[int, str],
    *,
    epochs: int,
    progress: Progress = silent,
) -> Scorer:
    """Improve the scorer of `rules` on sieved and paired stories, which are left as they were.

    A batch is the mention IDs of some whole stories.
    """
    scorer = rules.scorer
    for epoch in range(epochs):
        progress("Training the cluster regressor", epoch, epochs)
        examples, current = Examples(gold), Rules(rules.settings, scorer, rules.model_id)
        with connection.begin_nested() as merges:
            for mention_ids in batches:
                run_rounds(
                    lambda: nullcontext(connection),
                    run_id,
                    current,
                    mention_ids,
                    observe=examples.observe,
                )
            merges.rollback()
        scorer = {
            group: _interpolate(old, examples.fit(group, old.features) or old)
            for group, old in scorer.items()
        }
    progress("Training the cluster regressor", epochs, epochs)
    return scorer


def _interpolate(old: Regressor, new: Regressor) -> Regressor:
    bias, *weights = (
        round(INTERPOLATION * mine + (1 - INTERPOLATION) * theirs, 6)
        for mine, theirs in zip((old.bias, *old.weights), (new.bias, *new.weights), strict=True)
    )
    return Regressor(bias, old.features, tuple(weights))
