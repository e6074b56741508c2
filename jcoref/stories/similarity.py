"""How alike documents are, by their terms."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from jcoref.stories.terms import Terms, rarity


@dataclass(slots=True)
class Profile:
    """What a document is compared by."""

    document_id: int
    terms: Terms
    published_at: datetime.datetime | None = None
    story_id: int | None = None
    is_copy: bool = False

    @property
    def day(self) -> int | None:
        """The day of publication in UTC, counted from the year 1."""
        if self.published_at is None:
            return None
        return self.published_at.astimezone(datetime.UTC).toordinal()


class TermMatrix:
    """The unit TF-IDF vectors of some documents, held both by document and by term."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        terms = np.concatenate([profile.terms for profile in profiles])
        lengths = [len(profile.terms) for profile in profiles]
        self.size = len(profiles)
        self.rows = np.repeat(np.arange(self.size), lengths)
        hashes, self.columns = np.unique(terms["hash"], return_inverse=True)
        values = terms["weight"] * rarity(hashes)[self.columns]
        self.values = values / np.sqrt(np.bincount(self.rows, values**2))[self.rows]
        self._row_starts = np.cumsum([0, *lengths])
        by_term = np.argsort(self.columns, kind="stable")
        self._term_rows, self._term_values = self.rows[by_term], self.values[by_term]
        self._term_counts = np.bincount(self.columns)
        self._term_starts = np.cumsum(self._term_counts) - self._term_counts

    def cosines(self, row: int) -> NDArray[np.float64]:
        """One document's cosine with each document."""
        own = slice(self._row_starts[row], self._row_starts[row + 1])
        counts = self._term_counts[self.columns[own]]
        offsets = self._term_starts[self.columns[own]] - (np.cumsum(counts) - counts)
        places = np.repeat(offsets, counts) + np.arange(counts.sum())
        products = np.repeat(self.values[own], counts) * self._term_values[places]
        return np.bincount(self._term_rows[places], products, self.size).astype(float, copy=False)
