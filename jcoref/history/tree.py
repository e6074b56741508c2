"""A cluster's merge tree, read only as far as it is asked for."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from sqlalchemy import Connection

from jcoref.db.queries import load_queries
from jcoref.history.walking import cluster_of, links_from, members_of
from jcoref.resolve.partition import Partition


class _Branch(NamedTuple):
    """A merge in a story has a `size` and the branches `below`; a link has a cluster to look up."""

    merge_id: int
    size: int | None = None
    below: "tuple[_Branch, ...]" = ()
    cluster_id: int | None = None


def tree_page(
    connection: Connection, chain_id: int, *, depth: int | None, limit: int | None, offset: int
) -> list[dict[str, Any]]:
    stop = None if limit is None else offset + limit
    page = list(islice(_depth_first(connection, chain_id, depth), offset, stop))
    wanted = {
        f"{name}s": [getattr(branch, name) for _, branch in page]
        for name in ("merge_id", "size", "cluster_id")
    }
    rows = connection.execute(load_queries("audit")["tree_rows"], wanted)
    return [{"depth": level} | row._asdict() for (level, _), row in zip(page, rows, strict=True)]


def _depth_first(
    connection: Connection, chain_id: int, depth: int | None
) -> Iterator[tuple[int, _Branch]]:
    root_id = cluster_of(connection, chain_id)
    clusters, links = {root_id}, set()

    def branches(cluster_id: int) -> list[_Branch]:
        """The oldest first, and the links last."""
        found = _story_branches(connection, cluster_id)
        for link in links_from(connection, members_of(connection, cluster_id)):
            if link.merge_id not in links:
                # A link to a cluster that is in the tree already brings in nothing.
                far_id = None if link.far_cluster_id in clusters else link.far_cluster_id
                found.append(_Branch(link.merge_id, cluster_id=far_id))
                links.add(link.merge_id)
                clusters.add(link.far_cluster_id)
        return found

    stack = [(0, branch) for branch in branches(root_id)]
    while stack:
        level, branch = stack.pop()
        yield level, branch
        if depth is None or level + 1 < depth:
            below = branches(branch.cluster_id) if branch.cluster_id else branch.below
            stack += [(level + 1, one) for one in below]


def _story_branches(connection: Connection, cluster_id: int) -> list[_Branch]:
    query = load_queries("audit")["merges_around"]
    merges = connection.execute(query, {"mention_ids": [cluster_id]}).all()
    partition = Partition.of_singletons({end for _, *ends in merges for end in ends})
    made_by: dict[int, list[_Branch]] = defaultdict(list)
    for merge_id, *ends in merges:
        kept_id, absorbed_id = sorted(map(partition.cluster_of, ends))
        size = len(partition.members(absorbed_id))
        made_by[kept_id].append(_Branch(merge_id, size, tuple(made_by.pop(absorbed_id, ()))))
        partition.join(kept_id, absorbed_id, "logged")
    return made_by[cluster_id]
