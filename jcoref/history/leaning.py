"""The merges that leaned on a cluster: an event merged because its participants were, or back."""

from collections import Counter
from collections.abc import Mapping
from functools import cache, partial
from typing import Any

from sqlalchemy import Connection

from jcoref.db.queries import fetch_rows, load_queries
from jcoref.resolve.feature_names import ROLE_FEATURES
from jcoref.resolve.merge_log import ends
from jcoref.resolve.model import MERGE_BAR, stored_rules
from jcoref.resolve.partition import Partition


def weakened_merges(
    connection: Connection, run_id: int, pools: Mapping[int, int], *, after_merge_id: int
) -> list[Any]:
    """Score again the merges of earlier runs that cited clusters which have since been split.

    `pools` gives each of their mentions' former cluster. Each merge keeps its two sides and its
    other features as they were, and gets its role features from the clusters as they are now.
    Returns those that lost a share and fall under the bar.
    """
    queries, wanted = load_queries("replay"), {"mention_ids": _parted(connection, pools)}
    beside = set(connection.scalars(queries["role_neighbours"], wanted))
    members = connection.scalars(queries["cluster_mates"], {"mention_ids": list(beside)}).all()
    partition = Partition.of_singletons(members)
    leaning = []
    sides: list[list[int]] = []
    for merge in fetch_rows(connection, queries["story_merges"], {"mention_ids": members}):
        pair = [partition.members(end) for end in ends(merge)]
        cited = merge.merge_id > after_merge_id and not pools.keys().isdisjoint(_cited(merge))
        if cited and merge.run_id != run_id and not all(map(beside.isdisjoint, pair)):
            leaning.append(merge)
            sides += map(list, pair)
        partition.join(*ends(merge), merge.rule)
    return _under_the_bar(connection, leaning, sides) if leaning else []


def _parted(connection: Connection, pools: Mapping[int, int]) -> list[int]:
    """The mentions outside the largest piece of their former cluster. Only they can end a share."""
    places = connection.execute(load_queries("publish")["places"], {"mention_ids": list(pools)})
    pieces = {row.mention_id: (pools[row.mention_id], row.cluster_id) for row in places}
    largest = dict(piece for piece, _ in reversed(Counter(pieces.values()).most_common()))
    return [one for one, pool in pools.items() if pieces.get(one) != (pool, largest.get(pool))]


def _under_the_bar(connection: Connection, leaning: list[Any], sides: list[list[int]]) -> list[Any]:
    import numpy as np  # Slow to load, and most corrections end before this.

    from jcoref.resolve.graph import cluster_members
    from jcoref.resolve.role_features import shared_roles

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
        score = regressor.bias + np.dot(regressor.weights, [values[f] for f in regressor.features])
        before, now = merge.evidence["shared"], shared or {}
        if score <= MERGE_BAR and any(
            len(now.get(role, ())) < len(before[role]) for role in before
        ):
            weak.append(merge)
    return weak


def _cited(merge: Any) -> set[int]:
    return set().union(*(merge.evidence or {}).get("shared", {}).values())
