"""CSV and TSV as spreadsheets save them: the header, and the rows under it."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import IO, NamedTuple, TypeAlias

from jcoref.ingest.files import File, encoding_of
from jcoref.ingest.limits import MEGABYTE, PIECE_BYTES, TOO_LARGE
from jcoref.ingest.records import InputError

Merit: TypeAlias = Callable[[list[str]], int]
"""How much a row's cells look like the column names that the caller wants."""

_DELIMITERS = ",\t;|"
_ROWS_ABOVE_HEADER = 20
_SAMPLE_BYTES = MEGABYTE // 16


class Header(NamedTuple):
    """A table's column names. An empty file has none."""

    names: list[str]
    delimiter: str
    line: int


class Table:
    """An open table."""

    def __init__(self, header: Header, text: IO[str], encoding: str) -> None:
        self._header, self._text = header, text
        self.names, self.delimiter, self.encoding = header.names, header.delimiter, encoding

    @property
    def rows(self) -> Iterator[tuple[int, list[str] | str]]:
        """From the top: each row's line, with its cells or with what is wrong with it."""
        return _rows(self._text, self._header)


def open_table(file: File, merit: Merit) -> Table:
    """Find a file's encoding, delimiter and header."""
    csv.field_size_limit(max(PIECE_BYTES, csv.field_size_limit()))
    encoding = encoding_of(_telling_bytes(file), file.options)
    header = find_header(file.head(_SAMPLE_BYTES).decode(encoding, "replace"), merit)
    return Table(header, file.text(encoding, newline=""), encoding)


def find_header(start: str, merit: Merit) -> Header:
    """The row and the delimiter that give the best names. Prose misleads sniffing by counts."""
    headers = []
    for delimiter in _DELIMITERS:
        reader = csv.reader(
            io.StringIO(start, newline=""), delimiter=delimiter, skipinitialspace=True
        )
        with suppress(csv.Error):
            for row in islice(reader, _ROWS_ABOVE_HEADER):
                if "".join(row).strip():
                    headers.append(Header(_names(row), delimiter, reader.line_num))
    return max(
        headers,
        key=lambda header: (merit(header.names), -header.line, len(header.names)),
        default=Header([], ",", 0),
    )


def cell_id(cell: str) -> str:
    """An ID without the `.0` that pandas adds in a column with gaps."""
    return re.sub(r"\A(\d+)\.0\Z", r"\1", cell)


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


def _names(row: list[str]) -> list[str]:
    """A name for each column, also where the header has none or repeats one."""
    cells = [cell.strip('\ufeff" \t\r\n\xa0') for cell in row]
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        names[cell if cell and cell not in names else f"{cell or 'column'} {number}"] = None
    return list(names)


def _rows(text: IO[str], header: Header) -> Iterator[tuple[int, list[str] | str]]:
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

    number, after_damage = header.line + 1, False
    try:
        for _ in range(header.line):
            text.readline(_SAMPLE_BYTES)
        while True:
            reader = csv.reader(
                lines(), delimiter=header.delimiter, skipinitialspace=True, strict=True
            )
            row: list[str] | str | None
            try:
                row = next(reader, None)
            except csv.Error:
                # A stray quote must not swallow the rows below, so they are read again.
                again += reversed(held[1:])
                del held[1:]
                row = _unquoted_row(held[0], header)
            if row is None:
                return
            if after_damage and isinstance(row, list) and row and not _is_whole(row, held, header):
                row = "seems to be part of the broken row above it"
            after_damage = isinstance(row, str) or (after_damage and not row)
            if isinstance(row, str) or (
                "".join(row).strip("\x1a \t") and _names(row) != header.names
            ):
                yield number, row
            number += len(held)
            held.clear()
    except (InputError, UnicodeError) as error:
        yield number, str(error)


def _is_whole(row: list[str], lines: list[str], header: Header) -> bool:
    return len(row) == len(header.names) and "".join(lines).count('"') % 2 == 0


def _unquoted_row(line: str, header: Header) -> list[str] | str:
    """A line whose quotes are not CSV's: in TSV, and in what people type, they are just text."""
    row = line.rstrip("\r\n").split(header.delimiter)
    if len(row) == len(header.names) and (header.delimiter == "\t" or line.count('"') % 2 == 0):
        return row
    return 'has a quote that is never closed, or one inside a quoted text that is not doubled ("")'
