"""Recording a person's judgements, and making the clusters obey them."""

from collections.abc import Collection
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection

from jcoref.db.copy import copy_rows
from jcoref.db.queries import load_queries
from jcoref.history.replay import decide_again, take_apart
from jcoref.history.walking import Walk, cluster_of, members_of
from jcoref.resolve.marks import Judgements
from jcoref.resolve.merge_log import ends
from jcoref.resolve.partition import Partition
from jcoref.resolve.publish import mark_stale

Verdict = Literal["same", "different"]
Sides = tuple[Collection[int], Collection[int]]

# A link's side can be an entity of the whole archive. Any of its mentions binds all of it, so the
# judgement names only those nearest to the link.
MOST_ON_A_LINKED_SIDE = 200


class Origin(NamedTuple):
    """The merge that a judgement rolls back, and who made it and why if that is not its run."""

    merge_id: int | None = None
    actor: str | None = None
    reason: str | None = None


def judge(
    connection: Connection, run_id: int, verdict: Verdict, sides: Sides, origin: Origin
) -> None:
    """Record a judgement and enforce it. The caller publishes."""
    affected = record_judgement(connection, run_id, verdict, sides, origin)
    decide_again(connection, run_id, take_apart(connection, run_id, affected))


def record_judgement(
    connection: Connection, run_id: int, verdict: Verdict, sides: Sides, origin: Origin
) -> list[int]:
    """Record a judgement, and retire those that it contradicts.

    Returns a mention of each story-level cluster that may now hold a merge that cannot stand.
    """
    queries = load_queries("judgements")
    row = {"run_id": run_id, "verdict": verdict} | origin._asdict()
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
    touched = connection.execute(queries["touched_clusters"], wanted).all()
    # The side that a merge kept stays where it is, unless the other side is in its cluster too.
    loosened = [row for row in touched if origin.merge_id is None or 1 in row.sides]
    mark_stale(connection, [row.mention_id for row in loosened])
    return retire_contradicted(connection, run_id, [row.cluster_id for row in touched]) + [
        row.mention_id for row in touched if len(row.sides) == 2
    ]


def uphold_links(connection: Connection, run_id: int) -> None:
    """Undo the merges that leave no way to join two mentions which are judged the same.

    Stories are resolved side by side, so the clusters at the two ends of such a link can each take
    in one side of a judgement that says "different".
    """
    apart = connection.execute(load_queries("merges")["judged_same_but_apart"])
    around = Judgements(connection, {row.cluster_id for row in apart})
    if around.contradicted:
        mention_ids = [mention_id for same in around.same for mention_id in same.mention_ids]
        decide_again(connection, run_id, take_apart(connection, run_id, mention_ids))


def retire_contradicted(
    connection: Connection, run_id: int, cluster_ids: Collection[int]
) -> list[int]:
    """End the judgements that say "same", around these clusters, where others rule that out.

    Returns a mention of each cluster in which such a judgement may now be at odds with a merge.
    """
    around = Judgements(connection, cluster_ids)
    dissolved_ids = {unit_id for same in around.same for unit_id in same.unit_ids}
    contradicted = Judgements(connection, dissolved_ids=dissolved_ids).contradicted
    retire_judgements(connection, run_id, contradicted)
    return [mention_id for same in around.same for mention_id in same.mention_ids]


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
    if merge.level == "link":
        members = [one for end in ends(merge) for one in _nearest(connection, end, merge.merge_id)]
    else:
        members = members_of(connection, cluster_of(connection, merge.left_mention_id))
    partition = Partition.of_singletons(members)
    earlier = {"mention_ids": members, "merge_id": merge.merge_id, "run_id": merge.run_id}
    for one, other, level in connection.execute(queries["merges_before"], earlier):
        if other in partition and level in ("story", merge.level):
            # A path through a merge that has been undone since must not close the gap.
            joined = {partition.cluster_of(one), partition.cluster_of(other)}
            if joined != {partition.cluster_of(end) for end in ends(merge)}:
                partition.join(one, other, level)
    most = MOST_ON_A_LINKED_SIDE if merge.level == "link" else None
    left, right = (
        [one for one in dict.fromkeys([end, *members]) if partition.cluster_of(one) == side][:most]
        for end in ends(merge)
        for side in [partition.cluster_of(end)]
    )
    return left, right


def _nearest(connection: Connection, mention_id: int, merge_id: int) -> list[int]:
    """The mentions of whole clusters, from this one's outwards along the links before a merge."""
    walk = Walk(connection, mention_id, before=merge_id)
    members: list[int] = []
    while walk.waiting and len(members) < MOST_ON_A_LINKED_SIDE:
        members += walk.step()
    return members
