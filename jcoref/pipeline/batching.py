"""Cutting work into pieces of about one size."""

from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


def in_batches(items: Iterable[T], weigh: Callable[[T], int], limit: float) -> list[list[T]]:
    """Cut items, in their order, into batches that each just reach a weight."""
    batches: list[list[T]] = []
    weight = limit
    for item in items:
        if weight >= limit:
            batches.append([])
            weight = 0
        batches[-1].append(item)
        weight += weigh(item)
    return batches
