"""A user's own query."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, cast

import psycopg
from sqlalchemy import func, select

from jcoref.db.database import Database
from jcoref.errors import JcorefError, UsageError

_FIRST_WORD = re.compile(r"(?:[\s(\ufeff]|--[^\n]*+|/\*.*?\*/)*+(\w*)", re.DOTALL)
_QUERIES = ("select", "with", "table", "values")
_QUESTIONS = ("explain", "show")


@dataclass(frozen=True)
class Rows:
    """A result whose rows are read as they are needed, with each column's Postgres type."""

    types: dict[str, str]
    rows: Iterator[dict[str, Any]]

    @property
    def columns(self) -> list[str]:
        return list(self.types)


def sql(database: Database, query: str) -> list[dict[str, Any]]:
    """Run one read-only statement, with the schema `jcoref` on the search path."""
    with stream_sql(database, query) as result:
        return list(result.rows)


@contextmanager
def stream_sql(database: Database, query: str) -> Iterator[Rows]:
    """The same as `sql`, for a result that need not fit in memory."""
    word = cast(re.Match[str], _FIRST_WORD.match(query))[1].lower()
    if not word:
        raise UsageError("Give a query, such as: SELECT * FROM event_chains LIMIT 10")
    if word not in _QUERIES + _QUESTIONS:
        raise JcorefError(
            f"`sql` is read-only: it takes one SELECT, EXPLAIN or SHOW, not {word.upper()}."
        )
    with database.read() as connection:
        # A cursor is otherwise planned for its first rows alone.
        connection.execute(select(func.set_config("cursor_tuple_fraction", "1", True)))
        driver = cast(psycopg.Connection[Any], connection.connection.driver_connection)
        try:
            with _execute(driver, query.lstrip("\ufeff"), declared=word in _QUERIES) as cursor:
                columns = cursor.description or ()
                names = _distinct(column.name for column in columns)
                types = {name: it.type_display for name, it in zip(names, columns, strict=True)}
                yield Rows(types, (dict(zip(names, row, strict=True)) for row in cursor))
        except psycopg.Error as error:
            raise JcorefError(_describe(error)) from None


@contextmanager
def _execute(
    driver: psycopg.Connection[Any], query: str, *, declared: bool
) -> Iterator[psycopg.Cursor[Any]]:
    """Both ways use the extended protocol, which refuses a second statement such as COMMIT."""
    if declared:
        with driver.cursor("result") as cursor:
            cursor.itersize = 2_000
            yield cursor.execute(query.encode())
    else:
        yield driver.execute(query.encode(), binary=True)


def _distinct(names: Iterable[str]) -> list[str]:
    """A join can return two columns of one name: the second `label` becomes `label_2`."""
    seen: Counter[str] = Counter()
    columns = []
    for name in names:
        column = name
        while column in seen:
            seen[name] += 1
            column = f"{name}_{seen[name]}"
        seen[column] = 1
        columns.append(column)
    return columns


def _describe(error: psycopg.Error) -> str:
    cause = error.diag.message_primary or str(error)
    if "multiple commands" in cause:
        return "`sql` is read-only, and takes one statement at a time."
    if "data-modifying" in cause:
        return "`sql` is read-only, and this query would change data."
    return " ".join(filter(None, (f"The query failed: {cause}.", error.diag.message_hint)))
