"""Links across stories. Each cluster proposes at most one, so no link joins two names."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from sqlalchemy import Connection

from jcoref.db.copy import copy_rows
from jcoref.db.queries import load_queries
from jcoref.resolve.names.anchors import choose_anchors, named_clusters
from jcoref.resolve.names.choice import Name
from jcoref.resolve.names.listed import listed_mentions
from jcoref.resolve.names.namesakes import LATEST, Anchor, Bearer, find_bearer

# The most anchors that define the bearers of one name. Later namesakes are found while recent.
_DEFINING = 200

# The bearers of each name key, by their chain. One that is new has its anchor's ID, negated.
Bearers: TypeAlias = dict[int, dict[int, Bearer]]


class Link(NamedTuple):
    """Two mentions that bear one name. `other_id` is the earliest anchor of its bearer."""

    mention_id: int
    other_id: int
    rule: str


def propose_links(connection: Connection, cluster_ids: Iterable[int]) -> list[Link]:
    """Anchor the story-level clusters that changed, and say which entity each one continues.

    A cluster that has a link already proposes another only when the user's list demands it.
    """
    ids = [int(cluster_id) for cluster_id in cluster_ids]
    queries = load_queries("names")
    connection.execute(queries["drop_anchors"], {"cluster_ids": ids})
    clusters = named_clusters(connection, ids)
    rows = connection.execute(queries["link_ends"], {"cluster_ids": [*clusters]})
    ends = {row.cluster_id: row for row in rows}
    anchors = choose_anchors(connection, clusters, {k: row.mention_id for k, row in ends.items()})
    bearers = _known_bearers(connection, {anchor.name_key for anchor in anchors.values()})

    links = []
    for cluster_id in sorted(anchors, key=lambda key: (key not in ends, anchors[key].mention_id)):
        anchor = anchors[cluster_id]
        namesakes = bearers.setdefault(anchor.name_key, {})
        chain_id = ends[cluster_id].chain_id if cluster_id in ends else -anchor.mention_id
        bearer = namesakes.get(chain_id)
        if cluster_id not in ends or anchor.listed:
            found = find_bearer(anchor, list(namesakes.values()))
            if found and found is not bearer:
                rule = "listed_name" if anchor.listed else "same_name"
                links.append(Link(anchor.mention_id, found.first_id, rule))
                bearer = found
        if bearer is None:
            bearer = namesakes[chain_id] = Bearer(anchor.mention_id)
        anchor.defining = anchor.mention_id <= bearer.first_id or bearer.learns_from(anchor)
        bearer.add(anchor)
    _store(connection, list(anchors.values()))
    return links


def linked_names(connection: Connection, cluster_ids: Iterable[int]) -> dict[int, int]:
    """A key for each of these clusters that stands for an entity of the whole archive.

    To merge two clusters with different keys would join two such entities. The key is that of
    the cluster's entry in the user's list, else the chain that its automatic link put it in,
    which also keeps two linked namesakes apart.
    """
    ids = [int(cluster_id) for cluster_id in cluster_ids]
    queries = load_queries("names")
    keys = {key: min(held.values()) for key, held in listed_mentions(connection, ids).items()}
    for query in ("link_ends", "listed_clusters"):
        rows = connection.execute(queries[query], {"cluster_ids": ids})
        keys |= {row.cluster_id: row[-1] for row in rows}
    return keys


def _known_bearers(connection: Connection, name_keys: set[int]) -> Bearers:
    bearers: Bearers = {}
    parameters = {"name_keys": [*name_keys], "defining": _DEFINING, "latest": LATEST}
    for row in connection.execute(load_queries("names")["known_anchors"], parameters):
        namesakes = bearers.setdefault(row.name_key, {})
        bearer = namesakes.setdefault(row.chain_id or -row.mention_id, Bearer(row.mention_id))
        bearer.add(
            Anchor(
                mention_id=row.mention_id,
                name=Name.tagged(row.name, row.name_type),
                name_key=row.name_key,
                sense_key=row.sense_key,
                callings=frozenset(row.callings),
                context=frozenset(row.context),
            )
        )
    return bearers


def _store(connection: Connection, anchors: Sequence[Anchor]) -> None:
    plain = ("mention_id", "name_key", "sense_key", "listed", "defining")
    rows = (
        [*(getattr(a, column) for column in plain), sorted(a.callings), sorted(a.context)]
        for a in anchors
    )
    copy_rows(connection, "name_anchors", (*plain, "callings", "context"), rows)
