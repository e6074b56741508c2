"""How alike documents are, by their terms and their names."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from jcoref.stories.terms import Terms, background_shares, rarity

Floats: TypeAlias = NDArray[np.float64]

RELATED_COSINE = 0.12  # Documents this alike, in their leads too, count as one in term shares.
PRIOR_DOCUMENTS = 75  # Term shares in a small sample shrink as if these stood beside it.
TELLING_NAME_SHARE = 0.02
ENOUGH_NAMES = 12
RARITY_POWER = 0.7  # At full strength, one rare name in common would outweigh all other words.
HOUSE_STYLE = 0.05  # The likeness that two articles may owe to their outlet: its name, its footer.


@dataclass
class Profile:
    """What a document is compared by."""

    document_id: int
    terms: Terms
    published_at: datetime.datetime | None = None
    source: str | None = None
    story_id: int | None = None
    is_copy: bool = False

    @cached_property
    def day(self) -> int | None:
        """The day of publication in UTC, counted from the year 1."""
        if self.published_at is None:
            return None
        return self.published_at.astimezone(datetime.UTC).toordinal()


class TermTable:
    """The terms of some documents as a sparse matrix: one entry for each document and term."""

    def __init__(self, bags: Sequence[Terms]) -> None:
        self.size = len(bags)
        self.entries = np.frombuffer(b"".join(bag.tobytes() for bag in bags), bags[0].dtype)
        self.rows = np.repeat(np.arange(self.size), [len(bag) for bag in bags])
        self.hashes, self.columns = np.unique(self.entries["hash"], return_inverse=True)


class Vectors:
    """Unit TF-IDF vectors over the entries that `only` selects, held by document and by term."""

    def __init__(
        self, table: TermTable, shares: Floats, only: NDArray[np.bool_] | slice = slice(None)
    ) -> None:
        rows, columns = table.rows[only], table.columns[only]
        values = table.entries["weight"][only] * (rarity(shares) ** RARITY_POWER)[columns]
        values /= np.sqrt(np.bincount(rows, values**2))[rows]
        self._size, self._columns, self._values = table.size, columns, values
        self._row_starts = np.searchsorted(rows, np.arange(table.size + 1))
        by_term = np.argsort(columns, kind="stable")
        self._term_rows, self._term_values = rows[by_term], values[by_term]
        self._term_counts = np.bincount(columns)
        self._term_starts = np.cumsum(self._term_counts) - self._term_counts

    def cosines(self, row: int) -> Floats:
        """One document's cosine with each document."""
        own = slice(self._row_starts[row], self._row_starts[row + 1])
        counts = self._term_counts[self._columns[own]]
        offsets = self._term_starts[self._columns[own]] - (np.cumsum(counts) - counts)
        places = np.repeat(offsets, counts) + np.arange(counts.sum())
        products = np.repeat(self._values[own], counts) * self._term_values[places]
        return np.bincount(self._term_rows[places], products, self._size).astype(float, copy=False)


class Likeness:
    """The cosine of two documents, but no more than that of their names if both have enough.

    Reports of two earthquakes share most of their words and few of their names. A term counts
    less the more common it is, in general news or else in `sample`. That discounts the house style
    of an outlet that most documents come from; any other's is taken off afterwards.
    """

    def __init__(self, profiles: Sequence[Profile], sample: Sequence[Terms] = ()) -> None:
        table = TermTable([profile.terms for profile in profiles])
        shares = background_shares(table.hashes)
        if sample:
            hashes, local = _local_shares(sample)
            _, mine, theirs = np.intersect1d(table.hashes, hashes, True, return_indices=True)
            shares[mine] = np.maximum(shares[mine], local[theirs])
        self._terms = Vectors(table, shares)
        self._names = Vectors(table, shares, table.entries["name"])
        telling = table.entries["name"] & (shares[table.columns] < TELLING_NAME_SHARE)
        self._trust = np.minimum(np.bincount(table.rows, telling, table.size) / ENOUGH_NAMES, 1)
        sources = [profile.source or "" for profile in profiles]
        names, self._outlets, counts = np.unique(sources, return_inverse=True, return_counts=True)
        self._house_style = (HOUSE_STYLE * (1 - counts / table.size) * (names != ""))[self._outlets]

    def of(self, row: int) -> Floats:
        """One document's likeness to each document, from 0 to 1."""
        cosines = self._terms.cosines(row)
        excess = np.maximum(cosines - self._names.cosines(row), 0)
        likeness = cosines - excess * np.minimum(self._trust, self._trust[row])
        style = self._house_style * (self._outlets == self._outlets[row])
        return likeness - np.minimum(style, likeness / 2)


def _local_shares(sample: Sequence[Terms]) -> tuple[NDArray[np.int32], Floats]:
    """The share of the sample's happenings, not of its documents, in which each term stands.

    So the name of today's president and an outlet's footer become common, and the names in a
    story that fills the sample stay rare.
    """
    table = TermTable(sample)
    shares = background_shares(table.hashes)
    wholes, leads = Vectors(table, shares), Vectors(table, shares, table.entries["lead"])
    related = [
        np.count_nonzero(np.minimum(wholes.cosines(row), leads.cosines(row)) > RELATED_COSINE)
        for row in range(table.size)
    ]
    votes = 1 / np.maximum(related, 1)
    others = np.bincount(table.columns, votes[table.rows]) - 1
    return table.hashes, others / (votes.sum() + PRIOR_DOCUMENTS)
