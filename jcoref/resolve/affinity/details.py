"""Pair features from the details near one mention that the other's sentence or text lacks.

Two reports of one event may each add details. If each has a name or a number that the other has
nowhere, they are mostly about two events.
"""

import numpy as np

from jcoref.resolve.affinity import words
from jcoref.resolve.affinity.bags import Rows
from jcoref.resolve.affinity.table import MentionTable
from jcoref.resolve.affinity.wording import Features, Wording

_REACH = 7  # In words, on each side of the head.


class Details:
    def __init__(self, table: MentionTable, wording: Wording) -> None:
        tokens = wording.tokens
        heads, starts, ends = tokens.heads, tokens.sentence_starts, tokens.sentence_ends
        rows, places = tokens.between(
            np.maximum(heads - _REACH, starts), np.minimum(heads + _REACH + 1, ends)
        )
        kinds = {
            "names": tokens.where(str.istitle)[places] & (places > starts[rows]),
            "numbers": tokens.where(words.is_number)[places],
            "words": places != heads[rows],
        }
        self._details = {
            kind: tokens.bags(len(heads), rows[chosen], places[chosen])
            for kind, chosen in kinds.items()
        }
        self._scopes = {
            "sentence": (wording.sentence_terms, wording.sentences),
            "text": (tokens.ranges(tokens.documents[:-1], tokens.documents[1:]), table.documents),
        }

    def features(self, left: Rows, right: Rows) -> Features:
        for kind, details in self._details.items():
            agree, differ = details.agreement(left, right)
            yield f"near_{kind}_same", agree
            yield f"near_{kind}_differs", differ
            for scope, (terms, rows) in self._scopes.items():
                mine = details.counts[left] - details.shared(left, rows[right], terms)
                theirs = details.counts[right] - details.shared(right, rows[left], terms)
                yield f"{kind}_not_in_{scope}_min", np.log1p(np.minimum(mine, theirs))
                yield f"{kind}_not_in_{scope}_max", np.log1p(np.maximum(mine, theirs))
