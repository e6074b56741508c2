"""Undo, constrain, replay: taking clusters apart and deciding again what was built on a merge."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence, Set
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection

from jcoref.analysis.records import MENTIONS_PER_DOCUMENT
from jcoref.db.queries import fetch_rows, load_queries
from jcoref.history.leaning import weakened_merges
from jcoref.resolve.marks import Judgements, join_judged
from jcoref.resolve.merge_log import ends, grounds, record_merges, undo_merges
from jcoref.resolve.model import Rules, stored_rules
from jcoref.resolve.partition import Partition
from jcoref.resolve.publish import mark_stale

# A score is taken to stand while each of its two sides keeps this share of its mentions.
_SAME_SIDE = 0.9


@dataclass
class Loose:
    """Clusters that were taken apart."""

    pools: dict[int, int] = field(default_factory=dict)  # Each mention's cluster before.
    undone: list[Any] = field(default_factory=list)
    renamed: list[Any] = field(default_factory=list)  # Undone only because a side has a new ID.
    reopened: list[Any] = field(default_factory=list)  # Undone because a scored side has changed.
    severed: list[Any] = field(default_factory=list)  # Undone because one of their mentions left.


def take_apart(
    connection: Connection,
    run_id: int,
    mention_ids: Collection[int],
    *,
    undo: Set[int] = frozenset(),
    leaving: Set[int] = frozenset(),
) -> Loose:
    """In these mentions' clusters, undo the merges that cannot stand and those that rested on them.

    They cannot stand if they are in `undo`, go against the judgements in force, or join two
    stories, or one of the `leaving` mentions and one that stays.
    """
    queries = load_queries("replay")
    members = connection.execute(queries["cluster_mates"], {"mention_ids": list(mention_ids)})
    pools, stories = {}, {}
    for mention_id, cluster_id, story_id in members.all():
        pools[mention_id] = cluster_id
        stories[mention_id] = None if mention_id in leaving else story_id
    judgements = Judgements(connection, dissolved_ids=set(pools.values()))
    allowed = Partition.of_singletons(pools, judgements.by_cluster)
    for same in judgements.same:
        if all(mention_id in allowed for mention_id in same.mention_ids):
            allowed.join(*same.mention_ids, "judgement")

    loose, sizes = Loose(), Counter(list(pools))  # The size of each side when it was merged.
    standing, sound = Partition.of_singletons(pools), Partition.of_singletons(pools)
    merges = fetch_rows(connection, queries["story_merges"], {"mention_ids": list(pools)})
    # The log's order between two stories is that of the workers, and must not decide anything.
    for merge in sorted(merges, key=lambda merge: pools[merge.left_mention_id]):
        pair, logged = ends(merge), (merge.kept_cluster_id, merge.absorbed_cluster_id)
        # A sieve's reason is in its two mentions. A score's is in the two sides.
        shaken = merge.score is not None and any(
            len(sound.members(end)) < _SAME_SIDE * sizes[side]
            for end, side in zip(pair, logged, strict=True)
        )
        sizes[merge.kept_cluster_id] += sizes[merge.absorbed_cluster_id]
        lapsed = merge.rule == "judgement" and not judgements.hold(merge.evidence)
        if merge.merge_id in undo or lapsed or allowed.forbids(*pair):
            pass
        elif stories[merge.left_mention_id] != stories[merge.right_mention_id]:
            loose.severed.append(merge)
        elif shaken:
            allowed.join(*pair, merge.rule)
            loose.reopened.append(merge)
        else:
            allowed.join(*pair, merge.rule)
            sound.join(*pair, merge.rule)
            if tuple(map(standing.cluster_of, pair)) == logged:
                standing.join(*pair, merge.rule)
                continue
            loose.renamed.append(merge)
        loose.undone.append(merge)

    broken = {pools[merge.left_mention_id] for merge in loose.undone}
    loose.pools = {mention_id: pool for mention_id, pool in pools.items() if pool in broken}
    undo_merges(connection, run_id, [merge.merge_id for merge in loose.undone])
    mark_stale(connection, loose.pools)
    moved = [one for one, pool in loose.pools.items() if standing.cluster_of(one) != pool]
    connection.execute(
        queries["set_clusters"],
        {"mention_ids": moved, "cluster_ids": [*map(standing.cluster_of, moved)]},
    )
    return loose


def retire_mentions(
    connection: Connection,
    run_id: int,
    mention_ids: Collection[int],
    *,
    undo: Set[int] = frozenset(),
    also: Collection[int] = (),
) -> Loose:
    """Take mentions out of their clusters. Their rows stay, for the history.

    The merges in `undo`, and the clusters of the mentions in `also`, are dealt with in one go.
    """
    queries, leaving = load_queries("replay"), set(mention_ids)
    own = connection.scalars(queries["merges_among"], {"mention_ids": list(leaving)})
    undo = {*undo, *own}
    touched = connection.scalars(queries["merge_ends"], {"merge_ids": list(undo)})
    loose = take_apart(connection, run_id, {*leaving, *touched, *also}, undo=undo, leaving=leaving)
    mark_stale(connection, leaving)
    connection.execute(queries["retire"], {"run_id": run_id, "mention_ids": list(leaving)})
    hand_over_twins(connection, leaving)
    return loose


def hand_over_twins(connection: Connection, retired_ids: Collection[int]) -> None:
    """Put a twin from a copy in the place of each retired mention that has one."""
    wanted = {"mention_ids": list(retired_ids)}
    if heirs := connection.execute(load_queries("replay")["hand_over"], wanted).all():
        from jcoref.resolve.stored_candidates import inherit_candidates

        inherit_candidates(connection, dict(heirs))


def make_again(connection: Connection, run_id: int, merges: Sequence[Any]) -> None:
    """Log undone merges anew, on their old grounds, where they can still be made."""
    wanted = {"mention_ids": [end for merge in merges for end in ends(merge)]}
    rows = connection.execute(load_queries("replay")["whereabouts"], wanted).all()
    stories = {row.mention_id: row.story_id for row in rows}
    judgements = Judgements(connection, {row.cluster_id for row in rows})
    partition = Partition({row.mention_id: row.cluster_id for row in rows}, judgements.by_cluster)
    for merge in merges:
        one, other = map(stories.get, ends(merge))
        lapsed = merge.rule == "judgement" and not judgements.hold(merge.evidence)
        if one is not None and one == other and not lapsed:
            partition.join(*ends(merge), **grounds(merge))
    mark_stale(connection, [end for merge in partition.merges for end in ends(merge)])
    record_merges(connection, run_id, partition.merges)


def decide_again(connection: Connection, run_id: int, loose: Loose) -> None:
    """Let the pieces of each cluster settle, and undo the merges elsewhere that leaned on it.

    Pieces only merge with pieces of their own former cluster, so nothing unrelated changes.
    """
    while True:
        record_merges(connection, run_id, join_judged(connection).merges)
        if not loose.undone:
            return
        make_again(connection, run_id, loose.renamed)
        _settle(connection, run_id, loose)
        first_id = min(merge.merge_id for merge in loose.undone)
        weak = weakened_merges(connection, run_id, loose.pools, after_merge_id=first_id)
        touched = [merge.left_mention_id for merge in weak]
        loose = take_apart(connection, run_id, touched, undo={merge.merge_id for merge in weak})


def _settle(connection: Connection, run_id: int, loose: Loose) -> None:
    open_pools = {loose.pools[merge.left_mention_id] for merge in [*loose.reopened, *loose.severed]}
    if not open_pools:
        return
    from jcoref.resolve.rounds import run_rounds  # With SciPy, which many corrections can skip.

    open_ids = [mention_id for mention_id, pool in loose.pools.items() if pool in open_pools]
    cut_ids = {end for merge in loose.severed for end in ends(merge)}
    rows = connection.execute(load_queries("replay")["whereabouts"], {"mention_ids": open_ids})
    by_story = defaultdict(list)
    for row in rows:
        if row.model_id is not None:  # Or else the next run resolves the story from the start.
            by_story[row.model_id, row.story_id].append(row.mention_id)
    for (model_id, _), mention_ids in sorted(by_story.items()):
        rules = stored_rules(connection, model_id)
        pools = {mention_id: loose.pools[mention_id] for mention_id in mention_ids}
        _apply_sieves(connection, run_id, rules, cut_ids.intersection(mention_ids), pools)
        run_rounds(lambda: nullcontext(connection), run_id, rules, mention_ids, pools=pools)


def _apply_sieves(
    connection: Connection, run_id: int, rules: Rules, cut_ids: Iterable[int], pools: dict[int, int]
) -> None:
    """Mentions that hung on one that has left may match each other."""
    if not (document_ids := {mention_id // MENTIONS_PER_DOCUMENT for mention_id in cut_ids}):
        return
    from jcoref.resolve.rule_steps import join_certain, load_partition
    from jcoref.resolve.stored import load_analyses

    analyses = list(load_analyses(connection, document_ids).values())
    partition = load_partition(connection, analyses, pools=pools)
    join_certain(analyses, document_ids, partition, rules.settings)
    record_merges(connection, run_id, partition.merges)
