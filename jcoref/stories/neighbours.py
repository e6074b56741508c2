"""The documents of a story with which a new one's mentions are compared."""

from collections.abc import Iterable

import numpy as np
from sqlalchemy import Connection

from jcoref.stories import index
from jcoref.stories.similarity import Likeness

# The states of documents whose mentions are stored and paired already.
PAIRED = ("paired", "settled", "resolved")
CONTEXT_SIZE = 12


def contexts(
    connection: Connection, story_id: int, pending_ids: Iterable[int], *, size: int = CONTEXT_SIZE
) -> dict[int, list[int]]:
    """Give each pending document the `size` most similar originals of its story, the best first.

    They are chosen among the pending documents, the paired ones nearest in time, and the paired
    ones that share its key terms, so the cost does not grow with the story.
    """
    pending = index.load_profiles(connection, pending_ids)
    if not pending:
        return {}
    moments = {(story_id, profile.day) for profile in pending}
    others = index.members_around(connection, moments, each_way=3 * size, states=PAIRED)
    if len(others) >= 3 * size:
        others.update(
            match.document_id
            for match in index.key_matches(connection, pending, per_seeker=3 * size)
            if match.story_id == story_id and match.state in PAIRED
        )
    others.difference_update(profile.document_id for profile in pending)
    profiles = pending + index.load_profiles(connection, others)

    likeness = Likeness(profiles)
    ids = np.array([profile.document_id for profile in profiles])
    originals = np.flatnonzero([not profile.is_copy for profile in profiles])
    nearest = {}
    for row, profile in enumerate(pending):
        rows = originals[originals != row]
        order = np.lexsort((ids[rows], -likeness.of(row)[rows]))
        nearest[profile.document_id] = ids[rows[order[:size]]].tolist()
    return nearest
