"""Lines up columns of text, without holding all the rows."""

import shutil
import sys
from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest
from textwrap import wrap

from rich.cells import cell_len

MEASURED_ROWS = 1000
WIDEST_PADDING = 60
NARROWEST_COLUMN = 16
GAP = "  "


def lay_out(
    names: Sequence[str], rows: Iterator[Sequence[str]], numeric: Sequence[bool]
) -> Iterator[str]:
    """The lines of a table. On a terminal long cells wrap; in a pipe a row is one line."""
    measured = list(islice(rows, MEASURED_ROWS))
    widths = [max(map(cell_len, column)) for column in zip(names, *measured, strict=True)]
    wraps = sys.stdout.isatty() and _fit(widths, names, shutil.get_terminal_size().columns)
    if not wraps:
        widths = [min(width, WIDEST_PADDING) for width in widths]
    for row in chain([names, ["-" * width for width in widths]], measured, rows):
        cells = [
            wrap(cell, width) if wraps and not number and len(cell) > width else [cell]
            for cell, width, number in zip(row, widths, numeric, strict=True)
        ]
        for line in zip_longest(*cells, fillvalue=""):
            yield GAP.join(map(_pad, line, widths, numeric)).rstrip()


def _fit(widths: list[int], names: Sequence[str], available: int) -> bool:
    """Narrow the widest columns until the table fits, if it can."""
    available -= len(GAP) * (len(widths) - 1)
    for limit in range(available, NARROWEST_COLUMN - 1, -1):
        fitted = [max(min(w, limit), len(name)) for w, name in zip(widths, names, strict=True)]
        if sum(fitted) <= available:
            widths[:] = fitted
            return True
    return False


def _pad(cell: str, width: int, to_the_right: bool) -> str:
    padding = " " * (width - cell_len(cell))
    return padding + cell if to_the_right else cell + padding
