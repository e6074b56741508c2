"""The merges that leaned on a cluster: an event merged because its participants were, or back."""

from collections.abc import Collection
from functools import cache, partial
from typing import Any

import numpy as np
from sqlalchemy import Connection

from jcoref.db.queries import load_queries
from jcoref.resolve.feature_names import ROLE_FEATURES
from jcoref.resolve.graph import cluster_members
from jcoref.resolve.merge_log import ends
from jcoref.resolve.model import MERGE_BAR, stored_rules
from jcoref.resolve.partition import Partition
from jcoref.resolve.role_features import shared_roles


def weakened_merges(
    connection: Connection, run_id: int, split_ids: Collection[int], *, after_merge_id: int
) -> list[Any]:
    """Score again the merges of earlier runs that cited these mentions' former clusters.

    Each keeps its two sides and its other features as they were, and gets its role features
    from the clusters as they are now. Returns those that lost a share and fall under the bar.
    """
    queries, split = load_queries("replay"), set(split_ids)
    beside = connection.scalars(queries["role_neighbours"], {"mention_ids": list(split)}).all()
    members = connection.scalars(queries["cluster_mates"], {"mention_ids": beside}).all()
    partition = Partition.of_singletons(members)
    leaning, sides = [], []
    for merge in connection.execute(queries["story_merges"], {"mention_ids": members}).all():
        if merge.merge_id > after_merge_id and merge.run_id != run_id and _cited(merge) & split:
            leaning.append(merge)
            sides += [list(partition.members(end)) for end in ends(merge)]
        partition.join(*ends(merge), merge.rule)
    if not leaning:
        return []

    counted = {one.mention_id for one in cluster_members(connection, np.concatenate(sides))}
    sides = [[one for one in side if one in counted] or side for side in sides]
    found = shared_roles(
        connection,
        np.repeat(np.arange(len(sides)), [len(side) for side in sides]),
        np.concatenate(sides),
        np.arange(0, len(sides), 2),
        np.arange(1, len(sides), 2),
    )
    rules = cache(partial(stored_rules, connection))
    weak = []
    for merge, row, shared in zip(leaning, *found, strict=True):
        regressor = rules(merge.model_id).scorer[merge.scorer]
        values = dict(zip(regressor.features, merge.features, strict=True))
        values |= dict(zip(ROLE_FEATURES, row, strict=True))
        score = regressor.bias + np.dot(regressor.weights, [*map(values.get, regressor.features)])
        before, now = merge.evidence["shared"], shared or {}
        if score <= MERGE_BAR and any(
            len(now.get(role, ())) < len(before[role]) for role in before
        ):
            weak.append(merge)
    return weak


def _cited(merge: Any) -> set[int]:
    return set().union(*(merge.evidence or {}).get("shared", {}).values())
