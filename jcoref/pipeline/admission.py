"""Starting a wave: its documents get their stories, and each of these stories the run's model."""

from collections.abc import Sequence

from sqlalchemy import Connection

from jcoref.db.queries import load_queries
from jcoref.history.regrouping import MOVED_DOCUMENTS_PAIRED
from jcoref.history.replay import take_apart
from jcoref.resolve.model import Rules
from jcoref.resolve.publish import mark_stale
from jcoref.resolve.stored import live_mentions
from jcoref.stories.placement import place_documents


def give_stories(
    connection: Connection, run_id: int, rules: Rules, admitted: Sequence[int]
) -> None:
    """Place the admitted documents, and see to the stories that this joins."""
    queries = load_queries("waves")
    connection.execute(queries["restore_pins"], {"run_id": run_id, "document_ids": list(admitted)})
    placed = place_documents(connection, run_id, admitted, method=rules.settings.stories)
    connection.execute(
        queries["after_joins"],
        {
            "absorbed_ids": list(placed.joined),
            "heir_ids": list(placed.joined.values()),
            "model_id": rules.model_id,
            "moved_ids": placed.moved,
            "limit": MOVED_DOCUMENTS_PAIRED,
        },
    )
    mark_stale(connection, live_mentions(connection, placed.moved))


def adopt_stories(connection: Connection, run_id: int, rules: Rules) -> None:
    """Have the wave's stories that another model resolved start again from their texts."""
    queries = load_queries("waves")
    story_ids = connection.scalars(queries["adopt_stories"], {"model_id": rules.model_id}).all()
    document_ids = connection.scalars(queries["readmit"], {"story_ids": list(story_ids)}).all()
    mention_ids = live_mentions(connection, document_ids)
    merge_ids = connection.scalars(
        load_queries("replay")["merges_among"], {"mention_ids": mention_ids}
    )
    take_apart(connection, run_id, mention_ids, undo=set(merge_ids))
