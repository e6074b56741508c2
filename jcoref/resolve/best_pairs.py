"""Pairs for one best merge at a time, among all the clusters of a story (Lee et al. 2012)."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from jcoref.resolve.feature_names import FEATURES
from jcoref.resolve.model import MERGE_BAR
from jcoref.resolve.pairs import Pairs

_ARGUMENTS = [
    FEATURES.index(f"same_{role}") for role in ("arg0", "arg1", "arg2", "time", "location")
]


class BestPairs(Pairs):
    """After the first round, only the rows that a merge changed and those over the bar.

    No other pair can be the best, so the merges are the same, and few pairs are scored again.
    """

    def refresh(self, connection: Connection) -> None:
        """Two clusters of "say" are no pair unless they share an argument (footnote 1)."""
        super().refresh(connection)
        says = np.zeros(len(self.cluster_ids), dtype=bool)
        says[self.clusters[self._says]] = True
        apart = says[self.left] & says[self.right] & ~self.features[:, _ARGUMENTS].any(axis=1)
        self.scores[apart] = 0
        self.changed &= ~apart

    @cached_property
    def _says(self) -> NDArray[np.bool_]:
        return np.array([mention.lemma == "say" for mention in self.graph.mentions], dtype=bool)

    def _gather_links(self) -> NDArray[np.float64]:
        if len(self._keys):
            left, right = self.graph.links.T

            def between(one: NDArray[np.bool_], other: NDArray[np.bool_]) -> NDArray[np.bool_]:
                return one[self.clusters][left] & other[self.clusters][right]

            in_play = ~between(~self._grown, ~self._grown)
            in_play |= between(self._beside_absorbed, self._beside_grown)
            in_play |= between(self._beside_grown, self._beside_absorbed)
            ends = np.sort(self.clusters[self.graph.links[self._links]], axis=1)
            keys = ends[:, 0] * len(self.cluster_ids) + ends[:, 1]
            in_play[self._links[np.isin(keys, self._keys[self.scores > MERGE_BAR])]] = True
            self._links = np.flatnonzero(in_play)
        return super()._gather_links()
