"""Candidates in the database: one packed row for each two documents that have any.

A mention has several candidates. As rows of their own they cost more than the mentions.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from jcoref.analysis.records import MENTIONS_PER_DOCUMENT
from jcoref.db.copy import copy_rows
from jcoref.db.queries import load_queries

_SCALE = 10_000
# Each mention's place in its document, and the affinity times `_SCALE`.
_PACKED = np.dtype([("left", "<u4"), ("right", "<u4"), ("affinity", "<u2")])


class Candidates(NamedTuple):
    """Pairs of mention IDs, the lower one first, and the affinity of each."""

    ends: NDArray[np.int64]
    affinities: NDArray[np.floating]


def store_candidates(connection: Connection, links: Candidates) -> None:
    """Store candidates between documents that have none with each other yet."""
    documents, places = np.divmod(links.ends, MENTIONS_PER_DOCUMENT)
    order = np.lexsort((*places.T[::-1], *documents.T[::-1]))
    packed = np.empty(len(order), _PACKED)
    packed["left"], packed["right"] = places[order].T
    packed["affinity"] = np.rint(links.affinities[order] * _SCALE)
    documents = documents[order]
    starts = np.flatnonzero(np.diff(documents, axis=0, prepend=-1).any(axis=1))
    rows = zip(documents[starts].tolist(), np.split(packed, starts)[1:], strict=True)
    copy_rows(
        connection,
        "candidates",
        ("left_document_id", "right_document_id", "links"),
        ((*pair, part.tobytes()) for pair, part in rows),
    )


def candidates_among(connection: Connection, document_ids: Collection[int]) -> Candidates:
    """The candidates that have both ends in these documents."""
    return _unpack(connection, "among", document_ids)


def candidates_around(connection: Connection, document_ids: Collection[int]) -> Candidates:
    """The candidates that have either end in these documents."""
    return _unpack(connection, "around", document_ids)


def inherit_candidates(connection: Connection, heirs: Mapping[int, int]) -> None:
    """Give each heir the candidates of the mention that it replaces, beside its own."""
    if not heirs:
        return
    theirs = candidates_around(connection, {one // MENTIONS_PER_DOCUMENT for one in heirs})
    passed = np.isin(theirs.ends, list(heirs)).any(axis=1)
    ends = [sorted(heirs.get(end, end) for end in link) for link in theirs.ends[passed].tolist()]
    document_ids = list({one // MENTIONS_PER_DOCUMENT for one in heirs.values()})
    own = candidates_around(connection, document_ids)
    forget = load_queries("analyses")["forget_candidates"]
    connection.execute(forget, {"document_ids": document_ids})
    every = np.concatenate([own.ends, np.array(ends, np.int64).reshape(-1, 2)])
    distinct, first = np.unique(every, axis=0, return_index=True)
    affinities = np.concatenate([own.affinities, theirs.affinities[passed]])
    store_candidates(connection, Candidates(distinct, affinities[first]))


def _unpack(connection: Connection, query: str, document_ids: Collection[int]) -> Candidates:
    wanted = {"document_ids": list(document_ids)}
    rows = connection.execute(load_queries("candidates")[query], wanted).all()
    packed = np.frombuffer(b"".join(row.links for row in rows), _PACKED)
    documents = np.array([row[:2] for row in rows], np.int64).reshape(-1, 2)
    counts = [len(row.links) // _PACKED.itemsize for row in rows]
    ends = np.repeat(documents, counts, axis=0) * MENTIONS_PER_DOCUMENT
    ends += np.column_stack([packed["left"], packed["right"]])
    return Candidates(ends, packed["affinity"] / _SCALE)
