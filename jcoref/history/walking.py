"""Walking through a chain from one story-level cluster to the next: a chain can be huge."""

from collections import deque
from typing import Any

from sqlalchemy import Connection

from jcoref.db.queries import load_queries


def cluster_of(connection: Connection, mention_id: int) -> int:
    """A live mention's story-level cluster."""
    query = load_queries("publish")["clusters_of"]
    return connection.execute(query, {"mention_ids": [mention_id]}).scalar_one()


def members_of(connection: Connection, cluster_id: int) -> list[int]:
    return list(connection.scalars(load_queries("replay")["members"], {"cluster_id": cluster_id}))


def links_from(connection: Connection, mention_ids: list[int]) -> list[Any]:
    """The live links at these mentions, oldest first: `near_id`, `far_id` and `far_cluster_id`."""
    query = load_queries("publish")["links_from"]
    links = connection.execute(query, {"mention_ids": mention_ids})
    return [link for link in links if link.far_cluster_id is not None]


class Walk:
    """The clusters that links lead to from a mention's, the nearest first."""

    def __init__(self, connection: Connection, mention_id: int, before: int | None = None) -> None:
        """With `before`, only the links older than that merge are followed."""
        self._connection, self._before = connection, before
        self.waiting = deque([cluster_of(connection, mention_id)])
        self.reached_by: dict[int, Any] = dict.fromkeys(self.waiting)  # A link and its cluster.

    def step(self) -> list[int]:
        """Follow the links of the next cluster that waits, and return its mentions."""
        cluster_id = self.waiting.popleft()
        members = members_of(self._connection, cluster_id)
        for link in links_from(self._connection, members):
            in_time = self._before is None or link.merge_id < self._before
            if in_time and link.far_cluster_id not in self.reached_by:
                self.reached_by[link.far_cluster_id] = link, cluster_id
                self.waiting.append(link.far_cluster_id)
        return members

    def way_back(self, cluster_id: int) -> list[Any]:
        """The links between a cluster that was reached and the start."""
        links = []
        while reached := self.reached_by[cluster_id]:
            link, cluster_id = reached
            links.append(link)
        return links


def links_between(connection: Connection, one_id: int, other_id: int) -> list[Any]:
    """The links that lead from one mention's cluster to the other's, sought from both ends."""
    one, other = Walk(connection, one_id), Walk(connection, other_id)
    while not (met := one.reached_by.keys() & other.reached_by.keys()):
        if not (one.waiting and other.waiting):
            return []
        min(one, other, key=lambda walk: len(walk.reached_by)).step()
    return one.way_back(min(met)) + other.way_back(min(met))
