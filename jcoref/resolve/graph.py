"""The mentions and candidates that a series of rounds works on, loaded once."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from jcoref.analysis.records import MENTIONS_PER_DOCUMENT
from jcoref.db.queries import fetch_rows, load_queries
from jcoref.resolve.model import Settings
from jcoref.resolve.stored_candidates import candidates_among, candidates_around


@dataclass
class Graph:
    """Clusters, and the links between their mentions, which are named by their place."""

    mentions: Sequence[Any]
    mention_ids: NDArray[np.int64]
    links: NDArray[np.intp]  # Two places a row, in the order of mention IDs.
    affinities: NDArray[np.floating]
    fresh: NDArray[np.bool_]  # Only clusters with a fresh link between them are compared.
    arguments: NDArray[np.intp]  # A predicate's place and its argument's.


def load_graph(
    connection: Connection,
    settings: Settings,
    mention_ids: Collection[int],
    *,
    pools: Mapping[int, int] | None = None,
) -> Graph:
    """Load what is needed to decide about these mentions. Their links are the fresh ones.

    A cluster is known by its mentions in the documents that those links reach, so the cost does
    not grow with the story. With `pools`, only mentions that it maps to the same value are linked.
    """
    queries = load_queries("rounds")

    def select(query: str, ids: NDArray[np.int64]) -> Sequence[Any]:
        return fetch_rows(connection, queries[query], {"mention_ids": ids.tolist()})

    def places(ends: NDArray[np.int64]) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
        found = np.searchsorted(ids, ends)
        return found, (np.append(ids, -1)[found] == ends).all(axis=1)

    all_pairs = settings.candidates == "all"
    reached = own = np.fromiter(mention_ids, np.int64)
    if pools is None and all_pairs:
        reached = np.array(select("story_mates", own), np.int64).ravel()
    elif pools is None:
        ends = candidates_around(connection, _documents(own)).ends
        reached = np.unique(ends[np.isin(ends, own).any(axis=1)])
    mentions = cluster_members(connection, reached)
    ids = np.array([mention.mention_id for mention in mentions], dtype=np.int64)

    affinities: NDArray[np.floating]
    if all_pairs:
        links = _all_pairs(mentions)
        affinities = np.zeros(len(links))
    else:
        ends, affinities = candidates_among(connection, _documents(ids))
        links, inside = places(ends)
        order = np.flatnonzero(inside)[np.argsort(links[inside] @ [len(ids), 1])]
        links, affinities = links[order], affinities[order]
    # A candidate outlives its document's stay in a story, so that a move can be undone.
    groups = [(one.story_id, (pools or {}).get(one.mention_id, 0)) for one in mentions]
    group = np.array(groups, dtype=np.int64).reshape(-1, 2)
    together = (group[links[:, 0]] == group[links[:, 1]]).all(axis=1)
    links, affinities = links[together], affinities[together]
    arguments, inside = places(np.array(select("arguments_of", ids), np.int64).reshape(-1, 2))
    fresh = np.isin(ids, own)[links].any(axis=1)
    return Graph(mentions, ids, links, affinities, fresh, arguments[inside])


def cluster_members(connection: Connection, mention_ids: NDArray[np.int64]) -> Sequence[Any]:
    """The mentions that stand for these mentions' clusters, in these mentions' documents."""
    wanted = {"mention_ids": mention_ids.tolist(), "document_ids": _documents(mention_ids)}
    return fetch_rows(connection, load_queries("rounds")["cluster_members"], wanted)


def _documents(mention_ids: NDArray[np.int64]) -> list[int]:
    return np.unique(mention_ids // MENTIONS_PER_DOCUMENT).tolist()


def _all_pairs(mentions: Sequence[Any]) -> NDArray[np.intp]:
    stories = np.array([mention.story_id for mention in mentions], dtype=np.int64)
    pairs = [np.empty((0, 2), dtype=np.intp)]
    for story_id in np.unique(stories):
        places = np.flatnonzero(stories == story_id)
        pairs.append(places[np.column_stack(np.triu_indices(len(places), 1))])
    return np.concatenate(pairs)
