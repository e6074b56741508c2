"""Writing merges: into the log, and into the clusters."""

import json
from collections.abc import Sequence
from dataclasses import fields
from operator import attrgetter
from typing import Any

from sqlalchemy import Connection

from jcoref.db.copy import copy_rows, number_array
from jcoref.db.queries import load_queries
from jcoref.resolve.partition import Merge

MERGE_COLUMNS = tuple(field.name for field in fields(Merge))
_values = attrgetter(*MERGE_COLUMNS)


def record_merges(connection: Connection, run_id: int, merges: Sequence[Merge]) -> int:
    """Log merges in their order, move the mentions of those within a story, and count them."""
    if not merges:
        return 0
    queries = load_queries("merges")
    if kindless := [merge for merge in merges if merge.kind is None]:
        wanted = {"mention_ids": [end for merge in kindless for end in ends(merge)]}
        events = set(connection.scalars(queries["events_among"], wanted))
        for merge in kindless:
            merge.kind = "entity" if events.isdisjoint(ends(merge)) else "event"
    copy_rows(connection, "merges", ("run_id", *MERGE_COLUMNS), (_row(run_id, m) for m in merges))

    survivors: dict[int, int] = {}
    for merge in reversed(merges):
        if merge.level == "story":
            kept_id = merge.kept_cluster_id
            survivors[merge.absorbed_cluster_id] = survivors.get(kept_id, kept_id)
    connection.execute(
        queries["move_members"],
        {"absorbed_ids": list(survivors), "kept_ids": list(survivors.values())},
    )
    return len(merges)


def undo_merges(connection: Connection, run_id: int, merge_ids: Sequence[int]) -> None:
    """Mark merges as undone. The caller sets the clusters right."""
    connection.execute(load_queries("merges")["undo"], {"run_id": run_id, "merge_ids": merge_ids})


def ends(merge: Any) -> tuple[int, int]:
    """The two mentions of a `Merge`, or of a row of the log."""
    return merge.left_mention_id, merge.right_mention_id


def grounds(merge: Any) -> dict[str, Any]:
    """Why a logged merge was made, as the arguments with which `Partition.join` makes it again."""
    names = ("rule", "kind", "round", "score", "model_id", "scorer", "features", "evidence")
    return {name: getattr(merge, name) for name in names}


def _row(run_id: int, merge: Merge) -> list[object]:
    *plain, features, evidence = _values(merge)
    return [
        run_id,
        *plain,
        None if features is None else number_array(features),
        None if evidence is None else json.dumps(evidence),
    ]
