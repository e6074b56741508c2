"""Named queries, read from the files in `sql/`."""

import re
from collections import namedtuple
from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Executable, TextClause, text

_PACKAGE = Path(__file__).resolve().parent.parent


def shipped_folder(name: str) -> Path:
    """Find `sql` or `migrations`: at the top of a checkout, or inside an installed package."""
    installed = _PACKAGE / f"_{name}"
    return installed if installed.is_dir() else _PACKAGE.parent / name


@cache
def load_queries(name: str) -> dict[str, TextClause]:
    """Read `sql/NAME.sql`, in which each query follows a line `-- name: its_name`."""
    source = (shipped_folder("sql") / f"{name}.sql").read_text(encoding="utf-8")
    _, *parts = re.split(r"^-- name: (\w+)\n", source, flags=re.MULTILINE)
    return {key: text(body.strip()) for key, body in zip(parts[::2], parts[1::2], strict=True)}


def fetch_rows(
    connection: Connection, query: Executable, parameters: Mapping[str, Any] | None = None
) -> list[Any]:
    """A large result, as named tuples: they are made and read much faster than `Row`s."""
    with connection.execute(query, parameters) as result:
        row = partial(tuple.__new__, _row_type(*result.keys()))
        return list(map(row, result.cursor.fetchall()))


@cache
def _row_type(*columns: str) -> Any:
    return namedtuple("Fetched", columns, rename=True)
