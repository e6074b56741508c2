"""Rolling back a whole run."""

from typing import Any

from sqlalchemy import Connection

from jcoref.db.queries import fetch_rows, load_queries
from jcoref.errors import JcorefError
from jcoref.history.judging import Origin, record_judgement, retire_contradicted, retire_judgements
from jcoref.history.replay import decide_again, make_again, retire_mentions, take_apart
from jcoref.resolve.merge_log import ends, undo_merges
from jcoref.resolve.names.entries import undo_entries
from jcoref.resolve.partition import Partition
from jcoref.resolve.publish import mark_stale, publish
from jcoref.resolve.stored import live_mentions
from jcoref.stories.assignments import unassign, undo_assignments

# A rollback restores clusters, stories and judgements, and these runs changed something else.
_NOT_UNDONE = ("feeds add", "feeds import", "feeds remove", "granularity")


def undo_run(connection: Connection, run_id: int, target: Any) -> None:
    """Take away what a run added, and bring back what it took away."""
    queries, ids = load_queries("corrections"), {"run_id": run_id, "target_id": target.run_id}
    _require_undoable(connection, target)
    latest = connection.execute(queries["mark_undone"], ids).scalar_one()

    # Documents: back into their former stories, or held.
    reinstated = connection.scalars(queries["reinstate"], ids).all()
    moved = undo_assignments(connection, run_id, target.run_id)
    unassign(connection, run_id, connection.scalars(queries["hold"], ids).all())
    released = connection.scalars(queries["release"], ids).all()
    # What the run added goes.
    made = connection.execute(queries["merges_made"], ids).all()
    added = set(connection.scalars(queries["mentions_added"], ids))
    # A link goes by itself with a mention that leaves, and then its far end is left alone.
    links = [merge for merge in made if merge.level == "link" and added.isdisjoint(ends(merge))]
    undo_merges(connection, run_id, [merge.merge_id for merge in links])
    shaken = retire_judgements(connection, run_id, connection.scalars(queries["judged"], ids).all())
    shaken += live_mentions(connection, moved)
    mark_stale(connection, [*shaken, *(end for merge in links for end in ends(merge))])
    loose = retire_mentions(
        connection,
        run_id,
        added,
        undo={merge.merge_id for merge in made if merge.level == "story"},
        also=shaken,
    )
    if (other_id := connection.scalar(queries["unpublished_run"])) is not None:
        raise JcorefError(
            f"Run {other_id} was interrupted too, so nothing was changed. Roll it back first, or "
            "finish its work with `jcoref resolve`."
        )
    # What it took away comes back.
    revived = connection.scalars(queries["mentions_retired"], ids).all()
    connection.execute(load_queries("replay")["revive"], {"run_id": run_id, "mention_ids": revived})
    mark_stale(connection, revived)
    affected = retire_contradicted(connection, run_id, revived)
    for old in connection.execute(queries["judgements_retired"], ids).all():
        sides = old.left_mention_ids, old.right_mention_ids
        origin = Origin(old.merge_id, old.actor, old.reason)
        affected += record_judgement(connection, run_id, old.verdict, sides, origin)
    lost = set(connection.scalars(queries["mentions_lost"], ids))
    undone = _bridged(fetch_rows(connection, queries["merges_undone"], ids), lost)
    make_again(connection, run_id, [merge for merge in undone if merge.level == "story"])
    connection.execute(queries["restore_models"], ids)
    if released:
        from jcoref.stories.placement import place_documents

        place_documents(connection, run_id, released)  # They have their stories, but no terms.

    if reinstated:
        from jcoref.ingest.copies import find_copies

        copy_ids = find_copies(connection, [], reinstated)
        mark_stale(connection, live_mentions(connection, copy_ids))

    decide_again(connection, run_id, loose)
    decide_again(connection, run_id, take_apart(connection, run_id, affected))
    undo_entries(connection, run_id, target.run_id)
    restored = [merge for merge in undone if merge.level == "link"]
    publish(
        connection, run_id, new_links="nowhere" if latest else "within_chains", restored=restored
    )
    if not target.is_complete:
        connection.execute(queries["close_wave"])


def _require_undoable(connection: Connection, target: Any) -> None:
    if target.undone_by_run_id is not None:
        raise JcorefError(f"Run {target.run_id} was rolled back by run {target.undone_by_run_id}.")
    if target.command in ("prune", "db restore") or target.arguments.get("purge"):
        raise JcorefError(
            f"Run {target.run_id} ({target.command}) cannot be rolled back. "
            "`jcoref db restore` brings back a backup from before it."
        )
    if target.command.startswith(_NOT_UNDONE):
        group = target.command.split()[0]
        raise JcorefError(
            f"Run {target.run_id} ({target.command}) changed no article and no cluster, so there "
            f"is nothing to roll back. `jcoref {group} --help` lists the commands that change it."
        )
    query = load_queries("corrections")["halfway_run"]
    if halfway_id := connection.scalar(query, {"target_id": target.run_id}):
        raise JcorefError(
            f"Run {target.run_id} took back the unfinished run {halfway_id}, and half of a run "
            "cannot be restored. `jcoref resolve --held` takes up its articles."
        )


def _bridged(merges: list[Any], lost: set[int]) -> list[Any]:
    """The same merges, but that an end which an edit took away gives way to one of its cluster."""
    partition = Partition.of_singletons({end for merge in merges for end in ends(merge)})
    bridged = []
    for merge in merges:
        left_id, right_id = (
            min(set(partition.members(end)) - lost, default=end) if end in lost else end
            for end in ends(merge)
        )
        if merge.level == "story":
            partition.join(*ends(merge), merge.rule)
        if (left_id, right_id) != ends(merge):
            unscored = dict.fromkeys(("score", "model_id", "scorer", "features", "evidence"))
            merge = merge._replace(left_mention_id=left_id, right_mention_id=right_id, **unscored)
            merge = merge._replace(rule="restored", round=0)
        bridged.append(merge)
    return bridged
