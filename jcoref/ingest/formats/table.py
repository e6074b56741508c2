"""CSV and TSV: a row is an article."""

from collections.abc import Iterator
from dataclasses import replace

from jcoref.ingest.dates import evident_order
from jcoref.ingest.delimited import Merit, Table, cell_id, find_header, open_table
from jcoref.ingest.fields import find_fields, has_text, record_from, require_fields
from jcoref.ingest.files import File, attempt, check_decoded, encoding_of
from jcoref.ingest.records import InputError, Item, ReadOptions, Record, Rejection


def is_table(file: File) -> bool:
    """Whether a file that is not named like a table has a header with a text and another field."""
    head = file.head(8_192)
    start = head.decode(encoding_of(head, file.options), "replace")
    header = find_header(start, _merit(file.options))
    fields = find_fields(header.names, file.options)
    return header.line <= 5 and has_text(fields) and len(fields) > 1


def read(file: File) -> Iterator[Item]:
    """Read the rows under the header."""
    table = open_table(file, _merit(file.options))
    if not table.names:
        return
    fields = require_fields(table.names, file.options, file.options.columns)
    if not file.options.date_order and "published" in fields:
        column = table.names.index(fields["published"][0])
        rows = (row for _, row in table.rows if isinstance(row, list))
        order = evident_order(row[column] for row in rows if column < len(row))
        file = replace(file, options=replace(file.options, date_order=order))
    text_column = table.names.index((fields.get("text") or fields["summary"])[0])
    for line, row in table.rows:
        origin = f"{file.origin}:{line}"
        if isinstance(row, str):
            yield Rejection(origin, row)
        elif len(row) <= text_column:
            yield Rejection(origin, f"ends before cell {text_column + 1}, which is the text")
        else:
            yield attempt(origin, _record, row, origin, table, file)


def _merit(options: ReadOptions) -> Merit:
    def merit(names: list[str]) -> int:
        fields = find_fields(names, options)
        return 100 * has_text(fields) + len(fields)

    return merit


def _record(row: list[str], origin: str, table: Table, file: File) -> Record:
    check_decoded("".join(row), table.encoding)
    if any(cell.strip() for cell in row[len(table.names) :]):
        raise InputError(
            f"has {len(row)} cells under a header of {len(table.names)}:"
            f" a text with {table.delimiter!r} in it needs quotes"
        )
    cells = dict(zip(table.names, map(str.strip, row), strict=False))
    record = record_from(cells, origin, file.options, file=file.location)
    record.metadata = {name: cell for name, cell in record.metadata.items() if cell}
    record.external_id = record.external_id and cell_id(record.external_id)
    return record
