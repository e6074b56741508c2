"""How a job tells its caller how far it is."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[str, int, int | None], None]
"""Called with a step's name, how many items are done, and how many there are, if known."""


def silent(step: str, done: int, total: int | None) -> None:
    """Report nothing."""
