"""Joint merge rounds: Lee et al. 2012, Algorithm 1, steps 7 to 9, many merges at a time."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager
from typing import TypeAlias

import numpy as np
from sqlalchemy import Connection

from jcoref.db.queries import load_queries
from jcoref.resolve.best_pairs import BestPairs
from jcoref.resolve.graph import Graph, load_graph
from jcoref.resolve.marks import automatic_marks
from jcoref.resolve.merge_log import record_merges
from jcoref.resolve.model import MERGE_BAR, Rules
from jcoref.resolve.names.identity import identity_marks
from jcoref.resolve.pairs import Pairs
from jcoref.resolve.partition import Partition

Begin: TypeAlias = Callable[[], AbstractContextManager[Connection]]
Observer: TypeAlias = Callable[[Pairs], None]

# A round merges down to the highest of these bars that its story's best pair clears. So what a
# round does follows from the database alone, and an interrupted run can go on where it stopped.
_BARS = np.array([MERGE_BAR, 0.6, 0.7, 0.8, 0.9])
_TIE = 0.03
_NEAR_MISS = 0.4


def run_rounds(
    begin: Begin,
    run_id: int,
    rules: Rules,
    mention_ids: Collection[int],
    *,
    pools: Mapping[int, int] | None = None,
    observe: Observer | None = None,
) -> int:
    """Merge the clusters around these mentions until no pair is worth it, and count the merges.

    Each round is one `begin()`. `observe` sees the scored pairs before each round's merges.
    """
    if rules.settings.merging == "none":
        return 0
    with begin() as connection:
        graph = load_graph(connection, rules.settings, mention_ids, pools=pools)
        if not len(graph.links):
            return 0
        clusters = {mention.mention_id: mention.cluster_id for mention in graph.mentions}
        marks = automatic_marks(connection, clusters, graph.mentions)
        if not rules.settings.from_papers:
            for cluster_id, held in identity_marks(clusters, graph.mentions).items():
                marks[cluster_id] |= held
        partition = Partition(clusters, marks)
        if rules.settings.merging == "closure":
            _close(graph, partition, rules)
            return record_merges(connection, run_id, partition.merges)
    pairs = (BestPairs if rules.settings.merging == "best" else Pairs)(graph, rules)
    for number in itertools.count(1):
        made = len(partition.merges)
        with begin() as connection:
            pairs.refresh(connection)
            if observe:
                observe(pairs)
            for row in _chosen(pairs, partition):
                link = pairs.strongest_link(row)
                partition.join(*link, "score", round=number, **pairs.evidence(row))
            if not record_merges(connection, run_id, partition.merges[made:]):
                _note_near_misses(connection, pairs)
                break
        pairs.absorb(partition.merges[made:])
    return len(partition.merges)


def _chosen(pairs: Pairs, partition: Partition) -> Iterator[int]:
    """The rows to merge in this round, best first: each other's best among those still free.

    A cluster with many equally good partners takes them all at once, if they are no larger than
    it and none of them has been found to differ from another.
    """
    rows = np.flatnonzero(pairs.scores > MERGE_BAR)
    rows = rows[np.argsort(-pairs.scores[rows], kind="stable")]
    floors = _BARS[np.searchsorted(_BARS, pairs.scores[rows]) - 1]
    one_at_a_time = pairs.rules.settings.merging == "best"
    bars: dict[int, float] = {}
    best: dict[int, float] = {}  # For each cluster that merges in this round, its best score.
    taken: dict[int, list[int]] = defaultdict(list)
    for row, floor, score, left, right in zip(
        rows.tolist(),
        floors.tolist(),
        pairs.scores[rows].tolist(),
        pairs.left[rows].tolist(),
        pairs.right[rows].tolist(),
        strict=True,
    ):
        story = pairs.stories[left]
        if score <= bars.get(story, floor) or partition.forbids(*pairs.strongest_link(row)):
            continue
        bars.setdefault(story, np.inf if one_at_a_time else floor)
        hub, spoke = (right, left) if right in best else (left, right)
        if spoke in best:
            continue
        if hub in best and (
            score < best[hub] - _TIE
            or pairs.sizes[spoke] > pairs.sizes[hub]
            or pairs.differs(spoke, taken[hub])
        ):
            continue
        best.setdefault(hub, score)
        best[spoke] = score if hub not in taken else np.inf  # A latecomer takes no one along.
        taken[hub].append(spoke)
        taken[spoke].append(hub)
        yield row


def _note_near_misses(connection: Connection, pairs: Pairs) -> None:
    sizes = pairs.sizes[pairs.left] + pairs.sizes[pairs.right]
    rows = np.flatnonzero((pairs.scores > _NEAR_MISS) & (pairs.scores <= MERGE_BAR) & (sizes > 2))
    links = [pairs.strongest_link(row) for row in rows.tolist()]
    connection.execute(
        load_queries("rounds")["note_near_misses"],
        {
            "left_ids": [left_id for left_id, _ in links],
            "right_ids": [right_id for _, right_id in links],
            "scores": pairs.scores[rows].tolist(),
        },
    )


def _close(graph: Graph, partition: Partition, rules: Rules) -> None:
    """Join every candidate over the bar: the transitive closure of Cybulska and Vossen 2015."""
    for link in np.argsort(-graph.affinities, kind="stable"):
        affinity = float(graph.affinities[link])
        if affinity <= MERGE_BAR:
            break
        one, other = graph.mention_ids[graph.links[link]].tolist()
        partition.join(one, other, "score", round=1, score=affinity, model_id=rules.model_id)
