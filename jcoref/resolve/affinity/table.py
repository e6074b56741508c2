"""The mentions of one story as arrays, a row for each."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from jcoref.analysis.encoder import MENTION, READINESS_SCALE, SENTENCE
from jcoref.analysis.records import Analysis
from jcoref.resolve.affinity.bags import Rows, Values

_PAIRS_IN_CACHE = 256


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
        vectors = np.vstack([a.vectors for a in self.analyses if a.vectors is not None])[order]
        self.mention_vectors = Vectors(vectors[:, MENTION])
        self.sentence_vectors = Vectors(vectors[:, SENTENCE])
        self.readiness = vectors[:, -1] / np.float32(READINESS_SCALE)
        self.is_event = np.array([mention.kind == "event" for mention in self.mentions])
        self.is_pronoun = np.array([mention.form == "pronoun" for mention in self.mentions])

    def rows_of(self, mention_ids: Values) -> Rows:
        return np.searchsorted(self.ids, mention_ids)


class Vectors:
    """Rows of whole numbers, small enough that their products are exact in any order."""

    def __init__(self, rows: Values) -> None:
        self.rows = rows.astype(np.float32)
        self.lengths = np.maximum(np.sqrt(np.vecdot(self.rows, self.rows)), 1)

    def cosines(self, left: Rows, right: Rows) -> NDArray[np.float32]:
        products = np.empty(len(left), np.float32)
        for start in range(0, len(left), _PAIRS_IN_CACHE):
            part = slice(start, start + _PAIRS_IN_CACHE)
            np.vecdot(self.rows[left[part]], self.rows[right[part]], out=products[part])
        return products / (self.lengths[left] * self.lengths[right])
