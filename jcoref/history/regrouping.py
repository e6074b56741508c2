"""A person's corrections to stories."""

from collections.abc import Collection
from contextlib import nullcontext

from sqlalchemy import Connection

from jcoref.db.queries import load_queries
from jcoref.history.judging import uphold_links
from jcoref.history.replay import decide_again, take_apart
from jcoref.resolve.model import SHIPPED, load_model, stored_rules
from jcoref.resolve.publish import mark_stale, publish
from jcoref.resolve.stored import live_mentions
from jcoref.stories.assignments import assign

# Of the documents that come into a story from another, this many of the latest are compared anew.
MOVED_DOCUMENTS_PAIRED = 100


def regroup(
    connection: Connection, run_id: int, document_ids: Collection[int], story_id: int | None
) -> list[str]:
    """Move documents, with their originals and copies, into a story or a new one, and publish.

    Returns what the user should be told.
    """
    queries = load_queries("corrections")
    family = connection.execute(queries["families"], {"document_ids": list(document_ids)}).all()
    family_ids = [row.document_id for row in family]
    target_id = assign(connection, run_id, family_ids, story_id, pinned=True)
    arrived = [row for row in family if row.story_id != target_id]
    notes = [f"Story {target_id} takes in {len(arrived)} article{'s' * (len(arrived) != 1)}."]
    row = {
        "story_id": target_id,
        "new": story_id is None,
        "model_ids": [r.model_id for r in family],
    }
    model = connection.execute(queries["story_model"], row).first()

    mention_ids = live_mentions(connection, [row.document_id for row in arrived])
    mark_stale(connection, mention_ids)
    decide_again(connection, run_id, take_apart(connection, run_id, mention_ids))
    paired = [row.document_id for row in arrived if row.state == "resolved"]
    wanted = {"document_ids": paired[-MOVED_DOCUMENTS_PAIRED:]}
    # One former story, all of a piece, has no one new to be compared with.
    if story_id is not None or len({row.story_id for row in arrived}) > 1:
        shipped = model and (SHIPPED / model.name).is_dir() and load_model(model.name)
        if model and shipped and shipped.fingerprint == model.fingerprint:
            from jcoref.resolve.settling import settle_stories

            connection.execute(load_queries("waves")["set_state"], wanted | {"state": "analysed"})
            rules = stored_rules(connection, model.model_id)
            settle_stories(lambda: nullcontext(connection), run_id, shipped, rules, [target_id])
        else:
            connection.execute(load_queries("waves")["set_state"], wanted | {"state": "new"})
            notes.append("Its model is not at hand: the next run compares their mentions with its.")
    uphold_links(connection, run_id)
    links = model is None or model.settings["links"]
    publish(connection, run_id, new_links="anywhere" if links else "nowhere")
    connection.execute(load_queries("waves")["finish"])
    return notes
