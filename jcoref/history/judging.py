"""Recording a person's judgements, and making the clusters obey them."""

from collections.abc import Collection
from typing import Any, Literal

from sqlalchemy import Connection

from jcoref.db.copy import copy_rows
from jcoref.db.queries import load_queries
from jcoref.history.replay import decide_again, take_apart
from jcoref.resolve.marks import Judgements
from jcoref.resolve.merge_log import ends
from jcoref.resolve.partition import Partition
from jcoref.resolve.publish import mark_stale

Verdict = Literal["same", "different"]
Sides = tuple[Collection[int], Collection[int]]


def judge(
    connection: Connection,
    run_id: int,
    verdict: Verdict,
    sides: Sides,
    *,
    merge_id: int | None = None,
) -> None:
    """Record a judgement and enforce it. The caller publishes."""
    affected = record_judgement(connection, run_id, verdict, sides, merge_id=merge_id)
    decide_again(connection, run_id, take_apart(connection, run_id, affected))


def record_judgement(
    connection: Connection,
    run_id: int,
    verdict: Verdict,
    sides: Sides,
    *,
    merge_id: int | None = None,
) -> list[int]:
    """Record a judgement, and retire those that it contradicts.

    Returns a mention of each story-level cluster that may now hold a merge that cannot stand.
    """
    queries = load_queries("judgements")
    row = {"run_id": run_id, "verdict": verdict, "merge_id": merge_id}
    judgement_id = connection.execute(queries["add"], row).scalar_one()
    rows = (
        (judgement_id, side, one) for side, mention_ids in enumerate(sides) for one in mention_ids
    )
    copy_rows(connection, "judged_mentions", ("judgement_id", "side", "mention_id"), rows)
    wanted = {"judgement_id": judgement_id}
    if verdict == "same":
        retire_judgements(
            connection, run_id, connection.scalars(queries["in_the_way"], wanted).all()
        )
    affected = list(connection.scalars(queries["on_both_sides"], wanted))
    same_ids = connection.scalars(queries["mentions_judged_same"]).all()
    affected += retire_judgements(connection, run_id, Judgements(connection, same_ids).contradicted)
    mark_stale(connection, connection.scalars(queries["one_in_each_chain"], wanted).all())
    return affected


def retire_judgements(
    connection: Connection, run_id: int, judgement_ids: Collection[int]
) -> list[int]:
    """End judgements. Returns the mentions that were held together by them."""
    row = {"run_id": run_id, "judgement_ids": list(judgement_ids)}
    mention_ids = list(connection.scalars(load_queries("judgements")["retire"], row))
    mark_stale(connection, mention_ids)
    return mention_ids


def sides_of(connection: Connection, merge: Any) -> Sides:
    """The live mentions of a merge's two clusters, as they stood just before it."""
    queries = load_queries("judgements")
    wanted = {"mention_id": merge.left_mention_id, "linked": merge.level == "link"}
    members = connection.scalars(queries["members"], wanted).all()
    partition = Partition.of_singletons(members)
    earlier = {"mention_ids": members, "merge_id": merge.merge_id, "run_id": merge.run_id}
    for one, other, level in connection.execute(queries["merges_before"], earlier):
        if other in partition and level in ("story", merge.level):
            # A path through a merge that has been undone since must not close the gap.
            joined = {partition.cluster_of(one), partition.cluster_of(other)}
            if joined != {partition.cluster_of(end) for end in ends(merge)}:
                partition.join(one, other, level)
    return partition.members(merge.left_mention_id), partition.members(merge.right_mention_id)
