"""Showing users what a run has decided: links across stories, and the clusters they make.

A *chain* is a cluster at the linked level: story-level clusters joined by links. Chains are only
ever added to here, at a cost that does not depend on their size, unless one is *broken*: then it
is put together again from its clusters and its links.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection

from jcoref.db.copy import copy_rows
from jcoref.db.queries import fetch_rows, load_queries
from jcoref.resolve.breakage import Breakage, find_breakage
from jcoref.resolve.marks import Judgements
from jcoref.resolve.merge_log import ends, grounds, record_merges, undo_merges
from jcoref.resolve.names import propose_links
from jcoref.resolve.partition import Partition
from jcoref.resolve.summaries import refresh_summaries


class _Link(NamedTuple):
    """Two mentions to be joined, with further fields of `Merge`. `logged` is its live merge."""

    ends: tuple[int, int]
    grounds: dict[str, Any]
    logged: Any = None


@dataclass
class _Chains:
    """The outcome of joining clusters by their links."""

    partition: Partition
    pieces: set[tuple[int, int | None]]  # Each cluster, with a chain that it had mentions in.
    undone: list[Any]


def publish(
    connection: Connection,
    run_id: int,
    *,
    new_links: Literal["anywhere", "within_chains", "nowhere"],
    restored: Sequence[Any] = (),
) -> None:
    """Publish every cluster that holds a mention of the wave's documents, or a stale mention.

    `new_links` says where names may make links. `restored` are logged links to make again.
    """
    queries = load_queries("publish")
    stale = connection.execute(queries["stale"]).all()
    changed = fetch_rows(connection, queries["changed_clusters"], {"stale_ids": _firsts(stale)})
    pieces = {(row.cluster_id, row.chain_id) for row in changed}
    breakage = find_breakage(connection, stale, changed)
    links = [_Link(ends(merge), grounds(merge)) for merge in restored]
    chains = _join(connection, pieces, breakage, links)
    orphans = connection.scalars(
        queries["clusters_of"], {"mention_ids": [e for link in chains.undone for e in ends(link)]}
    )
    cluster_ids = sorted({row.cluster_id for row in changed}.union(orphans))
    # A cluster whose only link ended at a retired mention is free to propose another.
    gone = {row.mention_id for row in stale if row.gone}
    undo_merges(connection, run_id, [m.merge_id for m in chains.undone if gone & {*ends(m)}])
    proposed = [
        _Link((link.mention_id, link.other_id), {"rule": link.rule})
        for link in propose_links(connection, cluster_ids)
    ]
    if new_links == "within_chains":
        places = _places(connection, proposed)
        proposed = [one for one in proposed if len({places[end][1] for end in one.ends}) == 1]
    if proposed and new_links != "nowhere":
        chains = _join(connection, pieces, breakage, links + proposed)

    undo_merges(connection, run_id, [link.merge_id for link in chains.undone])
    record_merges(connection, run_id, chains.partition.merges)
    moves = {(old, chains.partition.cluster_of(cluster)) for cluster, old in chains.pieces}
    whole = {old for old, _ in moves if old is not None} - breakage.broken
    renamed = [chain_id for chain_id in whole if chains.partition.cluster_of(chain_id) != chain_id]
    targets = {
        cluster_id: chains.partition.cluster_of(cluster_id)
        for cluster_id, old in chains.pieces
        if old != chains.partition.cluster_of(cluster_id)
    }
    for cluster_id, old in connection.execute(queries["pieces"], {"chain_ids": renamed}):
        targets.setdefault(cluster_id, chains.partition.cluster_of(old))
    connection.execute(
        queries["move_to_chains"],
        {"run_id": run_id, "cluster_ids": list(targets), "chain_ids": list(targets.values())},
    )
    bereaved = {row.chain_id for row in stale if row.gone} - {None}
    changes = ((run_id, *change) for change in _changes(moves, bereaved))
    copy_rows(connection, "changes", ("run_id", "cluster_id", "change"), changes)
    connection.execute(queries["clear_stale"])
    former_ids = {mention_id for row in changed for mention_id in row.published_ids or ()}
    refresh_summaries(
        connection,
        sorted(former_ids.union(_firsts(stale), cluster_ids, targets)),
        sorted(bereaved.union(filter(None, (chain_id for move in moves for chain_id in move)))),
    )


def mark_stale(connection: Connection, mention_ids: Collection[int]) -> None:
    """Have the next `publish` put these mentions' chains together again."""
    connection.execute(load_queries("publish")["mark_stale"], {"mention_ids": list(mention_ids)})


