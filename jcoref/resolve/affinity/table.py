"""The mentions of one story as arrays, a row for each."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from jcoref.analysis.encoder import MENTION_SIZE
from jcoref.analysis.records import Analysis
from jcoref.resolve.affinity.bags import Rows, Values


class MentionTable:
    """Every mention of some documents, in the order of their IDs."""

    def __init__(self, analyses: Iterable[Analysis]) -> None:
        self.analyses = sorted((a for a in analyses if a.mentions), key=lambda a: a.document_id)
        mentions = [mention for analysis in self.analyses for mention in analysis.mentions]
        ids = np.array([mention.mention_id for mention in mentions], np.int64)
        order = np.argsort(ids)
        self.mentions = [mentions[row] for row in order.tolist()]
        self.ids = ids[order]
        counts = [len(analysis.mentions) for analysis in self.analyses]
        self.documents = np.repeat(np.arange(len(counts)), counts)  # Places in `analyses`.
        self._vectors = np.vstack([a.vectors for a in self.analyses if a.vectors is not None])[
            order
        ]
        self.is_event = np.array([mention.kind == "event" for mention in self.mentions])
        self.is_pronoun = np.array([mention.form == "pronoun" for mention in self.mentions])

    def rows_of(self, mention_ids: Values) -> Rows:
        return np.searchsorted(self.ids, mention_ids)

    def vectors(self, rows: Rows, *, of_sentence: bool = False) -> NDArray[np.float32]:
        """Vectors of whole numbers, small enough that their products are exact in any order."""
        part = slice(MENTION_SIZE, None) if of_sentence else slice(MENTION_SIZE)
        return self._vectors[rows, part].astype(np.float32)

    def cosines(self, left: Rows, right: Rows, *, of_sentence: bool = False) -> Values:
        mine, theirs = (self.vectors(rows, of_sentence=of_sentence) for rows in (left, right))
        return np.einsum("ij,ij->i", mine, theirs) / (lengths(mine) * lengths(theirs))


def lengths(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1)
