"""CSV and TSV as spreadsheets save them."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import IO, NamedTuple

from jcoref.ingest.dates import evident_order
from jcoref.ingest.fields import find_fields, has_text, no_text_among, record_from
from jcoref.ingest.files import File, attempt, check_decoded, encoding_of
from jcoref.ingest.limits import MEGABYTE, PIECE_BYTES, TOO_LARGE
from jcoref.ingest.records import InputError, Item, ReadOptions, Record, Rejection

_DELIMITERS = ",\t;|"
_ROWS_ABOVE_HEADER = 20
_SAMPLE_BYTES = MEGABYTE // 16


class _Layout(NamedTuple):
    delimiter: str
    header_line: int  # The last line of the header.
    names: list[str]


def is_table(file: File) -> bool:
    """Whether a file that is not named like a table has a header with a text and another field."""
    head = file.head(_SAMPLE_BYTES // 8)
    start = head.decode(encoding_of(head, file.options), "replace")
    with suppress(InputError):
        layout = _find_layout(start, file.options)
        return layout.header_line <= 5 and len(find_fields(layout.names, file.options)) > 1
    return False


def read(file: File) -> Iterator[Item]:
    """Read the rows under the header."""
    csv.field_size_limit(max(PIECE_BYTES, csv.field_size_limit()))
    encoding = encoding_of(_telling_bytes(file), file.options)
    start = file.head(_SAMPLE_BYTES).decode(encoding, "replace")
    if not start.strip():
        return
    layout = _find_layout(start, file.options)
    text = file.text(encoding, newline="")
    options = file.options
    if not options.date_order and (dates := find_fields(layout.names, options).get("published")):
        column = layout.names.index(dates[0])
        rows = (row for _, row in _rows(text, layout) if isinstance(row, list))
        order = evident_order(row[column] for row in rows if column < len(row))
        options = replace(options, date_order=order)

    def build(row: list[str], origin: str) -> Record:
        check_decoded("".join(row), encoding)
        if any(cell.strip() for cell in row[len(layout.names) :]):
            raise InputError(
                f"has {len(row)} cells under a header of {len(layout.names)}:"
                f" a text with {layout.delimiter!r} in it needs quotes"
            )
        cells = dict(zip(layout.names, row + [""] * len(layout.names), strict=False))
        cells = {name: cell.strip() for name, cell in cells.items()}
        record = record_from(cells, origin, options, file=file.location)
        record.metadata = {name: cell for name, cell in record.metadata.items() if cell}
        return record

    for line, row in _rows(text, layout):
        origin = f"{file.origin}:{line}"
        yield (
            Rejection(origin, row) if isinstance(row, str) else attempt(origin, build, row, origin)
        )


def _telling_bytes(file: File) -> bytes:
    """The start of a file and its first lines beyond ASCII, which may come late."""
    sample = file.stream.readline(_SAMPLE_BYTES)
    with suppress(InputError):
        if b"\0" in sample or sample.startswith((b"\xff\xfe", b"\xfe\xff")):
            sample += file.stream.read(_SAMPLE_BYTES - len(sample))
        else:
            while len(sample) < _SAMPLE_BYTES and (line := file.stream.readline(MEGABYTE)):
                sample += b"" if line.isascii() else line
    file.stream.seek(0)
    return sample


def _find_layout(start: str, options: ReadOptions) -> _Layout:
    """The header is the row, and the delimiter the one, that gives the most known column names."""
    layouts = []
    for delimiter in _DELIMITERS:
        reader = csv.reader(
            io.StringIO(start, newline=""), delimiter=delimiter, skipinitialspace=True
        )
        with suppress(csv.Error):
            for row in islice(reader, _ROWS_ABOVE_HEADER):
                layouts.append(_Layout(delimiter, reader.line_num, _names(row)))

    def merit(layout: _Layout) -> tuple[bool, int, int, int]:
        fields = find_fields(layout.names, options)
        return has_text(fields), len(fields), -layout.header_line, len(layout.names)

    best = max(layouts, key=merit, default=_Layout(",", 0, []))
    if not merit(best)[0]:
        raise no_text_among(best.names, options)
    return best


def _names(row: list[str]) -> list[str]:
    """A name for each column, also where the header has none or repeats one."""
    cells = [cell.strip('\ufeff" \t\r\n\xa0') for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        names[cell if cell and cell not in names else f"{cell or 'column'} {number}"] = None
    return list(names)


def _rows(text: IO[str], layout: _Layout) -> Iterator[tuple[int, list[str] | str]]:
    """Each row that has anything in it, or what is wrong with it, after its first line's number."""
    text.seek(0)
    held: list[str] = []  # The lines of the row that is being read.
    again: list[str] = []  # Lines to read again, last first.

    def lines() -> Iterator[str]:
        size = 0
        while line := again.pop() if again else text.readline(PIECE_BYTES + 1):
            size = size + len(line) if held else len(line)
            if size > PIECE_BYTES:
                raise InputError(f"{TOO_LARGE}; nothing after it was read")
            held.append(line)
            yield line

    number = layout.header_line + 1
    try:
        for _ in range(layout.header_line):
            text.readline(_SAMPLE_BYTES)
        while True:
            reader = csv.reader(
                lines(), delimiter=layout.delimiter, skipinitialspace=True, strict=True
            )
            row: list[str] | str | None
            try:
                row = next(reader, None)
            except csv.Error:
                # A stray quote must not swallow the rows below, so they are read again.
                again += reversed(held[1:])
                del held[1:]
                row = _unquoted_row(held[0], layout)
            if row is None:
                return
            if isinstance(row, str) or (
                "".join(row).strip("\x1a \t") and _names(row) != layout.names
            ):
                yield number, row
            number += len(held)
            held.clear()
    except (InputError, UnicodeError) as error:
        yield number, str(error)


def _unquoted_row(line: str, layout: _Layout) -> list[str] | str:
    """A line whose quotes are not CSV's: in TSV, and in what people type, they are just text."""
    row = line.rstrip("\r\n").split(layout.delimiter)
    if len(row) == len(layout.names) and (layout.delimiter == "\t" or line.count('"') % 2 == 0):
        return row
    return 'has a quote that is never closed, or one inside a quoted text that is not doubled ("")'