def _join(
    connection: Connection,
    changed: set[tuple[int, int | None]],
    breakage: Breakage,
    new_links: list[_Link],
) -> _Chains:
    """Join clusters into chains: by judgements first, then by the old links, then by the new.

    A chain that would come to break a judgement is added to the broken ones.
    """
    queries, broken, loose = load_queries("publish"), breakage.broken, breakage.loose
    wanted = {"chain_ids": list(broken), "mention_ids": breakage.mention_ids}
    old_links = [
        _Link(ends(merge), grounds(merge), merge)
        for merge in connection.execute(queries["links_in_chains"], wanted)
    ]
    places = _places(connection, [*old_links, *new_links])
    pieces = changed | breakage.holds | set(places.values())
    pieces.update(connection.execute(queries["pieces"], wanted))
    judgements = Judgements(
        connection,
        [cluster_id for cluster_id, chain_id in pieces if chain_id is None],
        chain_ids={chain_id for _, chain_id in pieces if chain_id is not None},
    )
    pieces |= judgements.pieces
    judged = [
        _Link(same.mention_ids, {"rule": "judgement", "evidence": same.evidence})
        for same in reversed(judgements.same)
        if len(set(same.chain_ids)) > 1
        or same.chain_ids[0] in broken
        or same.chain_ids[0] is None
        or not loose.isdisjoint(zip(same.unit_ids, same.chain_ids, strict=True))
    ]
    links = sorted([*old_links, *judged, *new_links], key=lambda link: not _is_judged(link))
    places |= _places(connection, judged)

    whole = {chain_id for _, chain_id in pieces if chain_id is not None} - broken
    cluster_ids = {cluster_id for cluster_id, _ in pieces}
    partition = Partition.of_singletons({*cluster_ids, *whole, *places}, judgements.by_cluster)
    for one, other in [
        *((c, chain) for c, chain in pieces - loose if chain is not None and chain in whole),
        *((c, m) for m, (c, _) in places.items()),
    ]:
        if partition.forbids(one, other):
            at_odds = {partition.cluster_of(one), partition.cluster_of(other)}
            broken |= {chain for chain in whole if partition.cluster_of(chain) in at_odds}
            return _join(connection, changed, breakage, new_links)
        partition.join(one, other, "member")
    partition.merges.clear()

    undone = []
    for link in links:
        stands = all(end in places for end in link.ends) and not partition.forbids(*link.ends)
        stands = stands and (not _is_judged(link) or judgements.hold(link.grounds["evidence"]))
        if link.logged and stands and _as_logged(partition, link.logged):
            if partition.join(*link.ends, "logged"):
                partition.merges.pop()
            continue
        if link.logged:
            undone.append(link.logged)
        if stands:
            partition.join(*link.ends, **link.grounds, level="link")
    return _Chains(partition, pieces, undone)


def _is_judged(link: _Link) -> bool:
    return link.grounds["rule"] == "judgement"


def _as_logged(partition: Partition, merge: Any) -> bool:
    """Whether a link's two mentions are still in the two clusters that the log names."""
    logged = zip((merge.kept_cluster_id, merge.absorbed_cluster_id), ends(merge), strict=True)
    return all(
        cluster_id in partition and partition.cluster_of(cluster_id) == partition.cluster_of(end)
        for cluster_id, end in logged
    )


def _places(connection: Connection, links: Iterable[_Link]) -> dict[int, tuple[int, int | None]]:
    """The cluster and the chain of each live mention that these links name."""
    mention_ids: set[int] = set()
    for link in links:
        mention_ids.update(link.ends)
        if link.logged:
            mention_ids.update((link.logged.kept_cluster_id, link.logged.absorbed_cluster_id))
    rows = connection.execute(load_queries("publish")["places"], {"mention_ids": list(mention_ids)})
    return {mention_id: (cluster_id, chain_id) for mention_id, cluster_id, chain_id in rows}


def _changes(moves: set[tuple[int | None, int]], bereaved: set[int]) -> Iterator[tuple[int, str]]:
    """Name what happened to each chain, given where the mentions of each old one went."""
    sources, targets = defaultdict(set), defaultdict(set)
    for old, new in moves:
        sources[new].add(old)
        targets[old].add(new)
    for chain_id in sorted({*sources, *filter(None, targets), *bereaved}):
        if chain_id not in sources:
            yield chain_id, "merged" if chain_id in targets else "removed"
        elif chain_id not in targets:
            yield chain_id, "made"
        else:
            if targets[chain_id] != {chain_id}:
                yield chain_id, "split"
            if chain_id in bereaved:
                yield chain_id, "shrunk"
            if sources[chain_id] != {chain_id}:
                yield chain_id, "grown"


def _firsts(rows: Iterable[Any]) -> list[int]:
    return [row[0] for row in rows]
