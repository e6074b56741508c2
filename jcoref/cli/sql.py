"""`jcoref sql`."""

import sys
from typing import Annotated

import typer

from jcoref.cli.options import Format, OutputFormat, open_database
from jcoref.cli.output import print_rows

commands = typer.Typer()


@commands.command()
def sql(
    query: Annotated[
        str, typer.Argument(metavar="QUERY", help="One statement, or - for standard input.")
    ],
    format: Format = OutputFormat.TABLE,
) -> None:
    """Run a read-only query over the views."""
    from jcoref.jobs.sql import stream_sql

    text = sys.stdin.read() if query == "-" else query
    with open_database() as database, stream_sql(database, text) as result:
        print_rows(result.rows, format, columns=result.columns)
