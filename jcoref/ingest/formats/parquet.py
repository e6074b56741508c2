"""Parquet: a row is an article."""

import io
from collections.abc import Iterator

import pyarrow
from pyarrow.parquet import ParquetFile

from jcoref.ingest.archives import Allowance
from jcoref.ingest.fields import record_from, require_fields
from jcoref.ingest.files import File, attempt
from jcoref.ingest.records import InputError, Item

_BATCH_ROWS = 64


def read(file: File) -> Iterator[Item]:
    """Read a few rows at a time."""
    number = 0
    try:
        table = ParquetFile(file.stream, buffer_size=65_536, pre_buffer=False)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        unpacked = sum(group.total_byte_size for group in groups)
        Allowance(file.stream.seek(0, io.SEEK_END)).check(unpacked)
        # Pictures and pandas's index are no metadata.
        names = [
            column.name
            for column in table.schema_arrow
            if not column.name.startswith("__index_level_") and "binary" not in str(column.type)
        ]
        require_fields(names, file.options, file.options.columns)
        for batch in table.iter_batches(_BATCH_ROWS, columns=names, use_threads=False):
            for row in batch.cast(_in_microseconds(batch.schema), safe=False).to_pylist():
                number += 1
                origin = f"{file.origin}, row {number}"
                yield attempt(origin, record_from, row, origin, file.options, file=file.location)
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(f"is damaged Parquet, after {number} rows: {error}") from error


def _in_microseconds(schema: pyarrow.Schema) -> pyarrow.Schema:
    """Python's dates cannot hold the nanoseconds that pandas writes."""
    return pyarrow.schema(
        column.with_type(pyarrow.timestamp("us", column.type.tz))
        if pyarrow.types.is_timestamp(column.type)
        else column
        for column in schema
    )
