"""Sets of terms, one for each row, that are compared many pairs at a time."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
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
    """Each row's terms, which must be distinct. A term weighs 1 unless `weigh` says otherwise."""

    def __init__(
        self, bags: Iterable[Collection[Any]], weigh: Callable[[list[Any]], Values] | None = None
    ) -> None:
        held = list(bags)
        terms = list(itertools.chain.from_iterable(held))
        self.counts = np.fromiter(map(len, held), np.intp, len(held))
        self._starts = np.cumsum(self.counts) - self.counts
        rows = np.repeat(np.arange(len(held)), self.counts)
        self._terms = codes(terms)
        self._keys = np.append(np.sort(rows << 32 | self._terms), np.iinfo(np.intp).max)
        # Weights are whole numbers, so that no sum depends on the order of a set.
        self._weights = weigh(terms) if weigh else np.ones(len(terms))
        self.totals = np.bincount(rows, self._weights, len(held))

    def shared(self, left: Rows, right: Rows) -> Values:
        """The weight of the terms that each pair of rows has in common."""
        pairs, places = spread(self._starts[left], self.counts[left] * (self.counts[right] > 0))
        wanted = right[pairs] << 32 | self._terms[places]
        found = self._keys[np.searchsorted(self._keys, wanted)] == wanted
        return np.bincount(pairs[found], self._weights[places[found]], len(left))

    def overlaps(self, left: Rows, right: Rows) -> tuple[Values, Values]:
        """The cosine of each pair of rows, and how much of the lighter one is in the other."""
        shared, mine, theirs = self.shared(left, right), self.totals[left], self.totals[right]
        lighter = np.minimum(mine, theirs)
        return shared / np.maximum(np.sqrt(mine * theirs), 1), shared / np.maximum(lighter, 1)

    def agreement(self, left: Rows, right: Rows) -> tuple[Values, Values]:
        """Whether two rows have a term in common, and whether both have terms but none in common."""
        agree = self.shared(left, right) > 0
        return agree, ~agree & (self.counts[left] > 0) & (self.counts[right] > 0)
