"""The features of Lee's Table 2 that pass evidence between events and entities, as a SQL join."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from jcoref.db.queries import load_queries
from jcoref.resolve.feature_names import SHARED_ROLES

_COLUMNS = {name: column for column, name in enumerate(SHARED_ROLES)}
_MOST_FOR_EACH_MENTION = 4.0


class SharedRoles(NamedTuple):
    """For each pair: its row of `ROLE_FEATURES`, and by feature the clusters that it shares."""

    features: NDArray[np.float64]
    shared: list[dict[str, list[int]] | None]


def shared_roles(
    connection: Connection,
    sides: NDArray[np.intp],
    mention_ids: NDArray[np.int64],
    left: NDArray[np.intp],
    right: NDArray[np.intp],
) -> SharedRoles:
    """Find what pairs of sides have in common, going by the clusters in the database now.

    `sides` says which side, counted from 0, each of `mention_ids` is on.
    """
    rows = connection.execute(
        load_queries("rounds")["shared_roles"],
        {
            "sides": sides.tolist(),
            "mention_ids": mention_ids.tolist(),
            "left": left.tolist(),
            "right": right.tolist(),
        },
    )
    counts = np.zeros((len(left), len(SHARED_ROLES)))
    shared: list[dict[str, list[int]] | None] = [None] * len(left)
    for pair, feature, cluster_ids in rows:
        counts[pair, _COLUMNS[feature]] = len(cluster_ids)
        shared[pair] = (shared[pair] or {}) | {feature: cluster_ids}
    sizes, total = np.bincount(sides), counts.sum(axis=1)
    each = np.minimum(total / np.minimum(sizes[left], sizes[right]), _MOST_FOR_EACH_MENTION)
    return SharedRoles(np.column_stack([counts > 0, total, each]), shared)
