"""The mentions and candidates that a series of rounds works on, loaded once."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from jcoref.db.queries import load_queries
from jcoref.resolve.model import Settings


@dataclass
class Graph:
    """Whole clusters, and the links between their mentions, which are named by their place."""

    mentions: Sequence[Any]
    mention_ids: NDArray[np.int64]
    links: NDArray[np.intp]  # Two places a row, in the order of mention IDs.
    affinities: NDArray[np.float64]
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

    With `pools`, only mentions that it maps to the same value are linked.
    """
    queries = load_queries("rounds")

    def select(query: str, ids: Collection[int]) -> Sequence[Any]:
        return connection.execute(queries[query], {"mention_ids": list(ids)}).all()

    all_pairs = settings.candidates == "all"
    reached = mention_ids
    if pools is None:
        reach = "story_mates" if all_pairs else "candidate_ends"
        reached = [mention_id for (mention_id,) in select(reach, mention_ids)]
    mentions = select("cluster_members", reached)
    loaded = [mention.mention_id for mention in mentions]
    ids = np.array(loaded, dtype=np.int64)

    def places(rows: Sequence[Any]) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
        ends = np.array([row[:2] for row in rows], dtype=np.int64).reshape(-1, 2)
        return np.searchsorted(ids, ends), np.isin(ends, ids).all(axis=1)

    if all_pairs:
        links = _all_pairs(mentions)
        affinities = np.zeros(len(links))
    else:
        rows = select("candidates_from", loaded)
        links, inside = places(rows)
        links, affinities = links[inside], np.array([row.affinity for row in rows])[inside]
    # A candidate outlives its document's stay in a story, so that a move can be undone.
    groups = [(one.story_id, (pools or {}).get(one.mention_id, 0)) for one in mentions]
    group = np.array(groups, dtype=np.int64).reshape(-1, 2)
    together = (group[links[:, 0]] == group[links[:, 1]]).all(axis=1)
    links, affinities = links[together], affinities[together]
    arguments, inside = places(select("arguments_of", loaded))
    fresh = np.isin(ids, list(mention_ids))[links].any(axis=1)
    return Graph(mentions, ids, links, affinities, fresh, arguments[inside])


def _all_pairs(mentions: Sequence[Any]) -> NDArray[np.intp]:
    stories = np.array([mention.story_id for mention in mentions], dtype=np.int64)
    pairs = [np.empty((0, 2), dtype=np.intp)]
    for story_id in np.unique(stories):
        places = np.flatnonzero(stories == story_id)
        pairs.append(places[np.column_stack(np.triu_indices(len(places), 1))])
    return np.concatenate(pairs)
