"""The stored terms of documents, and bounded look-ups of the documents near a new one."""

import datetime
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np
from sqlalchemy import Connection, Row

from jcoref.db.copy import copy_rows
from jcoref.db.queries import load_queries
from jcoref.stories.similarity import Profile
from jcoref.stories.terms import CHARACTERS_READ, TERM, Terms, read_terms

KEY_TERMS = 16
DOCUMENTS_PER_TERM = 8
_LAST_DAY = datetime.date.max.toordinal()


def store_terms(connection: Connection, profiles: Sequence[Profile]) -> None:
    """Add documents to the index."""
    packed = ((profile.document_id, profile.terms.tobytes()) for profile in profiles)
    copy_rows(connection, "document_terms", ("document_id", "terms"), packed)
    keys = (
        (term, profile.day or 0, profile.document_id)
        for profile in profiles
        for term in profile.terms["hash"][:KEY_TERMS].tolist()
    )
    copy_rows(connection, "key_terms", ("term", "day", "document_id"), keys)


def forget_terms(connection: Connection, document_ids: Sequence[int]) -> None:
    """Remove documents from the index."""
    connection.execute(load_queries("stories")["forget_terms"], {"document_ids": document_ids})


def load_profiles(connection: Connection, document_ids: Iterable[int]) -> list[Profile]:
    """Read documents' profiles, in order of ID."""
    rows = connection.execute(
        load_queries("stories")["profiles"],
        {"document_ids": list(set(document_ids)), "characters": CHARACTERS_READ},
    )
    return [
        Profile(
            row.document_id,
            read_terms(row.text) if row.terms is None else np.frombuffer(row.terms, TERM),
            row.published_at,
            row.source,
            row.story_id,
            row.copy_of is not None,
        )
        for row in rows
    ]


def latest_terms(connection: Connection, count: int) -> list[Terms]:
    """A sample of what the archive has been taking in lately."""
    packed = connection.scalars(load_queries("stories")["latest_terms"], {"count": count})
    return [np.frombuffer(terms, TERM) for terms in packed]


def key_matches(
    connection: Connection, seekers: Sequence[Profile], *, per_seeker: int
) -> Sequence[Row[Any]]:
    """Find the placed documents that share most key terms with each seeker, the best first."""
    probes = [
        (seeker.document_id, term, seeker.day or _LAST_DAY, 2 * KEY_TERMS - place)
        for seeker in seekers
        for place, term in enumerate(seeker.terms["hash"][:KEY_TERMS].tolist())
    ]
    if not probes:
        return []
    columns = zip(
        ("seeker_ids", "terms", "days", "weights"), zip(*probes, strict=True), strict=True
    )
    return connection.execute(
        load_queries("stories")["key_matches"],
        {name: list(values) for name, values in columns}
        | {"per_term": DOCUMENTS_PER_TERM, "per_seeker": per_seeker},
    ).all()


def members_around(
    connection: Connection,
    moments: Collection[tuple[int, int | None]],
    *,
    each_way: int,
    states: Sequence[str] | None = None,
) -> set[int]:
    """For each story and day, find the story's originals just before and after that day's end."""
    ends = [
        None
        if day is None
        else datetime.datetime.combine(
            datetime.date.fromordinal(day), datetime.time.max, datetime.UTC
        )
        for _, day in moments
    ]
    return set(
        connection.scalars(
            load_queries("stories")["members_around"],
            {
                "story_ids": [story_id for story_id, _ in moments],
                "times": ends,
                "each_way": each_way,
                "states": states and list(states),
            },
        )
    )
