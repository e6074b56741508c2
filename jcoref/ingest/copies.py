"""Copies: one text that several outlets ran, perhaps lightly edited."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from datetime import timedelta
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection

from jcoref.db.copy import copy_rows
from jcoref.db.queries import load_queries
from jcoref.ingest.identity import Stored
from jcoref.ingest.likeness import Wording, fingerprint

# A band of boilerplate is in ever more documents, so each leads only to the latest few.
_CANDIDATES_PER_BAND = 5
_COMPARISONS = 5
# Further apart than this, a text that differs at all is a new report on an old pattern.
_EDITED_COPY_WITHIN = timedelta(days=7)


def find_copies(
    connection: Connection, added: Sequence[Stored], edited_ids: Collection[int]
) -> set[int]:
    """Set `copy_of` for new and edited documents and all that they affect; return the copies."""
    queries = load_queries("ingest")
    copies: set[int] = set()
    if edited_ids:
        # An edited document may leave its copies behind, or become the original of later ones.
        texts = connection.execute(queries["texts"], {"ids": list(edited_ids)})
        bands = [band for row in texts for band in fingerprint(row.text)]
        ids = connection.scalars(
            queries["affected_by_edits"],
            {"ids": list(edited_ids), "bands": bands, "per_band": _CANDIDATES_PER_BAND},
        ).all()
        connection.execute(queries["forget_fingerprints"], {"ids": ids})
        copies |= _assign(connection, connection.execute(queries["texts"], {"ids": ids}).all())
    return copies | _assign(connection, added)


def hand_over(connection: Connection, original_id: int) -> list[int]:
    """Put the first copy of a document in its place, and return all its former copies."""
    queries = load_queries("ingest")
    connection.execute(queries["forget_fingerprints"], {"ids": [original_id]})
    copy_ids = sorted(connection.scalars(queries["hand_over"], {"id": original_id}))
    for heir in connection.execute(queries["texts"], {"ids": copy_ids[:1]}).all():
        _remember(connection, [(band, heir.document_id) for band in fingerprint(heir.text)])
    return copy_ids


def _assign(connection: Connection, documents: Sequence[Any]) -> set[int]:
    """Give each document, in the order of their IDs, an earlier original or make it one."""
    if not documents:
        return set()
    queries = load_queries("ingest")
    bands = {
        document.document_id: fingerprint(document.text)
        for document in documents
        if document.given_mentions is None and document.state != "foreign"
    }
    originals = {document.document_id: document for document in documents}
    by_band: dict[int, list[int]] = defaultdict(list)
    wanted = list({band for each in bands.values() for band in each})
    for row in connection.execute(
        queries["originals_by_band"], {"bands": wanted, "per_band": _CANDIDATES_PER_BAND}
    ):
        originals[row.document_id] = row
        for band in row.bands:
            by_band[band].append(row.document_id)

    wording = lru_cache(maxsize=32)(lambda document_id: Wording(originals[document_id].text))

    def is_copy(one: int, other: int) -> bool:
        dates = originals[one].published_at, originals[other].published_at
        if all(dates) and abs(dates[0] - dates[1]) > _EDITED_COPY_WITHIN:
            return wording(one).equals(wording(other))
        return wording(one).nearly_equals(wording(other))

    copy_of: dict[int, int | None] = {document.document_id: None for document in documents}
    fingerprints = []
    for document_id, own in bands.items():
        shared = Counter(
            other
            for band in own
            for other in by_band[band][-_CANDIDATES_PER_BAND:]
            if other < document_id
        )
        likeliest = sorted(shared, key=lambda other: (-shared[other], other))[:_COMPARISONS]
        copy_of[document_id] = next((o for o in likeliest if is_copy(document_id, o)), None)
        if copy_of[document_id] is None:
            for band in own:
                by_band[band].append(document_id)
                fingerprints.append((band, document_id))
    _remember(connection, fingerprints)
    connection.execute(
        queries["set_originals"], {"ids": list(copy_of), "original_ids": list(copy_of.values())}
    )
    return {document_id for document_id, original in copy_of.items() if original is not None}


def _remember(connection: Connection, rows: list[tuple[int, int]]) -> None:
    copy_rows(connection, "fingerprints", ("band", "document_id"), rows)
