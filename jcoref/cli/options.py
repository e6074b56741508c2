"""The options that many commands take."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from jcoref.db.database import Database

PARTLY_DONE = 3
"""The exit status when the work is done, but an input was rejected or a feed failed."""


class OutputFormat(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"


Format = Annotated[OutputFormat, typer.Option("--format", help="How to print the result.")]
Reason = Annotated[
    str | None, typer.Option("--reason", metavar="TEXT", help="Why, for the history.")
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what would change; change nothing.")]


def open_database() -> "Database":
    """The database that the settings name. Use it in a `with` block."""
    from jcoref.db.database import connect

    return connect()
