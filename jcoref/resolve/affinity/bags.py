"""Sets of terms, one for each row, that are compared many pairs at a time."""

import itertools
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Rows: TypeAlias = NDArray[np.intp]
Values: TypeAlias = NDArray[Any]


def codes(values: Iterable[Hashable]) -> Rows:
    """A number for each value, the same for equal values. None is 0."""
    known: defaultdict[Hashable, int] = defaultdict(itertools.count(1).__next__, {None: 0})
    return np.fromiter(map(known.__getitem__, values), np.intp)


def spread(starts: Rows, counts: Rows) -> tuple[Rows, Rows]:
    """Walk through many ranges at once: which range each step is in, and where it stands."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) + (starts - np.cumsum(counts) + counts)[owners]


def distinct_pairs(left: Rows, right: Rows) -> tuple[Rows, Rows, Rows]:
    """Each pair once, and where each of the given pairs stands among those."""
    keys, places = np.unique(left << 32 | right, return_inverse=True)
    return keys >> 32, keys & 0xFFFFFFFF, places


class Bags:
    """A set of terms for each row. Rows and terms are small numbers.

    `weights` are by term, and whole, so that no sum depends on the order of a set.
    """

    def __init__(self, count: int, rows: Rows, terms: Rows, weights: Values | None = None) -> None:
        keys = np.sort(rows << 32 | terms)
        keys = keys[np.diff(keys, prepend=-1) > 0]
        rows, self._terms = keys >> 32, keys & 0xFFFFFFFF
        self._keys = np.append(keys, np.iinfo(np.intp).max)
        self.counts = np.bincount(rows, minlength=count)
        self._starts = np.cumsum(self.counts) - self.counts
        self._weights = np.ones(len(keys)) if weights is None else weights[self._terms]
        self.totals = np.bincount(rows, self._weights, count)
        # A row's terms set some of 256 bits, which spares most searches for one that it lacks.
        self._sieve = np.zeros(count << 8, bool)
        self._sieve[rows << 8 | self._terms & 255] = True

    @classmethod
    def of(cls, bags: Iterable[Collection[Hashable]]) -> "Bags":
        held = list(bags)
        rows = np.repeat(np.arange(len(held)), np.fromiter(map(len, held), np.intp, len(held)))
        return cls(len(held), rows, codes(itertools.chain.from_iterable(held)))

    def holds(self, rows: Rows, terms: Rows) -> NDArray[np.bool_]:
        """Whether each of the rows has the term beside it."""
        found = self._sieve[rows << 8 | terms & 255]
        doubtful = np.flatnonzero(found)
        wanted = rows[doubtful] << 32 | terms[doubtful]
        found[doubtful] = self._keys[np.searchsorted(self._keys, wanted)] == wanted
        return found

    def shared(self, left: Rows, right: Rows, others: "Bags | None" = None) -> Values:
        """The weight of the terms that each pair of rows has in common. `others` has the right."""
        others = others or self
        pairs, places = spread(self._starts[left], self.counts[left] * (others.counts[right] > 0))
        found = np.flatnonzero(others.holds(right[pairs], self._terms[places]))
        return np.bincount(pairs[found], self._weights[places[found]], len(left))

    def overlaps(self, left: Rows, right: Rows) -> tuple[Values, Values]:
        """The cosine of each pair of rows, and how much of the lighter one is in the other."""
        shared, mine, theirs = self.shared(left, right), self.totals[left], self.totals[right]
        lighter = np.minimum(mine, theirs)
        return shared / np.maximum(np.sqrt(mine * theirs), 1), shared / np.maximum(lighter, 1)

    def agreement(self, left: Rows, right: Rows) -> tuple[Values, Values]:
        """Whether two rows share a term, and whether both have terms but share none."""
        agree = self.shared(left, right) > 0
        return agree, ~agree & (self.counts[left] > 0) & (self.counts[right] > 0)
