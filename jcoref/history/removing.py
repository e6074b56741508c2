"""Taking documents out: a retraction, and the pruning of old stories."""

from collections.abc import Sequence

from sqlalchemy import Connection

from jcoref.db.queries import load_queries
from jcoref.history.replay import decide_again, hand_over_twins, retire_mentions
from jcoref.ingest.copies import hand_over
from jcoref.ingest.withdrawal import withdraw
from jcoref.resolve.publish import mark_stale, publish
from jcoref.resolve.stored import forget, live_mentions
from jcoref.stories.assignments import unassign

_PARTS = ("candidates", "arguments", "constructs", "vectors", "near_misses")


def retract_document(
    connection: Connection, run_id: int, document_id: int, *, purge: bool
) -> list[int]:
    """Remove a document's mentions and decide again what rested on them. Returns its copies."""
    loose = retire_mentions(connection, run_id, live_mentions(connection, [document_id]))
    copy_ids = withdraw(connection, run_id, document_id, purge=purge)
    unassign(connection, run_id, [document_id])
    if purge:
        forget(connection, [document_id], *_PARTS)
        connection.execute(load_queries("removal")["purge_mentions"], {"document_id": document_id})
    mark_stale(connection, live_mentions(connection, copy_ids))  # Their sources count anew.
    decide_again(connection, run_id, loose)
    publish(connection, run_id, new_links="within_chains")
    return copy_ids


def delete_documents(connection: Connection, run_id: int, document_ids: Sequence[int]) -> None:
    """Delete whole stories' documents with their history. Their entities elsewhere stay linked."""
    queries = load_queries("removal")
    wanted = {"run_id": run_id, "document_ids": list(document_ids)}
    mention_ids = live_mentions(connection, document_ids)
    mark_stale(connection, mention_ids)
    connection.execute(load_queries("replay")["retire"], wanted | {"mention_ids": mention_ids})
    hand_over_twins(connection, mention_ids)
    for original_id in connection.scalars(queries["leave_originals"], wanted).all():
        mark_stale(connection, live_mentions(connection, hand_over(connection, original_id)))
    publish(connection, run_id, new_links="within_chains")
    forget(connection, document_ids, *_PARTS)
    for step in ("delete_history", "delete_documents", "retire_one_sided"):
        connection.execute(queries[step], wanted)
