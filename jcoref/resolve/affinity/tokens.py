"""The words of a story's texts as arrays, so that features need no loop over mentions."""

import re
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from jcoref.resolve.affinity import words
from jcoref.resolve.affinity.bags import Bags, Rows, codes, spread
from jcoref.resolve.affinity.table import MentionTable

_WORD = re.compile(r"([^\W_]+)")
_LONGEST_MENTION = 16  # In words, on each side of the head.
_LONGEST_SENTENCE = 250


class Tokens:
    """The texts' words in one row. Places count words: `heads` has each mention's head's."""

    def __init__(self, table: MentionTable) -> None:
        texts = [analysis.text for analysis in table.analyses]
        parts = _WORD.split("\n".join([*texts, "the"]))  # So that every place holds a word.
        self._chars = np.cumsum(np.fromiter(map(len, parts), np.intp, len(parts)))[:-1:2]
        self._words = codes(parts[1::2]) - 1
        self._vocabulary = list(dict.fromkeys(parts[1::2]))
        hashes = list(map(words.term, self._vocabulary))
        self.terms = codes(hashes)[self._words]  # 0 for a stop word.
        self.rarities = np.append(0, words.rarities([*dict.fromkeys(filter(None, hashes))]))
        self._weights = np.rint(self.rarities**2) + 1

        offsets = np.cumsum([0, *(len(text) + 1 for text in texts)])
        self.documents = np.searchsorted(self._chars, offsets)  # One more than there are texts.
        chars = np.array(
            [
                (m.sentence_start, m.start_char, m.head_char, m.end_char, m.sentence_end)
                for m in table.mentions
            ]
        ).T
        self.sentence_chars, self.start_chars, self.head_chars, self.end_chars, _ = chars
        places = np.searchsorted(self._chars, chars + offsets[table.documents])
        self.sentence_starts, starts, self.heads, ends, sentence_ends = places
        self.starts = np.maximum(starts, self.heads - _LONGEST_MENTION)
        self.ends = np.minimum(ends, self.heads + _LONGEST_MENTION)
        self.sentence_ends = np.minimum(sentence_ends, self.sentence_starts + _LONGEST_SENTENCE)

    def where(self, test: Callable[[str], bool]) -> NDArray[np.bool_]:
        """Whether the word at each place passes a test."""
        return np.fromiter(map(test, self._vocabulary), bool, len(self._vocabulary))[self._words]

    def between(self, starts: Rows, ends: Rows) -> tuple[Rows, Rows]:
        """The places in these ranges that hold no stop word: each one's range, and itself."""
        rows, places = spread(starts, np.maximum(ends - starts, 0))
        telling = self.terms[places] > 0
        return rows[telling], places[telling]

    def bags(self, count: int, rows: Rows, places: Rows, *, weighed: bool = False) -> Bags:
        """For each of `count` rows the terms at its places, if `weighed` by their rarity."""
        return Bags(count, rows, self.terms[places], self._weights if weighed else None)

    def ranges(self, starts: Rows, ends: Rows, *, weighed: bool = False) -> Bags:
        return self.bags(len(starts), *self.between(starts, ends), weighed=weighed)
