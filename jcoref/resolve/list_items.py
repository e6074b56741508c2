"""The items of a list word their events alike, and are listed because they differ."""

import re

import numpy as np
from numpy.typing import NDArray

from jcoref.resolve.affinity.bags import Rows
from jcoref.resolve.affinity.table import MentionTable

# A short line behind a bullet or a number. A long one is a paragraph, which may refer back.
_ITEM = re.compile(r"^[^\S\n]*(?:[-–—•·▪●*]|\d{1,3}[.)] ).{1,160}$", re.MULTILINE)


def listed_apart(table: MentionTable, left: Rows, right: Rows) -> NDArray[np.bool_]:
    """Whether each pair is two events in different list items of one document."""
    items = np.zeros(len(table.ids), np.intp)
    for place, analysis in enumerate(table.analyses):
        if edges := [edge for item in _ITEM.finditer(analysis.text) for edge in item.span()]:
            rows = range(*np.searchsorted(table.documents, [place, place + 1]))
            passed = np.searchsorted(edges, [table.mentions[r].head_char for r in rows], "right")
            items[rows] = passed * (passed % 2)
    listed = (items > 0) & table.is_event
    in_one_text = table.documents[left] == table.documents[right]
    return listed[left] & listed[right] & in_one_text & (items[left] != items[right])
