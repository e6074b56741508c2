"""The pairs of clusters that may merge, with their features and scores."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sqlalchemy import Connection

from jcoref.resolve.feature_names import AFFINITY_FEATURES, FEATURES, ROLE_FEATURES, WORD_FEATURES
from jcoref.resolve.graph import Graph
from jcoref.resolve.model import GROUPS, MERGE_BAR, Rules
from jcoref.resolve.partition import Merge
from jcoref.resolve.role_features import shared_roles
from jcoref.resolve.word_features import WordFeatures

_WORDS = slice(len(AFFINITY_FEATURES), len(AFFINITY_FEATURES) + len(WORD_FEATURES))
_ROLES = slice(_WORDS.stop, _WORDS.stop + len(ROLE_FEATURES))
# A pair whose strongest link is weaker than this is too far under the bar to get role features.
_WORTH_A_JOIN = 0.2


class Pairs:
    """One row for each two clusters with a fresh link between them, in the order of their IDs.

    Clusters are numbered by their place in `cluster_ids`; `clusters` gives each mention's.
    After `refresh`, `changed` marks the rows whose features were computed anew.
    """

    def __init__(self, graph: Graph, rules: Rules) -> None:
        self.graph, self.rules = graph, rules
        mentions = graph.mentions
        self.cluster_ids, first, self.clusters = np.unique(
            np.array([mention.cluster_id for mention in mentions], dtype=np.int64),
            return_index=True,
            return_inverse=True,
        )
        count = len(self.cluster_ids)
        self.stories = np.array([mentions[place].story_id for place in first], dtype=np.int64)
        self._proper = np.array([mention.form == "proper" for mention in mentions], dtype=bool)
        self._events = np.array([mention.kind == "event" for mention in mentions], dtype=bool)
        self._words = WordFeatures(mentions)
        self._links = np.arange(len(graph.links))
        self._keys = np.empty(0, dtype=np.int64)
        self._grown = np.zeros(count, dtype=bool)
        self._beside_absorbed, self._beside_grown = self._grown.copy(), self._grown.copy()
        self.features = np.empty((0, len(FEATURES)))
        self._shared, self._barred = np.empty(0, dtype=object), np.empty(0, dtype=bool)
        self._weights, self._biases = np.zeros((len(GROUPS), len(FEATURES))), np.zeros(len(GROUPS))
        self._columns = {}
        for group, regressor in rules.scorer.items():
            self._columns[group] = [FEATURES.index(name) for name in regressor.features]
            self._weights[GROUPS.index(group), self._columns[group]] = regressor.weights
            self._biases[GROUPS.index(group)] = regressor.bias

    def refresh(self, connection: Connection) -> None:
        """Bring the rows up to date with the merges so far, and score those that changed."""
        old_keys, old_features, old_shared = self._keys, self.features, self._shared
        affinity_features = self._gather_links()
        left, right = self.left, self.right
        known = ~(self._grown[left] | self._grown[right]) & np.isin(self._keys, old_keys)
        rows = np.searchsorted(old_keys, self._keys[known])
        self.features = np.zeros((len(left), len(FEATURES)))
        self._shared = np.full(len(left), None, dtype=object)
        self.features[known], self._shared[known] = old_features[rows], old_shared[rows]
        barred, self._barred = self._barred[rows], np.zeros(len(left), dtype=bool)
        self._barred[known] = barred
        self.features[:, : _WORDS.start] = affinity_features
        if not known.all():
            sides, places, mine, theirs = self._sides(~known)
            shape = (sides.max() + 1, len(self.clusters))
            members = csr_array((np.ones(len(places)), (sides, places)), shape=shape)
            self.features[~known, _WORDS] = self._words.compare(members, mine, theirs)
            if not self.rules.settings.from_papers:
                self._barred[~known] = self._words.named_apart(members, mine, theirs)
        # Two clusters share something new only if one stands beside each side of a merge.
        self.changed = (
            ~known
            | (self._beside_absorbed[left] & self._beside_grown[right])
            | (self._beside_absorbed[right] & self._beside_grown[left])
        )
        joined = self.changed
        if not self.rules.settings.from_papers:
            joined = joined & (self.graph.affinities[self._strongest] >= _WORTH_A_JOIN)
        if joined.any():
            sides, places, mine, theirs = self._sides(joined)
            found = shared_roles(connection, sides, self.graph.mention_ids[places], mine, theirs)
            self.features[joined, _ROLES], self._shared[joined] = found

        events = np.bincount(self.clusters, self._events, len(self.cluster_ids)) > 0
        proper = np.zeros_like(events)
        present, first = np.unique(self.clusters, return_index=True)
        proper[present] = self._proper[first]
        self.groups = np.select(
            [events[left] | events[right], proper[left] & proper[right]], [0, 1], 2
        )
        scores = np.einsum("ij,ij->i", self.features, self._weights[self.groups])
        # Rounded, so that the order in which a sum was taken cannot break a tie.
        self.scores = np.round(scores + self._biases[self.groups], 9) * ~self._barred

    def absorb(self, merges: Iterable[Merge]) -> None:
        """Take note of a round's merges."""
        ends = [(merge.kept_cluster_id, merge.absorbed_cluster_id) for merge in merges]
        places = np.searchsorted(self.cluster_ids, ends)
        target = np.arange(len(self.cluster_ids))
        for kept, absorbed in places[::-1]:
            target[absorbed] = target[kept]
        moved = target[self.clusters] != self.clusters
        self.clusters = target[self.clusters]
        self._grown = np.isin(np.arange(len(target)), self.clusters[moved])
        self._beside_absorbed = self._beside(moved)
        self._beside_grown = self._beside(self._grown[self.clusters])

    def differs(self, cluster: int, others: list[int]) -> bool:
        """Whether a cluster was compared with any of the others and fell short of the bar."""
        keys = np.minimum(cluster, others) * len(self.cluster_ids) + np.maximum(cluster, others)
        rows = np.minimum(np.searchsorted(self._keys, keys), len(self._keys) - 1)
        return bool(((self._keys[rows] == keys) & (self.scores[rows] <= MERGE_BAR)).any())

    def strongest_link(self, row: int) -> tuple[int, int]:
        """The two mentions, one from each cluster, with the highest affinity."""
        one, other = self.graph.mention_ids[self.graph.links[self._strongest[row]]].tolist()
        return one, other

    def evidence(self, row: int) -> dict[str, Any]:
        """Why a pair has its score, as fields of a `Merge`."""
        group, shared = GROUPS[self.groups[row]], self._shared[row]
        return {
            "kind": "event" if group == "event" else "entity",
            "score": float(self.scores[row]),
            "model_id": self.rules.model_id,
            "scorer": group,
            "features": np.round(self.features[row, self._columns[group]], 6).tolist(),
            "evidence": shared and {"shared": shared},
        }

    def _gather_links(self) -> NDArray[np.float64]:
        """Group the links by pair of clusters, and give each pair's `AFFINITY_FEATURES`."""
        graph, count = self.graph, len(self.cluster_ids)
        ends = np.sort(self.clusters[graph.links[self._links]], axis=1)
        apart = ends[:, 0] != ends[:, 1]
        self._links, keys = self._links[apart], (ends[:, 0] * count + ends[:, 1])[apart]
        wanted = np.isin(keys, keys[graph.fresh[self._links]])
        links, keys = self._links[wanted], keys[wanted]
        order = np.lexsort((links, -graph.affinities[links], keys))
        links, keys = links[order], keys[order]
        self._keys, starts, counts = np.unique(keys, return_index=True, return_counts=True)
        self._strongest = links[starts]
        self.left, self.right = np.divmod(self._keys, count)
        self.sizes = np.bincount(self.clusters, minlength=count)

        rows, affinities = np.repeat(np.arange(len(counts)), counts), graph.affinities[links]
        sizes = np.sort([self.sizes[self.left], self.sizes[self.right]], axis=0)
        smaller = np.where(self.sizes[self.left] == sizes[0], self.left, self.right)
        first, second = graph.links[links].T
        in_smaller = np.where(self.clusters[first] == smaller[rows], first, second)
        supported = np.unique(rows * len(self.clusters) + in_smaller) // len(self.clusters)
        found = {
            "affinity_mean": np.bincount(rows, affinities) / counts,
            "affinity_max": affinities[starts],
            "affinity_min": affinities[starts + counts - 1],
            "link_density": counts / sizes.prod(axis=0),
            "link_support": np.bincount(supported) / sizes[0],
            "smaller_size": np.log(sizes[0]),
            "larger_size": np.log(sizes[1]),
        }
        return np.column_stack([found[name] for name in AFFINITY_FEATURES])

    def _sides(self, rows: NDArray[np.bool_]) -> tuple[NDArray[np.intp], ...]:
        """Number the clusters in these rows from 0.

        Returns that number and the place of each of their mentions, and the two numbers of each
        row, the smaller cluster's first: joins and products cost what the first one holds.
        """
        left, right = self.left[rows], self.right[rows]
        swap = self.sizes[left] > self.sizes[right]
        involved = np.union1d(left, right)
        places = np.flatnonzero(np.isin(self.clusters, involved))
        return (
            np.searchsorted(involved, self.clusters[places]),
            places,
            np.searchsorted(involved, np.where(swap, right, left)),
            np.searchsorted(involved, np.where(swap, left, right)),
        )

    def _beside(self, mentions: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Mark the clusters that hold a predicate or an argument of one of the marked mentions."""
        arguments = self.graph.arguments
        beside = np.zeros(len(self.cluster_ids), dtype=bool)
        beside[self.clusters[arguments[:, ::-1][mentions[arguments]]]] = True
        return beside
