"""Results on standard output, messages on standard error. Neither can steer a terminal."""

import csv
import dataclasses
import json
import math
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from itertools import chain, islice
from typing import Any, TextIO

from jcoref.cli.options import OutputFormat
from jcoref.cli.table import MEASURED_ROWS, lay_out
from jcoref.credentials import hide_credentials

# Control characters but tab and newline, lone surrogates, and those that reorder text.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def printable(text: str) -> str:
    """The text with its control characters replaced, but for tabs and newlines."""
    return _UNSAFE.sub("\ufffd", text.replace("\r\n", "\n"))


def say(text: str) -> None:
    """Print a message to standard error, with any credentials hidden."""
    print(printable(hide_credentials(text)), file=sys.stderr, flush=True)


def print_text(text: str = "") -> None:
    """Print a result that is prose to standard output."""
    print(printable(text))


def counted(count: int, singular: str, plural: str | None = None) -> str:
    """A number with its noun: 1 story, 1,200 stories."""
    return f"{count:,} {singular if count == 1 else plural or f'{singular}s'}"


def print_rows(
    rows: Iterable[Any], format: str = OutputFormat.TABLE, *, columns: Sequence[str] | None = None
) -> None:
    """Print mappings or dataclasses as they come. `columns` picks some, or heads no rows."""
    records = map(_as_mapping, rows)
    first = next(records, None)
    names = list(columns if columns is not None else first or ())
    values = ([row[name] for name in names] for row in chain([first] if first else [], records))
    if format == OutputFormat.JSON:
        _print_array(dict(zip(names, row, strict=True)) for row in values)
    elif format == OutputFormat.CSV:
        write_csv(sys.stdout, names, values)
    elif first is None:
        say("No rows.")
    else:
        head = list(islice(values, MEASURED_ROWS))
        numeric = [
            any(isinstance(value, int | float | Decimal) for value in column)
            for column in zip(*head, strict=True)
        ]
        cells = ([_table_cell(value) for value in row] for row in chain(head, values))
        for line in lay_out([_table_cell(name) for name in names], cells, numeric):
            print(line)


def print_record(record: Any, format: str = OutputFormat.TABLE) -> None:
    """Print one mapping or dataclass: a field a line, one JSON object, or one CSV row."""
    fields = _as_mapping(record)
    if format == OutputFormat.JSON:
        print(to_json(fields))
    elif format == OutputFormat.CSV:
        print_rows([fields], format)
    else:
        width = max(map(len, fields), default=0)
        for name, value in fields.items():
            print(f"{_table_cell(name):<{width}}  {_table_cell(value)}".rstrip())


def to_json(value: Any) -> str:
    """JSON on one line, in which every control character is escaped."""
    text = json.dumps(_plain(value), ensure_ascii=False)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def write_csv(file: TextIO, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Write CSV in which no text can become a spreadsheet's formula."""
    writer = csv.writer(file, lineterminator="\n")
    if columns:
        writer.writerow(map(_csv_cell, columns))
    writer.writerows(map(_csv_cell, row) for row in rows)


def _print_array(rows: Iterator[Mapping[str, Any]]) -> None:
    opening = "["
    for row in rows:
        print(f"{opening}\n  {to_json(row)}", end="")
        opening = ","
    print("[]" if opening == "[" else "\n]")


def _as_mapping(row: Any) -> Mapping[str, Any]:
    if dataclasses.is_dataclass(row):
        return {field.name: getattr(row, field.name) for field in dataclasses.fields(row)}
    return row._asdict() if hasattr(row, "_asdict") else row


def _plain(value: Any) -> Any:
    """The value in JSON's own types."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float | Decimal):
        if not math.isfinite(value):
            return None
        return int(value) if isinstance(value, Decimal) and value == int(value) else float(value)
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes | memoryview):
        return f"\\x{value.hex()}"
    if isinstance(fields := _as_mapping(value), Mapping):
        return {str(key): _plain(item) for key, item in fields.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [_plain(item) for item in value]
    return _plain(value.tolist()) if hasattr(value, "tolist") else str(value)


def _as_text(plain: Any) -> str:
    if plain is None:
        return ""
    return printable(plain) if isinstance(plain, str) else to_json(plain)


def _csv_cell(value: Any) -> str:
    plain = _plain(value)
    text = _as_text(plain)
    return f"'{text}" if isinstance(plain, str) and _FORMULA.match(text) else text


def _table_cell(value: Any) -> str:
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds").replace("+00:00", "Z")
    plain = _plain(value)
    if isinstance(plain, float):
        return str(round(plain, 4)) if abs(plain) >= 0.01 else f"{plain:.3g}"
    if isinstance(plain, list) and all(isinstance(item, str | int) for item in plain):
        plain = ", ".join(map(str, plain))
    return " ".join(_as_text(plain).split())
