"""Putting documents into stories and taking them out, with a history that can be undone."""

from collections.abc import Iterable, Mapping

from sqlalchemy import Connection

from jcoref.db.queries import load_queries
from jcoref.stories.index import forget_terms


def start_stories(connection: Connection, run_id: int, count: int) -> list[int]:
    """Make empty stories and return their IDs, lowest first."""
    query = load_queries("stories")["start_stories"]
    return sorted(connection.scalars(query, {"run_id": run_id, "count": count}))


def assign_each(
    connection: Connection, run_id: int, story_of: Mapping[int, int | None], *, pinned: bool = False
) -> None:
    """Give each document its story, or none."""
    connection.execute(
        load_queries("stories")["assign"],
        {
            "run_id": run_id,
            "document_ids": list(story_of),
            "story_ids": list(story_of.values()),
            "pinned": pinned,
        },
    )


def assign(
    connection: Connection,
    run_id: int,
    document_ids: Iterable[int],
    story_id: int | None,
    *,
    pinned: bool = False,
) -> int:
    """Put documents into a story, or with None into a new one, and return its ID.

    `pinned` marks a person's choice: no later run joins the story with those that they left.
    """
    if story_id is None:
        [story_id] = start_stories(connection, run_id, 1)
    assign_each(connection, run_id, dict.fromkeys(document_ids, story_id), pinned=pinned)
    return story_id


def unassign(connection: Connection, run_id: int, document_ids: Iterable[int]) -> None:
    """Take documents out of their stories and forget their terms."""
    nowhere: dict[int, int | None] = dict.fromkeys(document_ids)
    assign_each(connection, run_id, nowhere)
    forget_terms(connection, list(nowhere))


def undo_assignments(connection: Connection, run_id: int, undone_run_id: int) -> list[int]:
    """Put documents back where they were before a run, and return those whose story changed."""
    restored = connection.execute(
        load_queries("stories")["undo_assignments"],
        {"run_id": run_id, "undone_run_id": undone_run_id},
    ).all()
    forget_terms(connection, [row.document_id for row in restored if row.story_id is None])
    return sorted(row.document_id for row in restored)
