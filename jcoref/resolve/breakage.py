"""How much of each chain must be put together again, after clusters in it were taken apart."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection

from jcoref.db.queries import load_queries


@dataclass
class Breakage:
    """What is linked again: the `loose` clusters, each with its chain, and `broken` chains."""

    broken: set[int]
    loose: set[tuple[int, int]]
    holds: set[tuple[int, int]]  # The clusters that the loose ones hung on, with their chains.
    mention_ids: list[int]  # Those of the loose clusters, and those that have been retired.


def find_breakage(connection: Connection, stale: Sequence[Any], changed: Sequence[Any]) -> Breakage:
    """Loosen the clusters that hold a stale mention.

    The rest of their chain stays whole if it keeps its founding mention, and all their links to
    it end in one cluster. So a correction in one story does not cost what the whole chain holds.
    """
    chain_of = {row.mention_id: row.chain_id for row in stale}
    loose = [row for row in changed if not chain_of.keys().isdisjoint(row.published_ids or ())]
    chain_of |= {mention_id: row.chain_id for row in loose for mention_id in row.published_ids}
    links = connection.execute(load_queries("publish")["links_from"], {"mention_ids": [*chain_of]})
    holds = {
        (link.far_cluster_id, chain_of[link.near_id])
        for link in links
        if link.far_id not in chain_of
    }
    count = Counter(chain_id for _, chain_id in holds)
    chains = set(chain_of.values()) - {None}
    broken = {chain_id for chain_id in chains if chain_id in chain_of or count[chain_id] != 1}
    return Breakage(broken, {(row.cluster_id, row.chain_id) for row in loose}, holds, [*chain_of])
