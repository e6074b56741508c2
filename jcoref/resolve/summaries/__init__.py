"""The summary of each cluster that the views show, kept in step with the memberships."""

from collections.abc import Iterable, Iterator

from sqlalchemy import Connection

from jcoref.db.queries import load_queries
from jcoref.resolve.summaries.entities import store_entities, store_parts
from jcoref.resolve.summaries.events import store_events

__all__ = ["refresh_summaries"]

_BATCH = 10_000


def refresh_summaries(
    connection: Connection, cluster_ids: Iterable[int], chain_ids: Iterable[int]
) -> None:
    """Summarise again the clusters that changed, once the memberships are up to date.

    `cluster_ids` are the story-level IDs, old and new, of the clusters whose mentions, articles or
    chain changed. `chain_ids` are the same at the linked level. The events that these clusters
    take part in follow, since their labels hold the participants' names.
    """
    queries = load_queries("summaries")
    chains = set(chain_ids)
    stale = chains.union(cluster_ids)
    chain_of = _find_chains(connection, stale)
    chains.update(chain_of.values())
    stale |= chains

    old_labels: dict[int, str | None] = {}
    for batch in _batches(stale):
        connection.execute(queries["drop_parts"], {"ids": batch})
    for batch in _batches(chains):
        old_labels.update(connection.execute(queries["drop_summaries"], {"ids": batch}).all())

    for batch in _batches(part for part, chain in chain_of.items() if part != chain):
        store_parts(connection, batch)
    labels: dict[int, str | None] = {}
    for batch in _batches(chain for chain in chains if chain_of.get(chain, chain) == chain):
        labels.update(store_entities(connection, batch))

    events = {chain for chain, label in labels.items() if label is None}
    renamed = [chain for chain, label in old_labels.items() if labels.get(chain, label) != label]
    parameters = {"ids": list(stale), "renamed_ids": renamed}
    dependents = set(connection.scalars(queries["dependent_events"], parameters)) - {None, *labels}
    for batch in _batches(dependents):
        events.update(connection.scalars(queries["drop_events"], {"ids": batch}))
    for batch in _batches(events):
        store_events(connection, batch)


def _find_chains(connection: Connection, cluster_ids: Iterable[int]) -> dict[int, int]:
    query = load_queries("summaries")["chains_of_clusters"]
    return {
        cluster_id: chain_id
        for batch in _batches(cluster_ids)
        for cluster_id, chain_id in connection.execute(query, {"ids": batch})
    }


def _batches(ids: Iterable[int]) -> Iterator[list[int]]:
    ordered = sorted(ids)
    return (ordered[start : start + _BATCH] for start in range(0, len(ordered), _BATCH))
