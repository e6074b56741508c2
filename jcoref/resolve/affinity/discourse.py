"""Pair features from the mentions' standing in their texts and their story, and from time."""

import re

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from jcoref.resolve.affinity.bags import Rows, Values, spread
from jcoref.resolve.affinity.table import MentionTable, Vectors
from jcoref.resolve.affinity.wording import Features, Wording, extremes

_QUOTE = re.compile("[“”\"]|``|''|\n")
_NEIGHBOURS = 4  # On each side of a mention, in its sentence.
_COVERED = 0.35  # Mentions for each word, where none is passed over.
_LEAD_LENGTH = 400  # In characters.
_DAYS = {"day": 1, "week": 7, "month": 31, "season": 92, "year": 366}


class Discourse:
    def __init__(self, table: MentionTable, wording: Wording) -> None:
        self._table = table
        mentions, documents, lemmas = table.mentions, table.documents, wording.lemmas
        heads, sentences = wording.tokens.head_chars, wording.sentences
        telling = ~table.is_pronoun & ~wording.is_reporting
        self._around = {
            name: _around(table, heads, sentences, telling & chosen)
            for name, chosen in (("events", table.is_event), ("entities", ~table.is_event))
        }
        uses, first, places, counts = np.unique(
            lemmas << 32 | documents, return_index=True, return_inverse=True, return_counts=True
        )
        coverage = np.bincount(documents) / (np.diff(wording.tokens.documents) + 1)
        self._values = {
            # Where a text brings only some mentions, they were chosen, and corefer more often.
            "coverage": np.log(np.minimum(coverage, _COVERED))[documents],
            "repeated": np.log(counts)[places],
            "first_use": first[places] == np.arange(len(places)),
            "widespread": (np.bincount(uses >> 32)[lemmas] - 1) / (len(table.analyses) + 1),
            "leading": (np.bincount(uses >> 32, heads[first] < _LEAD_LENGTH)[lemmas])
            / (len(table.analyses) + 1),
            "quoted": _quoted(table, heads),
        }
        self._published = np.array(
            [a.published.toordinal() if a.published else np.nan for a in table.analyses]
        )[documents]
        self._days = np.full((len(mentions), 2), np.nan)
        for row, mention in enumerate(mentions):
            if mention.date:  # Its first day and its last, so that a day agrees with its month.
                day = mention.date.toordinal()
                self._days[row] = day, day + _DAYS[mention.date_precision or "day"] - 1

    def features(self, left: Rows, right: Rows) -> Features:
        for name, vectors in self._around.items():
            yield f"{name}_around", vectors.cosines(left, right)
        for name, values in self._values.items():
            yield from extremes(name, values, left, right)
        apart = np.nan_to_num(np.abs(self._published[left] - self._published[right]))
        yield "days_apart", np.log1p(np.minimum(apart, 60))
        (first, last), (other_first, other_last) = self._days[left].T, self._days[right].T
        yield "dates_overlap", (first <= other_last) & (other_first <= last)
        yield "dates_conflict", (first > other_last) | (other_first > last)


def _around(
    table: MentionTable, heads: Rows, sentences: Rows, chosen: NDArray[np.bool_]
) -> Vectors:
    """For each mention, the sum of the chosen ones' vectors near it. The nearest weigh most."""
    others, rows = np.flatnonzero(chosen), np.arange(len(heads))
    middles = np.searchsorted(others, rows)
    starts = np.maximum(middles - _NEIGHBOURS, 0)
    rows, places = spread(starts, np.minimum(middles + _NEIGHBOURS + 1, len(others)) - starts)
    columns = others[places]
    gaps = np.abs(heads[rows] - heads[columns])
    weights = (sentences[rows] == sentences[columns]) * (gaps > 0) / (1 + gaps / 40)
    near = csr_array((weights.astype(np.float32), (rows, columns)), (len(heads), len(heads)))
    return Vectors(np.rint(near @ table.mention_vectors.rows / 2))


def _quoted(table: MentionTable, heads: Rows) -> Values:
    quoted = np.zeros(len(heads), bool)
    bounds = np.searchsorted(table.documents, np.arange(len(table.analyses) + 1)).tolist()
    for analysis, start, end in zip(table.analyses, bounds, bounds[1:], strict=False):
        places, inside = [-1], [False]
        for mark in _QUOTE.finditer(analysis.text):
            places.append(mark.start())
            inside.append(not inside[-1] if mark[0] == '"' else mark[0] in ("“", "``"))
        quoted[start:end] = np.array(inside)[np.searchsorted(places, heads[start:end]) - 1]
    return quoted
