"""Bulk writes through COPY."""

from collections.abc import Iterable, Sequence
from typing import Any, cast

import psycopg
from psycopg import sql
from sqlalchemy import Connection


def copy_rows(
    connection: Connection, table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    """Append rows to a table, as part of the connection's transaction."""
    if not connection.in_transaction():
        # SQLAlchemy only commits a transaction that it began, so the rows would vanish.
        raise RuntimeError("copy_rows needs an open transaction")
    statement = sql.SQL("COPY {} ({}) FROM STDIN").format(
        sql.Identifier(table), sql.SQL(", ").join(map(sql.Identifier, columns))
    )
    driver = cast(psycopg.Connection[Any], connection.connection.driver_connection)
    with driver.cursor() as cursor, cursor.copy(statement) as copy:
        for row in rows:
            copy.write_row(row)


def number_array(values: list[int] | list[float]) -> str:
    """An array literal, made without psycopg's Python call for each element."""
    return f"{{{repr(values)[1:-1]}}}"
